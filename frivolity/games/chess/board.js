// The squares, their coordinates and the choice of a promotion, for pointers and the keyboard.

import { h } from "/static/dom.js";
import { canDrag, drag } from "/static/drag.js";
import { classes } from "/static/duel.js";
import { colourOf, drawPiece, inColour, nameOf } from "./pieces.js";
import { FILES, RANKS } from "./position.js";

/** @import { MoveInput } from "./input.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {MoveInput} input */
export function drawBoard(input) {
  const { seat, ui, redraw } = input.table;
  const [files, ranks] = [FILES, RANKS].map((line) =>
    seat === "black" ? line.toReversed() : line,
  );
  ui.cursor ??= `e${ranks[6]}`;
  ui.input = input;

  /** @param {KeyboardEvent & {target: HTMLElement}} event */
  function steer(event) {
    if (event.key === "Escape") input.follow("");
    const [file, rank] = event.target.dataset.key ?? "";
    if (!(event.key in ARROWS && ranks.includes(rank))) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key];
    const [column, row] = [files.indexOf(file) + across, ranks.indexOf(rank) + down];
    ui.cursor = (files[column] ?? file) + (ranks[row] ?? rank);
    redraw();
    focus(ui.cursor);
  }

  /** @param {string} name @param {string[]} line */
  const drawEdge = (name, line) =>
    h(
      "div",
      { class: `coordinates ${name}`, "aria-hidden": "true" },
      line.map((each) => h("span", {}, each)),
    );

  return h(
    "div",
    { class: "frame" },
    drawEdge("ranks", ranks),
    h(
      "div",
      {
        class: classes({ squares: true, premoving: input.isPremoving }),
        role: "group",
        "aria-label": "Chessboard. The arrow keys go from square to square.",
        onkeydown: steer,
      },
      ranks.map((rank) => files.map((file) => drawSquare(input, file + rank))),
      input.path.length === 4 && drawPromotion(input),
    ),
    drawEdge("files", files),
  );
}

/** @param {MoveInput} input @param {string} square */
function drawSquare(input, square) {
  const { ui, view } = input.table;
  const piece = input.pieces[square];
  const verb = input.isPremoving ? "premove" : "move";
  const marks = {
    movable: input.begins(square) && `can ${verb}`,
    target: input.isTarget(square) && `${verb} here`,
    last: input.last.includes(square) && "last move",
    premove: input.premove.includes(square) && "premove",
    check: square === view.check && !ui.sent && "in check",
  };
  const occupant = piece ? `${colourOf(piece)} ${nameOf(piece)}` : "empty";
  const shade = (square.charCodeAt(0) + Number(square[1])) % 2 ? "light" : "dark";
  return h(
    "button",
    {
      class: `square ${shade} ${classes(marks)}`,
      "data-key": square,
      tabindex: square === ui.cursor ? 0 : -1,
      "aria-label": [square, occupant, ...Object.values(marks).filter(Boolean)].join(", "),
      "aria-pressed": square === input.from && "true",
      onclick() {
        ui.cursor = square;
        input.press(square);
        if (ui.path?.length === 4) focus("promote-q");
      },
      onpointerdown: marks.movable && !marks.target && pickUp.bind(null, input, square),
    },
    piece &&
      h(
        "span",
        {
          class: classes({ man: true, dragged: square === ui.dragged }),
          "data-motion": piece + square,
          "data-motion-kind": piece,
        },
        drawPiece(piece),
      ),
  );
}

/** A piece that is let go where it stood stays picked, until it is pressed again.
 * @param {MoveInput} input @param {string} square @param {PointerEvent} event */
function pickUp(input, square, event) {
  if (!canDrag(event)) return;
  const { ui } = input.table;
  const piece = /** @type {Element} */ (event.currentTarget);
  drag(event, piece, (key, hasMoved) => {
    // The opponent may have moved meanwhile.
    const latest = ui.input ?? input;
    ui.dragged = "";
    if (hasMoved && key && latest.isTarget(key)) latest.press(key);
    else latest.follow(key === square && input.from !== square ? square : "");
  });
  ui.dragged = ui.cursor = square;
  input.follow(square);
}

/** @param {MoveInput} input */
function drawPromotion(input) {
  const { ui, seat } = input.table;
  const choose = (/** @type {string} */ path) => () => {
    focus(ui.cursor);
    input.follow(path);
  };
  const drawChoice = (/** @type {string} */ kind) =>
    h(
      "button",
      {
        "data-key": `promote-${kind}`,
        "aria-label": nameOf(kind),
        onclick: choose(input.path + kind),
      },
      drawPiece(inColour(kind, seat)),
    );
  return h(
    "div",
    { class: "promotion" },
    h(
      "div",
      { role: "group", "aria-label": "Promote the pawn to" },
      [..."qrbn"].map(drawChoice),
      h("button", { class: "quiet", "data-key": "keep", onclick: choose("") }, "Cancel"),
    ),
  );
}

/** @param {string | undefined} key */
function focus(key) {
  const element = document.activeElement?.closest(".chess")?.querySelector(`[data-key="${key}"]`);
  if (element instanceof HTMLElement) element.focus();
}

// The squares, and making a move on them: a piece, its square, then perhaps a promotion.

import { h } from "/static/dom.js";
import { colourOf, drawPiece, inColour, nameOf } from "./pieces.js";

const FILES = [..."abcdefgh"];
const RANKS = [..."87654321"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The moves on offer are `ucis`, and `play` is given the one that is chosen. */
export function drawBoard(table, game, ucis, play) {
  const { ui } = table;
  const facing = (line) => (table.seat === "black" ? line.toReversed() : line);
  const [files, ranks] = [facing(FILES), facing(RANKS)];
  const pieces = piecesIn(game.fen);
  const last = game.moves.at(-1)?.uci ?? "";
  const matedKing = game.end?.reason === "checkmate" && inColour("k", game.turn);
  const starting = (path) => (path ? ucis.filter((uci) => uci.startsWith(path)) : []);
  const path = starting(ui.path).length ? ui.path : "";
  const from = path.slice(0, 2);
  const cursor = ui.cursor ?? `e${ranks[6]}`;

  /** Take a path as far as it goes: it is a whole move, the start of one, or nothing. */
  function follow(next) {
    ui.path = ucis.includes(next) ? "" : next;
    if (ucis.includes(next)) play(next);
    table.redraw();
  }

  function press(square) {
    ui.cursor = square;
    if (from && starting(from + square).length) follow(from + square);
    else follow(square === from ? "" : square);
    if (ui.path.length === 4) focus("promote-q");
  }

  function steer(event, column, row) {
    const [across, down] = ARROWS[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    ui.cursor = (files[column + across] ?? files[column]) + (ranks[row + down] ?? ranks[row]);
    table.redraw();
    focus(ui.cursor);
  }

  function drawSquare(column, row) {
    const square = files[column] + ranks[row];
    const piece = pieces[square];
    const states = {
      movable: starting(square).length > 0,
      target: Boolean(from) && starting(from + square).length > 0,
      last: last.includes(square),
      check: square === game.check || piece === matedKing,
    };
    const marks = Object.keys(states).filter((state) => states[state]);
    const words = {
      movable: "can move",
      target: "move here",
      last: "last move",
      check: "in check",
    };
    const occupant = piece ? `${colourOf(piece)} ${nameOf(piece)}` : "empty";
    return h(
      "button",
      {
        class: ["square", (column + row) % 2 ? "dark" : "light", ...marks].join(" "),
        "data-key": square,
        tabindex: square === cursor ? 0 : -1,
        "aria-label": [square, occupant, ...marks.map((mark) => words[mark])].join(", "),
        "aria-pressed": square === from && "true",
        onclick: () => press(square),
        onkeydown: (event) => steer(event, column, row),
      },
      column === 0 && h("span", { class: "rank" }, ranks[row]),
      row === 7 && h("span", { class: "file" }, files[column]),
      piece && drawPiece(piece),
    );
  }

  function drawPromotion() {
    const choose = (next) => () => {
      focus(cursor);
      follow(next);
    };
    const choices = [..."qrbn"].map((kind) =>
      h(
        "button",
        { "data-key": `promote-${kind}`, "aria-label": nameOf(kind), onclick: choose(path + kind) },
        drawPiece(inColour(kind, table.seat)),
      ),
    );
    const cancel = h(
      "button",
      { class: "quiet", "data-key": "keep", onclick: choose("") },
      "Cancel",
    );
    const picker = h(
      "div",
      { role: "group", "aria-label": "Promote the pawn to" },
      choices,
      cancel,
    );
    return h("div", { class: "promotion" }, picker);
  }

  return h(
    "div",
    {
      class: "squares",
      role: "group",
      "aria-label": "Chessboard. The arrow keys go from square to square.",
      onkeydown: (event) => event.key === "Escape" && follow(""),
    },
    ranks.map((_, row) => files.map((_, column) => drawSquare(column, row))),
    path.length === 4 && drawPromotion(),
  );
}

function focus(key) {
  document.querySelector(`.chess [data-key="${key}"]`)?.focus();
}

function piecesIn(fen) {
  const placement = fen.split(" ")[0].replaceAll("/", "");
  const cells = [...placement.replace(/\d/g, (count) => " ".repeat(count))];
  const squares = RANKS.flatMap((rank) => FILES.map((file) => file + rank));
  return Object.fromEntries(cells.map((cell, index) => [squares[index], cell.trim() || null]));
}

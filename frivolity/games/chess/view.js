// Chess: the board between its two players, beside the move list and the offers.

import { h } from "/static/dom.js";
import { drawBoard } from "./board.js";
import { drawPiece, inColour } from "./pieces.js";

const OPPONENT = { white: "black", black: "white" };
const COLOURS = { white: "White", black: "Black" };

export function draw(table) {
  const game = read(table.calls);
  const near = table.seat ?? "white";
  const claims = argumentsOf(table.moves.optional, "claim_draw");
  const claiming = table.ui.claimAt === game.fen && claims.length > 0;
  const call = claiming ? "claim_draw" : "move_piece";
  const ucis = claiming ? claims : argumentsOf(table.moves.expected, call);
  return h(
    "div",
    { class: "chess" },
    h(
      "p",
      { class: ucis.length ? "status yours" : "status", role: "status" },
      claiming ? "Make the move that brings the draw." : status(table, game),
    ),
    h(
      "div",
      { class: "play" },
      drawPlayer(table, game, OPPONENT[near]),
      drawBoard(table, game, ucis, (uci) => table.play(call, uci)),
      drawPlayer(table, game, near),
    ),
    h("div", { class: "margin" }, drawActions(table, game, claims, claiming), drawMoves(game)),
  );
}

function read(calls) {
  const game = { fen: "", moves: [] };
  const hear = {
    position: (fen) => ({ fen, moves: [] }),
    moved: (seat, uci, san, fen) => ({
      fen,
      moves: [...game.moves, { seat, uci, san }],
      turn: OPPONENT[seat],
      check: "",
      decliner: game.decliner === seat ? seat : "",
    }),
    clocks: (clocks) => ({ clocks }),
    turn: (turn, check) => ({ turn, check }),
    draw_offered: (offerer) => ({ offerer, decliner: "" }),
    draw_declined: (decliner) => ({ offerer: "", decliner }),
    game_over: (result, winner, reason) => ({ end: { result, winner, reason }, offerer: "" }),
  };
  for (const [name, ...args] of calls) Object.assign(game, hear[name]?.(...args));
  return game;
}

function argumentsOf(moves, call) {
  return moves.filter(([name]) => name === call).map(([, uci]) => uci ?? "");
}

function status(table, { end, turn, check, moves, offerer, decliner }) {
  const name = (seat) => table.names[seat] ?? COLOURS[seat];
  if (end) {
    const victory = end.winner === table.seat ? "You win." : `${name(end.winner)} wins.`;
    return `${table.sentence(end.reason)} ${end.winner ? victory : "The game is drawn."}`;
  }
  if (table.over) return "The game ended without a result.";
  const last = moves.at(-1);
  const sentences = [
    last && last.seat !== table.seat && `${name(last.seat)} played ${last.san}.`,
    check && "Check!",
    turn && (turn === table.seat ? "Your move." : `${name(turn)} to move.`),
    offerer && (offerer === table.seat ? "You offered a draw." : `${name(offerer)} offers a draw.`),
    decliner && decliner !== table.seat && `${name(decliner)} declined the draw.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function drawPlayer(table, game, seat) {
  const active = table.over ? game.end?.winner === seat : game.turn === seat;
  return h(
    "div",
    { class: active ? "side active" : "side" },
    h("span", { class: "badge" }, drawPiece(inColour("k", seat))),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "muted" }, COLOURS[seat]),
    game.clocks && h("span", { class: "time" }, table.clock(seat) ?? stopped(game.clocks[seat])),
  );
}

function stopped(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** A half-made claim or resignation is tied to its position, so that any move cancels it. */
function drawActions(table, game, claims, claiming) {
  const { ui } = table;
  const can = (call) => table.moves.optional.some(([name]) => name === call);
  const button = (key, label, onclick, kind) =>
    h("button", { class: kind, "data-key": key, onclick }, label);
  const send = (call) => () => table.play(call);
  const set = (key, value) => () => {
    ui[key] = value;
    table.redraw();
  };
  const group = (label, ...buttons) =>
    h("div", { class: "choices", role: "group", "aria-label": label }, buttons);

  if (!can("resign")) return null;
  if (claiming) return group("Claim", button("claim", "Do not claim", set("claimAt", null)));
  if (ui.resignAt === game.fen) {
    return group(
      "Resign this game?",
      button("confirm", "Yes, resign", send("resign"), "grave"),
      button("resign", "Play on", set("resignAt", null)),
    );
  }
  const claim = claims.includes("") ? send("claim_draw") : set("claimAt", game.fen);
  return group(
    "Draw or resign",
    can("accept_draw") && button("accept", "Accept draw", send("accept_draw"), "primary"),
    can("decline_draw") && button("draw", "Decline", send("decline_draw")),
    can("claim_draw") && button("claim", "Claim draw", claim, "primary"),
    can("offer_draw") && button("draw", "Offer draw", send("offer_draw")),
    button("resign", "Resign", set("resignAt", game.fen)),
  );
}

function drawMoves({ moves, end }) {
  const drawMove = (move) =>
    h("span", { "aria-current": move === moves.at(-1) && "step" }, move.san);
  const rows = [];
  for (let ply = 0; ply < moves.length; ply += 2) {
    rows.push(h("li", {}, moves.slice(ply, ply + 2).map(drawMove)));
  }
  return h(
    "div",
    { class: "scoresheet", role: "group", "aria-label": "Moves", tabindex: 0, "data-key": "moves" },
    h(
      "div",
      {},
      rows.length ? h("ol", {}, rows) : h("p", { class: "muted" }, "No moves yet"),
      end && h("p", { class: "result" }, end.result.replaceAll("1/2", "½").replace("-", "–")),
    ),
  );
}

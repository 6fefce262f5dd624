import { h, svg } from "/static/dom.js";

const PLACES = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

export function draw(table) {
  const game = follow(table.calls);
  const open = new Set(table.moves.expected.map(([, cell]) => cell));
  return h("div", { class: "tictactoe" },
    h("p", { class: `status ${open.size ? "yours" : ""}`, role: "status" }, status(table, game, open.size)),
    h("div", { class: "ttt-cells" }, PLACES.map((place, cell) => {
      const owner = game.marks.get(cell);
      return h("button", {
        class: [game.line.includes(cell) && "winning", cell === game.last && "last", open.has(cell) && "open"].filter(Boolean).join(" "),
        "data-key": `cell-${cell}`,
        "aria-label": `${place}: ${owner?.toUpperCase() ?? "empty"}`,
        "aria-disabled": String(!open.has(cell)),
        onclick: () => open.has(cell) && table.play("mark", cell),
      }, (owner || open.has(cell)) && mark(owner ?? table.seat));
    })),
    h("div", { class: "ttt-players" }, table.seats.map((seat) =>
      h("span", { class: !table.over && seat === game.turn && "to-move" }, mark(seat), h("bdi", {}, table.names[seat])))));
}

function follow(calls) {
  const game = { marks: new Map(), line: [] };
  for (const [name, seat, ...cells] of calls) {
    if (name === "mark") {
      game.marks.set(cells[0], seat);
      // A burst lists the marks by cell, before any turn, so only a later one is the last move.
      if (game.turn) game.last = cells[0];
    } else if (name === "must_mark") game.turn = seat;
    else if (name === "win") Object.assign(game, { winner: seat, line: cells });
    else if (name === "tie") game.isTie = true;
  }
  return game;
}

function status(table, game, isMine) {
  if (game.winner) return game.winner === table.seat ? "You win!" : `${table.names[game.winner]} wins.`;
  if (game.isTie) return "A draw.";
  if (table.over) return "The game was not finished.";
  return isMine ? "Your move." : `${table.names[game.turn]} to move.`;
}

function mark(seat) {
  return svg("svg", { viewBox: "0 0 10 10", class: `mark-${seat}`, "aria-hidden": "true" },
    seat === "x" ? svg("path", { d: "M2 2l6 6M8 2l-6 6" }) : svg("circle", { cx: 5, cy: 5, r: 3.3 }));
}

import { h, svg } from "/static/dom.js";

const BEATS = { rock: "scissors", paper: "rock", scissors: "paper" };
const SHAPES = {
  rock: "M9 30l4-14 13-7 13 7 3 15-9 9H17zM13 16l10 8 16-8M23 24l-6 16M23 24l10 16",
  paper: "M12 6h17l9 9v27H12zM29 6v9h9M18 23h14M18 29h14M18 35h8",
  scissors: "M14 6l16 27M34 6L18 33M19 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0M39 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0",
};

export function draw(table) {
  const rounds = follow(table);
  const last = rounds.at(-1);
  const points = (seat) => rounds.filter((round) => round.scorers.includes(seat)).length;
  const canChoose = table.moves.expected.length + table.moves.optional.length > 0;
  // The referee tells nobody of a choice, not even the one who made it.
  const chosen = table.moves.optional.length > 0 && table.ui.round === rounds.length && table.ui.hand;
  const choose = (hand) => {
    Object.assign(table.ui, { hand, round: rounds.length });
    table.play("choose_hand", hand);
    table.redraw();
  };

  return h("div", { class: "rps" },
    h("p", { class: `status ${table.moves.expected.length ? "yours" : ""}`, role: "status" }, status(table, last, points)),
    h("div", { class: "rps-sides" }, table.seats.map((seat) =>
      h("div", { class: last?.winner === seat && "won" },
        h("div", { class: "rps-shown", role: "img", "aria-label": last?.hands[seat] ?? "nothing yet" }, last ? picture(last.hands[seat]) : "?"),
        h("bdi", {}, table.names[seat]),
        h("strong", { "aria-label": `${points(seat)} points` }, points(seat))))),
    table.options.best_of > 1 && h("p", { class: "muted" }, `Best of ${table.options.best_of}`),
    canChoose && h("div", { class: "rps-hands" }, Object.keys(BEATS).map((hand) =>
      h("button", { "data-key": hand, "aria-pressed": String(hand === chosen), onclick: () => choose(hand) }, picture(hand), hand))));
}

function follow({ calls, seats, options }) {
  const rounds = [];
  let hands = {};
  for (const [name, seat, hand] of calls) {
    if (name === "player_chose_hand") hands[seat] = hand;
    if (Object.keys(hands).length < 2) continue;
    const winner = seats.find((each) => Object.values(hands).includes(BEATS[hands[each]]));
    rounds.push({ hands, winner, scorers: winner ? [winner] : options.no_ties ? [] : seats });
    hands = {};
  }
  return rounds;
}

function status(table, last, points) {
  if (table.over) {
    const [behind, ahead] = table.seats.toSorted((a, b) => points(a) - points(b));
    const left = table.options.best_of - follow(table).filter((round) => round.scorers.length).length;
    if (points(ahead) - points(behind) > left) return ahead === table.seat ? "You win!" : `${table.names[ahead]} wins.`;
    return left ? "The game was not finished." : "A draw.";
  }
  const hand = last?.hands[last.winner];
  const before = !last ? "" : hand ? `${hand[0].toUpperCase()}${hand.slice(1)} beats ${BEATS[hand]}. ` : "A tie. ";
  if (table.moves.expected.length) return `${before}Choose your hand.`;
  return table.moves.optional.length ? "Waiting for the other hand. You can still change yours." : `${before}The players are choosing.`;
}

const picture = (hand) => svg("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" }, svg("path", { d: SHAPES[hand] }));

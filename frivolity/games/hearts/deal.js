// What the referee's calls say about the deal in progress, and the scores so far.

import { inOrder } from "./cards.js";

export function read(calls, seats) {
  const deal = {
    // Null for an observer, and for everyone who arrives during a suspension.
    hand: null,
    trick: [],
    yetToPass: [],
    taken: {},
    received: [],
    // A burst leaves out earlier tricks, so `taken` is complete only if the first lead was heard.
    heardAll: false,
    // Each seat's totals: as first heard, then after each deal.
    totals: Object.fromEntries(seats.map((seat) => [seat, []])),
  };
  const without = (cards) => deal.hand?.filter((card) => !cards.includes(card)) ?? null;
  const hear = {
    receive_hand: (hand) => ({ hand }),
    must_pass: (direction, count) => ({
      direction,
      count,
      yetToPass: count ? seats : [],
      taken: {},
      received: [],
      heardAll: true,
      turn: null,
    }),
    passing_info: (direction, count, yetToPass) => ({ direction, count, yetToPass }),
    pass_accepted: (cards) => ({ hand: without(cards) }),
    seat_passed: (seat) => ({ yetToPass: deal.yetToPass.filter((each) => each !== seat) }),
    receive_pass: (received) => ({
      received,
      hand: deal.hand && inOrder([...deal.hand, ...received]),
    }),
    seat_played_card: (seat, card) => ({
      hand: without([card]),
      trick: [...deal.trick, { seat, card }],
      heardAll: deal.heardAll || card === "2C",
    }),
    seat_won_trick: (winner, cards) => ({
      trick: [],
      previous: { winner, trick: deal.trick },
      taken: { ...deal.taken, [winner]: [...(deal.taken[winner] ?? []), ...Object.values(cards)] },
    }),
    start_turn: (turn) => ({ turn }),
    seat_score: (seat, total) => ({
      totals: { ...deal.totals, [seat]: [...deal.totals[seat], total] },
    }),
    winners: (winners) => ({ winners, turn: null }),
  };
  for (const [name, ...args] of calls) Object.assign(deal, hear[name]?.(...args));
  return deal;
}

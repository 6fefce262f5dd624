// Seating bots.

import { ask } from "../session.js";
import { attempt } from "../toast.js";
import { withRating } from "./pace.js";

const MOST_IN_VAIN = 10;
const starting = new WeakSet();

export async function seatBot(table, seat, kind) {
  const jid = await ask("add_bot", { table: table.id, uri: kind?.uri, provider: kind?.provider });
  await table.call("volity.sit", jid, seat);
  return jid;
}

export async function dismissBot(table, jid) {
  await table.call("volity.stand", jid);
  await table.call("volity.remove_bot", jid);
}

/** Sit, fill the seats that the game needs, and get ready. */
export async function startWithBots(table) {
  if (starting.has(table)) return;
  starting.add(table);
  await attempt(fillAndStart(table));
  starting.delete(table);
}

async function fillAndStart(table) {
  const mine = await table.call("volity.sit", table.me.jid);
  if (table.terms.rated) await table.call("frivolity.set_terms", withRating(table.terms, false));
  const empty = table.rules.seats.filter((seat) => seat !== mine && !table.occupants(seat).length);
  const needed = empty.filter((seat) => table.required.includes(seat));
  const spare = empty.filter((seat) => !needed.includes(seat));
  for (const seat of needed) await seatBot(table, seat);

  // A game may want more players than it has required seats, and says so only by refusing.
  // If more bots do not change its mind, something else is wrong, and they leave again.
  let reason;
  let inVain = [];
  for (;;) {
    try {
      return await table.call("volity.ready");
    } catch (refusal) {
      if (!/^game\.|^volity\.(bad_config|empty_seats)$/.test(refusal.code)) throw refusal;
      if (refusal.code !== reason) [reason, inVain] = [refusal.code, []];
      if (!spare.length || inVain.length >= MOST_IN_VAIN) {
        for (const jid of inVain) await dismissBot(table, jid);
        throw refusal;
      }
      inVain.push(await seatBot(table, spare.shift()));
    }
  }
}

// Who sits where, and who is watching.

import { markOf, personButton } from "../club/people.js";
import { h } from "../dom.js";
import { t, tc, tn } from "../i18n.js";
import { askToChoose, button, card, tag } from "../parts.js";
import { label } from "../sentences.js";
import { ask, session } from "../session.js";
import { attempt } from "../toast.js";
import { dismissBot, seatBot } from "./bots.js";

export function seats(table) {
  const watchers = table.people.filter((person) => !person.seat);
  return card(t("Seats"),
    h("ul", { class: "rows seats" }, shownSeats(table).map((seat) => seatRow(table, seat))),
    watchers.length + table.followers > 0 && [h("h3", {}, t("Watching")), h("ul", { class: "watchers" }, watchers.map((each) => h("li", {}, person(table, each))),
      table.followers > 0 && h("li", { class: "muted" }, watchers.length ? tn("{count} more", "{count} more", table.followers) : tn("{count} in all", "{count} in all", table.followers)))]);
}

/** Of the empty seats that the game can do without, one is enough to offer. */
function shownSeats(table) {
  if (table.isAfoot) return Object.keys(table.names);
  const matters = (seat) => table.required.includes(seat) || seat in table.reserved || table.occupants(seat).length > 0;
  const spare = table.rules.seats.find((seat) => !matters(seat));
  return table.rules.seats.filter((seat) => matters(seat) || seat === spare);
}

function seatRow(table, seat) {
  const occupants = table.occupants(seat);
  const action = (text, onclick) => button(text, onclick, { "data-key": `${text} ${seat}`, "aria-label": `${text}: ${label(seat, table.rules)}` });
  const sit = () => table.tell("frivolity.take_seat", seat);
  const keptFor = table.reserved[seat];
  const isOut = table.isAfoot && table.game.eliminated?.includes(seat);
  return h("li", {},
    h("div", {},
      h("span", { class: "seat-name" }, label(seat, table.rules), isOut && [" · ", tc("of the game", "out")]),
      occupants.map((each) => person(table, each)),
      !occupants.length && h("p", { class: "muted" }, table.isAfoot ? t("{name} (away)", { name: table.nameOf(seat) }) : keptFor ? t("Kept for {name}", { name: keptFor }) : t("Empty"))),
    table.canReseat && !occupants.length && (!keptFor || seat === table.keptSeat) && [
      !(table.terms.rated && session.me?.is_guest) && action(t("Sit here"), sit),
      !keptFor && action(t("Add a bot"), () => attempt(chooseBot(table, seat))),
    ],
    table.state === "setup" && occupants.length > 0 && !table.me.seat && !keptFor && !table.terms.rated && action(tc("a seat", "Share"), sit));
}

function person(table, { jid, account, name, kind, seat, ready, is_away: isAway }) {
  const isMe = jid === table.me.jid;
  const action = (text, onclick, spoken) =>
    button(text, onclick, { class: "quiet", "data-key": `${text} ${jid}`, "aria-label": spoken });
  const remove = () => attempt(seat ? dismissBot(table, jid) : table.call("volity.remove_bot", jid));
  return h("div", { class: "person" },
    personButton(table, { account, name, kind }),
    isMe ? tag(t("you"), "accent") : ["guest", "bot", "bot_member"].includes(kind) && tag(markOf({ kind }) ?? t("bot")),
    isAway && tag(t("away")),
    ready && tag(t("ready"), "good"),
    table.canReseat && isMe && seat && action(t("Stand up"), () => table.tell("volity.stand", jid)),
    kind === "bot" && (table.canReseat || !seat) && action(t("Remove"), remove, t("Remove {name}", { name })));
}

async function chooseBot(table, seat) {
  const { items: kinds } = await ask("bots", { table: table.id });
  if (kinds.length < 2) return seatBot(table, seat, kinds[0]);
  askToChoose(t("Choose a bot"), kinds, (kind) => attempt(seatBot(table, seat, kind)));
}

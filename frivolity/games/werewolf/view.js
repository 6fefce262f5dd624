// Werewolf: the sky, the viewer's role, a card for each villager, and what has happened so far.

/** @import { Call } from "/static/types.js" */
/** @import { Werewolf } from "./types.js" */

import { h } from "/static/dom.js";
import { drawStatus } from "/static/duel.js";
import { drawLog, drawNews, FATES } from "./log.js";
import { drawEmblem, ROLES } from "./roles.js";
import { drawSky } from "./sky.js";

const PASS = "pass";
const WITHDRAW = "";
/** @type {Record<string, {evil?: boolean, duty: string, task?: string}>} */
const CAST = ROLES;
const list = new Intl.ListFormat("en");
const either = new Intl.ListFormat("en", { type: "disjunction" });

/** @param {Werewolf} table */
export function draw(table) {
  const { phase, day } = table.view;
  return h(
    "div",
    { class: "werewolf" },
    drawStatus(table, status(table)),
    h("div", { "data-motion": `${phase}-${day}` }, drawHeading(table)),
    drawRole(table),
    drawNews(table),
    h(
      "div",
      { class: "village", role: "group", "aria-label": "The village" },
      table.seats.map((seat) => drawVillager(table, seat)),
    ),
    drawChoices(table),
    drawCast(table),
    drawLog(table),
  );
}

/** @param {Werewolf} table @param {string} seat */
const nameOf = (table, seat) => (seat === PASS ? "nobody" : table.names[seat]);
/** @param {Call[]} moves @returns {string[]} */
const targetsOf = (moves) => moves.map(([, target]) => target);
/** @param {Werewolf} table @param {string} target */
const canSelect = ({ moves }, target) =>
  targetsOf([...moves.expected, ...moves.optional]).includes(target);
/** @param {Werewolf} table */
const living = ({ seats, view }) => seats.filter((seat) => !view.deaths[seat]);
/** @param {Werewolf} table @param {Record<string, string>} bySeat */
const own = ({ seat }, bySeat) => bySeat[seat ?? ""];

/** @param {Werewolf} table */
function status(table) {
  const { winning_side: side, phase, roles, deaths, selections } = table.view;
  const role = CAST[own(table, roles)];
  if (side) {
    const won = Boolean(role?.evil) === (side === "werewolf");
    const yours = role ? ` Your side ${won ? "won" : "lost"}.` : "";
    return (side === "werewolf" ? "The werewolves win." : "The village wins.") + yours;
  }
  if (table.over) return "The game is over.";

  const wanted = targetsOf(table.moves.expected);
  const mine = own(table, selections);
  const options = either.format(wanted.map((seat) => nameOf(table, seat)));
  const dead = own(table, deaths) ? "You are dead. " : "";
  if (phase === "night") {
    if (wanted.length === 1) return `Your team proposes ${options}. Agree, or name another.`;
    if (wanted.length) return `${role?.task ?? "Choose someone"}, or pass.`;
    if (mine) return `You chose ${nameOf(table, mine)}. Waiting for dawn.`;
    return `${dead}The village sleeps.`;
  }
  if (wanted.length) {
    if (!mine) return "Vote for whom to hang.";
    return `No majority yet. Switch to ${wanted.length > 2 ? "someone else" : options}?`;
  }
  const undecided = living(table)
    .filter((seat) => !selections[seat])
    .map((seat) => table.names[seat]);
  if (!undecided.length) return `${dead}Everyone has voted, but there is no majority yet.`;
  const awaited = undecided.length > 3 ? `${undecided.length} players` : list.format(undecided);
  return `${dead}Waiting for ${awaited} to vote.`;
}

/** @param {Werewolf} table */
function drawHeading(table) {
  const { winning_side: side, phase, day } = table.view;
  const alive = living(table).length;
  const count = `${alive} of ${table.seats.length} alive`;
  if (side) return drawSky(side === "werewolf", "The end", count);
  if (phase === "night") return drawSky(true, `Night ${day}`, count);
  return drawSky(false, `Day ${day}`, `${count} · ${Math.floor(alive / 2) + 1} votes to hang`);
}

/** @param {Werewolf} table */
function drawRole(table) {
  const role = own(table, table.view.roles);
  const unknown = table.seat ? "Your role is hidden until play resumes" : "You are watching";
  return h(
    "div",
    { class: "role" },
    drawEmblem(role),
    h(
      "div",
      {},
      h("strong", {}, role ? `You are a ${role}` : unknown),
      role && h("p", {}, CAST[role].duty),
    ),
  );
}

/** @param {Werewolf} table */
function drawCast({ options, seats }) {
  const villager = Object.values(options).reduce((rest, count) => rest - count, seats.length);
  const cast = Object.entries({ ...options, villager })
    .filter(([, count]) => count > 0)
    .map(([role, count]) =>
      count > 1 ? `${count} ${role.replace(/wolf$/, "wolve")}s` : `a ${role}`,
    );
  return h("p", { class: "muted" }, `Roles dealt: ${list.format(cast)}.`);
}

/** @param {Werewolf} table @param {string} seat */
function drawVillager(table, seat) {
  const { roles, visions, deaths, selections, sanctuary, phase } = table.view;
  const selectable = canSelect(table, seat);
  const seenAs = visions.findLast((vision) => vision.seat === seat)?.role;
  const votes = Object.values(selections).filter((target) => target === seat).length;
  const choice = selections[seat];
  /** @param {string} name @param {string} text */
  const line = (name, text) => h("span", { class: name }, text, " ");
  return h(
    "button",
    {
      class: deaths[seat] ? "villager dead" : "villager",
      "data-key": seat,
      "data-motion": deaths[seat] && `dead-${seat}`,
      "aria-disabled": String(!selectable),
      "aria-pressed": own(table, selections) === seat && "true",
      tabindex: selectable ? 0 : -1,
      onclick: () => selectable && table.play("select", seat),
    },
    drawEmblem(roles[seat] ?? seenAs),
    h("bdi", { class: "name" }, table.names[seat], " "),
    seat === table.seat && line("you", "you"),
    roles[seat] ? line("known", roles[seat]) : seenAs && line("known", `seen as ${seenAs}`),
    deaths[seat] && line("muted", FATES[deaths[seat]]),
    seat === sanctuary && line("safe", "has sanctuary"),
    choice &&
      line("choice muted", `${phase === "day" ? "votes" : "picks"} ${nameOf(table, choice)}`),
    votes > 0 &&
      h(
        "span",
        { class: "votes" },
        votes,
        h("span", { class: "visually-hidden" }, " for this player"),
      ),
  );
}

/** @param {Werewolf} table */
function drawChoices(table) {
  /** @param {string} target @param {string} key @param {string} label */
  const button = (target, key, label) =>
    canSelect(table, target) &&
    h("button", { "data-key": key, onclick: () => table.play("select", target) }, label);
  return h(
    "div",
    { class: "choices" },
    button(PASS, "pass", "Pass tonight"),
    own(table, table.view.selections) && button(WITHDRAW, "withdraw", "Withdraw"),
  );
}

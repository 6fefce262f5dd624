// Werewolf: the sky, the viewer's role, a card for each villager, and what has happened so far.

/** @import { Table } from "/static/types.js" */

import { h } from "/static/dom.js";
import { formatList, wordsOf } from "/static/i18n.js";
import { drawButton, drawPicture, drawPlate, drawTabletop, offered } from "/static/tabletop.js";
import { drawEvents, drawNews } from "./log.js";
import { DUTIES, drawEmblem, isEvil, roleName, TASKS } from "./roles.js";

const { t, tn } = await wordsOf(import.meta.url);
const PASS = "pass";
const WITHDRAW = "";
/** @type {Record<string, string>} */
const FATES = {
  villager: t("hanged"),
  werewolf: t("killed by the wolves"),
  slayer: t("slain by the slayers"),
};

/** @param {Table} table */
export function draw(table) {
  const villagers = table.seats.map((seat) => drawVillager(table, seat));
  const [pass, withdraw] = [selecting(table, PASS), selecting(table, WITHDRAW)];
  const hasChosen = withdraw && own(table, table.view.selections);
  return drawTabletop(table, "werewolf sideways", status(table), [
    drawSky(table),
    drawRole(table),
    drawNews(table),
    h("div", { class: "village", role: "group", "aria-label": t("The village") }, villagers),
    h("div", { class: "buttons" }, [
      pass && drawButton("pass", t("Pass tonight"), pass),
      hasChosen && drawButton("withdraw", t("Withdraw"), withdraw),
    ]),
    drawCast(table),
    drawEvents(table),
  ]);
}

/** @param {Table} table @param {string} seat */
const nameOf = (table, seat) => (seat === PASS ? t("nobody") : table.names[seat]);
/** The action that selects a target, if the viewer may. @param {Table} table @param {string} target */
const selecting = ({ moves, play }, target) =>
  [...moves.expected, ...moves.optional].some(([, each]) => each === target) &&
  (() => play("select", target));
/** @param {Table} table */
const living = ({ seats, view }) => seats.filter((seat) => !view.deaths[seat]);
/** @param {Table} table @param {Record<string, string>} bySeat */
const own = ({ seat }, bySeat) => bySeat[seat ?? ""];

/** @param {Table} table */
function status(table) {
  const { winning_side: side, roles, deaths } = table.view;
  const [role, wolvesWon] = [own(table, roles), side === "werewolf"];
  if (side) {
    const result = wolvesWon ? t("The werewolves win.") : t("The village wins.");
    const yours = isEvil(role) === wolvesWon ? t("Your side won.") : t("Your side lost.");
    return role ? `${result} ${yours}` : result;
  }
  if (table.over) return t("The game is over.");
  return own(table, deaths) ? `${t("You are dead.")} ${prompt(table)}` : prompt(table);
}

/** @param {Table} table */
function prompt(table) {
  const { phase, roles, selections } = table.view;
  const wanted = offered(table, "select").map(([seat]) => nameOf(table, seat));
  const [mine, name] = [own(table, selections), formatList(wanted, "disjunction")];
  if (phase === "night") {
    if (wanted.length > 1) return TASKS[own(table, roles)];
    if (wanted.length) return t("Your team proposes {name}. Agree, or name another.", { name });
    if (mine) return t("You chose {name}. Waiting for dawn.", { name: nameOf(table, mine) });
    return t("The village sleeps.");
  }
  if (wanted.length && !mine) return t("Vote for whom to hang.");
  if (wanted.length > 2) return t("No majority yet. Switch to someone else?");
  if (wanted.length) return t("No majority yet. Switch to {name}?", { name });
  const awaited = living(table).flatMap((seat) => (selections[seat] ? [] : table.names[seat]));
  const count = awaited.length;
  if (!count) return t("Everyone has voted, but there is no majority yet.");
  if (count <= 3) return t("Waiting for {names} to vote.", { names: formatList(awaited) });
  return tn("Waiting for {count} player to vote.", "Waiting for {count} players to vote.", count);
}

/** @param {Table} table */
function drawSky(table) {
  const { winning_side: side, phase, day } = table.view;
  const [alive, all] = [living(table).length, table.seats.length];
  const isNight = side ? side === "werewolf" : phase === "night";
  const needed = tn("{count} vote to hang", "{count} votes to hang", Math.floor(alive / 2) + 1);
  const title = isNight ? t("Night {day}", { day }) : t("Day {day}", { day });
  return h("div", { class: isNight ? "sky night" : "sky", "data-motion": `${phase}-${day}` }, [
    h("strong", {}, side ? t("The end") : title),
    h(
      "span",
      {},
      t("{alive} of {all} alive", { alive, all }),
      !(side || isNight) && ` · ${needed}`,
    ),
  ]);
}

/** @param {Table} table */
function drawRole(table) {
  const role = own(table, table.view.roles);
  const unknown = table.seat ? t("Your role is hidden until play resumes") : t("You are watching");
  const title = role ? t("You are {role}", { role: roleName(role) }) : unknown;
  return drawPlate("role", drawEmblem(role), title, DUTIES[role]);
}

/** @param {Table} table */
function drawCast({ options, seats }) {
  const villager = Object.values(options).reduce((rest, count) => rest - count, seats.length);
  const dealt = Object.entries({ ...options, villager }).filter(([, count]) => count > 0);
  const roles = formatList(dealt.map(([role, count]) => roleName(role, count) ?? role));
  return h("p", { class: "muted" }, t("Roles dealt: {roles}.", { roles }));
}

/** @param {Table} table @param {string} seat */
function drawVillager(table, seat) {
  const { roles, visions, deaths, selections, sanctuary, phase } = table.view;
  const seenAs = visions.findLast((/** @type {{seat: string}} */ it) => it.seat === seat)?.role;
  const votes = Object.values(selections).filter((target) => target === seat).length;
  const [name, select] = [nameOf(table, selections[seat]), selecting(table, seat)];
  const choice = phase === "day" ? t("votes {name}", { name }) : t("picks {name}", { name });
  const known =
    roleName(roles[seat]) ?? (seenAs && t("seen as {role}", { role: roleName(seenAs) }));
  /** @param {string} look @param {string} text */
  const line = (look, text) => h("span", { class: look }, text, " ");
  const content = [
    drawEmblem(roles[seat] ?? seenAs),
    h("bdi", {}, table.names[seat], " "),
    seat === table.seat && line("you", t("you")),
    known && line("known", known),
    deaths[seat] && line("muted", FATES[deaths[seat]]),
    seat === sanctuary && line("safe", t("has sanctuary")),
    name && line("choice muted", choice),
    votes > 0 && drawPicture("votes", tn("{count} vote", "{count} votes", votes), votes),
  ];
  return drawButton(seat, content, select, {
    class: deaths[seat] ? "villager dead" : "villager",
    "data-motion": deaths[seat] && `dead-${seat}`,
    "aria-pressed": own(table, selections) === seat && "true",
    tabindex: select ? 0 : -1,
  });
}

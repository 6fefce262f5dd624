// Werewolf: the sky, the viewer's role, a card for each villager, and what has happened so far.

import { h } from "/static/dom.js";
import { ROLES, drawEmblem } from "./roles.js";
import { drawSky } from "./sky.js";
import { backersOf, read } from "./village.js";

const PASS = "pass";
const WITHDRAW = "";
const FATES = {
  villager: "hanged",
  werewolf: "killed by the wolves",
  slayer: "slain by the slayers",
};
const list = new Intl.ListFormat("en");
const either = new Intl.ListFormat("en", { type: "disjunction" });

export function draw(table) {
  const village = read(table.calls);
  return h(
    "div",
    { class: "werewolf" },
    h(
      "p",
      { class: table.moves.expected.length ? "status yours" : "status", role: "status" },
      status(table, village),
    ),
    drawHeading(table, village),
    drawRole(table, village),
    drawNews(table, village),
    h(
      "div",
      { class: "village", role: "group", "aria-label": "The village" },
      table.seats.map((seat) => drawVillager(table, village, seat)),
    ),
    drawChoices(table, village),
    drawCast(table),
    drawEvents(table, village),
  );
}

const nameOf = (table, seat) => (seat === PASS ? "nobody" : table.names[seat]);
const namesOf = (table, seats) => list.format(seats.map((seat) => nameOf(table, seat)));
const targetsOf = (moves) => moves.map(([, target]) => target);
const canSelect = ({ moves }, target) =>
  targetsOf([...moves.expected, ...moves.optional]).includes(target);
const living = (table, { deaths }) => table.seats.filter((seat) => !deaths[seat]);
const a = (role) => `a ${role}`;

function status(table, village) {
  const { side, phase, roles, deaths, selections } = village;
  if (side) {
    const won = Boolean(ROLES[roles[table.seat]]?.evil) === (side === "werewolf");
    const yours = table.seat ? ` Your side ${won ? "won" : "lost"}.` : "";
    return (side === "werewolf" ? "The werewolves win." : "The village wins.") + yours;
  }
  if (table.over) return "The game ended without a result.";

  const wanted = targetsOf(table.moves.expected);
  const mine = selections[table.seat];
  const options = either.format(wanted.map((seat) => nameOf(table, seat)));
  const dead = deaths[table.seat] ? "You are dead. " : "";
  if (phase === "night") {
    if (wanted.length === 1) return `Your team proposes ${options}. Agree, or name another.`;
    if (wanted.length) return `${ROLES[roles[table.seat]]?.task ?? "Choose someone"}, or pass.`;
    return mine
      ? `You chose ${nameOf(table, mine)}. Waiting for dawn.`
      : `${dead}The village sleeps.`;
  }
  if (wanted.length)
    return mine
      ? `No majority yet. Switch to ${wanted.length > 2 ? "someone else" : options}?`
      : "Vote for whom to hang.";
  const undecided = living(table, village).filter((seat) => !selections[seat]);
  if (!undecided.length) return `${dead}Everyone has voted, but there is no majority yet.`;
  const awaited = undecided.length > 3 ? `${undecided.length} players` : namesOf(table, undecided);
  return `${dead}Waiting for ${awaited} to vote.`;
}

function drawHeading(table, village) {
  const { side, phase, hangings } = village;
  const alive = living(table, village).length;
  const count = `${alive} of ${table.seats.length} alive`;
  if (side) return drawSky(side === "werewolf", "The end", count);
  if (phase === "night") return drawSky(true, `Night ${hangings}`, count);
  return drawSky(
    false,
    `Day ${hangings + 1}`,
    `${count} · ${Math.floor(alive / 2) + 1} votes to hang`,
  );
}

function drawRole(table, { roles }) {
  const role = roles[table.seat];
  const unknown = table.seat ? "Your role is hidden until play resumes" : "You are watching";
  return h(
    "div",
    { class: "role" },
    drawEmblem(role),
    h(
      "div",
      {},
      h("strong", {}, role ? `You are ${a(role)}` : unknown),
      role && h("p", {}, ROLES[role].duty),
    ),
  );
}

function drawCast({ options, seats }) {
  const villager = Object.values(options).reduce((rest, count) => rest - count, seats.length);
  const cast = Object.entries({ ...options, villager })
    .filter(([, count]) => count > 0)
    .map(([role, count]) => (count > 1 ? `${count} ${role.replace(/wolf$/, "wolve")}s` : a(role)));
  return h("p", { class: "muted" }, `Roles dealt: ${list.format(cast)}.`);
}

/** The last hanging and what followed it: a night can be over before anyone has seen it. */
function drawNews(table, { events }) {
  const news = events.slice(events.findLastIndex(({ kind }) => kind === "villager"));
  const sentences = news.map((event) => account(table, event));
  return news.length > 0 && h("p", { class: "news" }, sentences.join(" "));
}

function drawVillager(table, village, seat) {
  const { roles, visions, deaths, selections, sanctuary, phase } = village;
  const selectable = canSelect(table, seat);
  const votes = backersOf(village, seat).length;
  const line = (name, text) => h("span", { class: name }, text, " ");
  return h(
    "button",
    {
      class: deaths[seat] ? "villager dead" : "villager",
      "data-key": seat,
      "aria-disabled": String(!selectable),
      "aria-pressed": selections[table.seat] === seat && "true",
      tabindex: selectable ? 0 : -1,
      onclick: () => selectable && table.play("select", seat),
    },
    drawEmblem(roles[seat] ?? visions[seat]),
    h("bdi", { class: "name" }, nameOf(table, seat), " "),
    seat === table.seat && line("you", "you"),
    roles[seat]
      ? line("known", roles[seat])
      : visions[seat] && line("known", `seen as ${visions[seat]}`),
    deaths[seat] && line("muted", FATES[deaths[seat]]),
    seat === sanctuary && line("safe", "has sanctuary"),
    selections[seat] &&
      line(
        "choice muted",
        `${phase === "day" ? "votes" : "picks"} ${nameOf(table, selections[seat])}`,
      ),
    votes > 0 &&
      h(
        "span",
        { class: "votes" },
        votes,
        h("span", { class: "visually-hidden" }, " for this player"),
      ),
  );
}

function drawChoices(table, { selections }) {
  const mine = selections[table.seat];
  const button = (target, key, label) =>
    canSelect(table, target) &&
    h("button", { "data-key": key, onclick: () => table.play("select", target) }, label);
  return h(
    "div",
    { class: "choices" },
    button(PASS, "pass", "Pass tonight"),
    mine && button(WITHDRAW, "withdraw", "Withdraw"),
  );
}

function drawEvents(table, { events }) {
  if (!events.length) return null;
  const votes = ({ voters }) => voters?.length > 0 && ` Votes: ${namesOf(table, voters)}.`;
  const drawEvent = (event) =>
    h("li", {}, h("b", {}, event.when), h("span", {}, account(table, event), votes(event)));
  return h(
    "ol",
    { class: "events", "aria-label": "Events, latest first" },
    events.toReversed().map(drawEvent),
  );
}

function account(table, { kind, seat, role }) {
  const name = nameOf(table, seat);
  if (kind === "quiet") return "The wolves killed nobody.";
  if (kind === "vision") return `You saw ${name} as ${a(role)}.`;
  if (kind === "sanctuary") return `${name} was given sanctuary.`;
  return `${name}, ${a(role)}, was ${FATES[kind]}.`;
}

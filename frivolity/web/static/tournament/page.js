// One tournament's page, and at /tournament/ID/projector the same for a room's screen.

import { headingOf, rowOf, stackOf } from "../club/layout.js";
import { liveBox, pagedList } from "../club/loading.js";
import { page, signInNotice } from "../club/page.js";
import { me, personLink } from "../club/people.js";
import { actionButton, askFor, muted, textField, warning, when } from "../club/widgets.js";
import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { t, tc } from "../i18n.js";
import { button, card, notice, Panel } from "../parts.js";
import { pathOf, setTitle } from "../router.js";
import { ask, session } from "../session.js";
import { swap } from "../swap.js";
import { boardsCard } from "./boards.js";
import { chatCard } from "./chat.js";
import { logOf, organiserCard } from "./organiser.js";
import { bracketOf, podium, standingsTable } from "./standings.js";
import { goToGame } from "./summons.js";
import { ENDINGS, outline, rulesOf, stateTag } from "./words.js";

/** @import { Tournament } from "./types.js" */

const TOPIC = "tournaments";
const SCREENFUL_MS = 12_000;

export const tournamentPage = page(t("Tournament"), (signal, [id, view]) => {
  if (!me()) return signInNotice(t("Tournament"));
  const body = h("div", { class: "event-body" });
  /** @type {Tournament} */
  let event;
  /** @type {(() => void) | undefined} */
  let update;
  /** How far the host's clock is ahead of this one, in seconds. */
  let ahead = 0;
  const fetch = async () => {
    const answer = await ask("tournament", { id }).catch((error) =>
      error.code === "no_such_tournament" ? null : Promise.reject(error),
    );
    if (!answer) return null;
    const { now, ...rest } = answer;
    ahead = now - Date.now() / 1000;
    return rest;
  };
  /** @param {Tournament | null} found */
  const draw = (found) => {
    if (!found)
      return notice(t("No such tournament"), t("Check the address, or ask its organiser."));
    event = found;
    setTitle(event.name);
    update ??= fill(signal, body, () => event);
    update();
    const table = event.me?.boards.find((each) => each.table)?.table;
    if (table && !event.terms.per_move) setTimeout(() => signal.aborted || goToGame(table));
    /** @param {number} time */
    const until = (time) => countdown(() => time - ahead - Date.now() / 1000);
    return top(event, until);
  };
  const isProjector = view === "projector";
  if (isProjector) scrollByItself(signal);
  const { box } = liveBox(signal, TOPIC, fetch, draw);
  return h("div", { class: `event stack ${isProjector ? "projector" : ""}` }, box, body);
});

/** Nobody is at a projector's keyboard. @param {AbortSignal} signal */
function scrollByItself(signal) {
  const timer = setInterval(() => {
    const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    scrollTo(0, isAtEnd ? 0 : scrollY + 0.8 * innerHeight);
  }, SCREENFUL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/**
 * The parts under the heading, each of which asks for itself.
 * @param {AbortSignal} signal @param {HTMLElement} body @param {() => Tournament} event
 * @returns {() => void} What to call when the event has changed
 */
function fill(signal, body, event) {
  const { id, format } = event();
  const [controls, about] = [new Panel({ class: "controls" }), new Panel()];
  const boards = boardsCard(signal, event);
  /** @param {number} after The rounds are added, since the table's columns follow them. */
  const fetch = async (after) => ({
    ...(await ask("tournament_standings", { id, after })),
    rounds: event().rounds,
  });
  const standings = pagedList(signal, TOPIC, fetch, (found, pager) =>
    standingsTable(event(), /** @type {any} */ (found), pager),
  );
  const bracket = () => liveBox(signal, TOPIC, () => ask("tournament_bracket", { id }), bracketOf);
  const main = stackOf(
    format === "knockout" && scrolling(t("Bracket"), bracket().box),
    scrolling(t("Standings"), standings.box),
  );
  const extras = stackOf(chatCard(signal, id), about.box, logOf(signal, id));
  extras.classList.add("controls");
  swap(body, main, stackOf(controls.box, boards.box, extras));
  let rounds = event().rounds;
  return () => {
    const it = event();
    const mayOrganise = it.may_organise && !isOver(it);
    controls.show([mayOrganise, it.state], () => mayOrganise && organiserCard(it));
    about.show([rulesOf(it), it.rounds], () => aboutCard(it));
    boards.update();
    if (rounds !== it.rounds) standings.refresh();
    rounds = it.rounds;
  };
}

/**
 * What scrolls is outside what is redrawn, and so keeps its place.
 * @type {(title: string, box: HTMLElement) => HTMLElement}
 */
const scrolling = (title, box) => card(title, h("div", { class: "scrolls", tabindex: 0 }, box));

/** @param {Tournament} event */
const isOver = ({ state }) => ["finished", "cancelled"].includes(state);

/** @param {Tournament} event @param {(time: number) => HTMLElement} until */
function top(event, until) {
  const title = [
    h("h1", {}, h("bdi", {}, event.name)),
    muted(outline(event), " ", stateTag(event)),
  ];
  const [words, timer] = progress(event);
  return [
    headingOf(title, h("div", { class: "row controls" }, entryButtons(event))),
    event.description ? h("p", { class: "welcome" }, event.description) : null,
    h(
      "p",
      { class: "event-status" },
      h("span", {}, words),
      timer && h("span", {}, h("span", { class: "muted" }, timer[0]), " ", until(timer[1])),
    ),
    ownPlace(event),
    event.trouble ? warning(event.trouble) : null,
    event.podium.length > 0 && podium(event.podium),
  ];
}

/** @param {Tournament} event @returns {[string, [string, number]?]} A sentence, and a timer. */
function progress({ state, time, ending, rounds, settings, ends, next_round: next }) {
  if (state === "cancelled") return [t("The event was cancelled.")];
  if (state === "finished") return [ENDINGS[ending ?? "complete"]];
  if (state === "paused") return [t("The organiser has paused the event. Games in play go on.")];
  if (state === "coming") {
    return time
      ? [t("It starts on {time}.", { time: when(time) }), [t("Time to the start"), time]]
      : [t("It starts when the organiser says.")];
  }
  if (next)
    return [t("Round {round} is over.", { round: rounds }), [t("Time to the next round"), next]];
  const playing = {
    swiss: t("This is round {round} of {rounds}.", { round: rounds, rounds: settings.rounds }),
    arena: t("The arena is open."),
  }[settings.format];
  const words = playing ?? t("This is round {round}.", { round: rounds });
  const first = !rounds && settings.format !== "arena" && t("The first round is being paired.");
  return [first || words, ends ? [t("Time left"), ends] : undefined];
}

/** @param {Tournament} event */
function ownPlace(event) {
  const { me: entry, players, rounds } = event;
  if (!entry) return null;
  const rank =
    rounds && entry.row
      ? t("You are in place {rank} of {players}.", { rank: entry.row.rank, players })
      : "";
  const waiting = entry.is_withdrawn
    ? t("You are not being paired. Come back when you can play.")
    : t("You have entered. Stay on this site, and you will be taken to each live game.");
  const words = [rank, !(isOver(event) || entry.boards.length) && waiting];
  return h("p", { class: "controls", role: "status" }, words.filter(Boolean).join(" "));
}

/** @param {Tournament} event */
function entryButtons(event) {
  const { id, me: entry, state } = event;
  const primary = { class: "primary", "data-key": "entry" };
  if (isOver(event) || (!entry && event.format === "knockout" && event.rounds)) return null;
  if (me().is_guest) {
    const link = h("a", { class: "button primary", href: "/join" }, t("Become a member to enter"));
    return session.joining === "open" ? link : muted(t("Sign in to enter."));
  }
  const join = (fields = {}) => ask("join_tournament", { id, ...fields });
  if (!entry) {
    const code = () => textField(t("Code"), "code", { autofocus: true, autocomplete: "off" });
    return event.entry.needs_code
      ? button(
          tc("an event", "Enter"),
          () => askFor(t("Enter the event"), tc("an event", "Enter"), join, code()),
          primary,
        )
      : actionButton(tc("an event", "Enter"), join, primary);
  }
  const leave = () => ask("leave_tournament", { id });
  const table = entry.boards.find((each) => each.table)?.table;
  const verb =
    state === "coming" || event.format === "knockout"
      ? tc("from an event", "Withdraw")
      : t("Take a break");
  return [
    table &&
      h("a", { class: "button primary", href: pathOf("table", table) }, t("Go to your game")),
    entry.is_withdrawn
      ? actionButton(t("Come back"), join, primary)
      : actionButton(verb, leave, { "data-key": "entry" }),
  ];
}

/** @param {Tournament} event */
function aboutCard(event) {
  const { id, format, settings, organiser, rounds } = event;
  /** @param {string} kind */
  const download = (kind) =>
    actionButton(t("Export {format}", { format: kind.toUpperCase() }), async () => {
      const file = await ask("export_tournament", { id, format: kind });
      const href = URL.createObjectURL(new Blob([file.text], { type: file.media_type }));
      h("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  const hasTrf = settings.seats === 2 && ["swiss", "round-robin"].includes(format);
  const rules = rulesOf(event).map((each) => h("li", {}, each));
  const projector = pathOf("tournament", id, "projector");
  /** @type {(kind: string, text: string) => HTMLElement} */
  const games = (kind, text) => {
    const href = `/export?${new URLSearchParams({ format: kind, tournament: id })}`;
    return h("a", { class: "button", href, download: "" }, text);
  };
  return card(
    t("About"),
    organiser &&
      h("p", {}, h("span", { class: "muted" }, t("Organiser")), " ", personLink(organiser)),
    h("ul", { class: "event-rules" }, rules),
    rowOf(
      h("a", { class: "button", href: projector, target: "_blank" }, t("Projector")),
      rounds > 0 && [
        download("csv"),
        hasTrf && download("trf"),
        games("jsonl", t("Export games")),
        event.history_format &&
          games(
            event.history_format,
            t("Export {format}", { format: event.history_format.toUpperCase() }),
          ),
      ],
    ),
  );
}

// The front page's games: a search, the kinds, those played lately, and the cards that are found.

import { h } from "../dom.js";
import { formatNumber, gameText, t, tc, tn } from "../i18n.js";
import { button, icon, Panel } from "../parts.js";
import { pathOf } from "../router.js";
import { FIND, KINDS, MANY, search } from "./search.js";

/** @import { Game } from "./offers.js" */

/** So many are taken in at a glance, and need no search. */
const FEW = 6;
const LATELY_SHOWN = 6;
const LATELY_MS = 30 * 24 * 3600 * 1000;

export class Finder {
  /** @type {Game[]} */
  #games = [];
  /** @type {PastGame[]} */
  #results = [];
  #kind = "";
  #most = MANY;
  #input = h("input", { type: "search", placeholder: FIND, "aria-label": FIND });
  #kinds = new Panel({ class: "row", role: "group", "aria-label": t("Kinds of game") });
  #tools = h(
    "div",
    { class: "finder", role: "search", hidden: true },
    this.#input,
    this.#kinds.box,
  );
  #count = h("p", { class: "muted found", "aria-live": "polite" });
  #lately = new Panel();
  #cards = new Panel({ class: "games" });
  #more = new Panel({ class: "row" });
  #drawCard;

  /** @param {(game: Game) => Element} drawCard */
  constructor(drawCard) {
    this.#drawCard = drawCard;
    this.#input.addEventListener("input", () => this.#choose(""));
    this.parts = [this.#tools, this.#count, this.#lately.box, this.#cards.box, this.#more.box];
  }

  /** @param {Game[]} games */
  showGames(games) {
    this.#games = games;
    this.#draw();
  }

  /** @param {PastGame[]} results The site's latest */
  showResults(results) {
    this.#results = results;
    this.#draw();
  }

  /** @param {string} kind */
  #choose(kind) {
    [this.#kind, this.#most] = [kind, MANY];
    this.#draw();
  }

  #showAll() {
    this.#most = Infinity;
    this.#draw();
    this.#cards.box.children[MANY]?.querySelector("a").focus();
  }

  #draw() {
    const [games, text] = [this.#games, this.#input.value.trim()];
    const front = games.filter((game) => game.on_front_page || game.tables.length);
    const listed = text || !front.length ? search(games, text) : front;
    const kinds = Object.keys(KINDS).filter((kind) => listed.some((game) => game.kind === kind));
    const kind = kinds.includes(this.#kind) ? this.#kind : "";
    const found = listed.filter((game) => !kind || game.kind === kind);
    const isNarrowed = Boolean(text || kind);

    this.#tools.hidden = games.length <= FEW && listed.length === games.length && !isNarrowed;
    this.#kinds.show([kinds, kind], () => kinds.length > 1 && this.#drawKinds(kinds, kind));
    const count = isNarrowed ? foundText(found.length) : "";
    if (this.#count.textContent !== count) this.#count.textContent = count;

    const lately = !isNarrowed && found.length > MANY ? playedLately(games, this.#results) : [];
    this.#lately.show(lately.map(withoutTables), () => lately.length > 0 && drawLately(lately));
    const shown = found.slice(0, this.#most);
    this.#cards.show(shown.map(withoutTables), () => shown.map(this.#drawCard));
    const all = tn("Show {count} game", "Show all {count} games", found.length);
    const hasMore = shown.length < found.length;
    this.#more.show([hasMore, all], () => hasMore && button(all, () => this.#showAll()));
  }

  /** @param {string[]} kinds @param {string} chosen */
  #drawKinds(kinds, chosen) {
    return ["", ...kinds].map((kind) =>
      button(KINDS[kind] ?? tc("kind of game", "All"), () => this.#choose(kind), {
        "aria-pressed": String(kind === chosen),
      }),
    );
  }
}

/** @param {Game} game */
export const withoutTables = ({ tables: _, ...game }) => game;

/** @param {number} count */
const foundText = (count) =>
  count ? tn("{count} game found", "{count} games found", count) : t("No game matches.");

/** Those in play now, and then those last finished. @param {Game[]} games @param {PastGame[]} results */
function playedLately(games, results) {
  const inPlay = games.filter(({ tables }) => tables.some(({ state }) => state === "active"));
  const finished = results
    .filter((result) => Date.now() - Date.parse(result.end_time) < LATELY_MS)
    .flatMap(({ parlor }) => games.filter((game) => game.parlors.includes(parlor)));
  return [...new Set([...inPlay, ...finished])].slice(0, LATELY_SHOWN);
}

/** @param {Game[]} games */
function drawLately(games) {
  const title = t("Played here lately");
  const link = (/** @type {Game} */ game) =>
    h(
      "a",
      { class: "button", href: pathOf("game", game.parlor), "data-key": game.parlor },
      icon(game),
      gameText(game.name),
    );
  return h(
    "nav",
    { class: "row lately", "aria-label": title },
    h("h2", {}, title),
    games.map(link),
  );
}

/** Its seats and usual length. @param {Game} game */
export function drawFacts({ fewest_players: fewest, seat_count: most, usual_minutes: minutes }) {
  const players =
    fewest < most
      ? t("{fewest}–{most} players", { fewest, most })
      : tn("{count} player", "{count} players", most);
  const time = formatNumber(minutes, { style: "unit", unit: "minute" });
  const length = minutes > 0 && [" · ", t("about {time}", { time })];
  return h("p", { class: "muted game-facts" }, players, length);
}

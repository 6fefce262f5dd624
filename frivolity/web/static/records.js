// Ladders and recent games. With no bookkeeper they are null, and draw nothing.

import { h } from "./dom.js";
import { card, tag } from "./parts.js";
import { pathOf } from "./router.js";
import { list, outcome } from "./sentences.js";

export function ladders(found) {
  if (!found) return null;
  return card("Ladder", found.length ? found.map(ladder) : h("p", { class: "muted" }, "Nobody has a rating yet."));
}

export function recentGames(games) {
  if (!games) return null;
  return card("Recent games", games.length
    ? h("ul", { class: "rows" }, games.map(recentGame))
    : h("p", { class: "muted" }, "No game has been finished yet."));
}

/** A record has its options only as text, in the game's URI. */
export function optionsIn(uri, declared) {
  const texts = new URLSearchParams(uri.split("?")[1]);
  const read = { boolean: (text) => text === "1", int: Number, string: String };
  return Object.fromEntries(declared.map(({ key, type, default: usual }) =>
    [key, texts.has(key) ? read[type](texts.get(key)) : usual]));
}

function ladder({ uri, options, entries }) {
  const values = optionsIn(uri, options);
  const spell = (value) => (value === true ? "yes" : value === false ? "no" : value);
  const unusual = options.filter((option) => values[option.key] !== option.default);
  const variant = unusual.map(({ key, label }) => `${label}: ${spell(values[key])}`).join(" · ");
  return h("table", { class: "grid" },
    options.length > 0 && h("caption", { class: "muted" }, variant || "Standard options"),
    h("thead", {}, h("tr", {}, h("th", {}, "#"), h("th", { class: "wide" }, "Player"), h("th", {}, "Games"), h("th", {}, "Rating"))),
    h("tbody", {}, entries.map((entry, index) => h("tr", { class: entry.is_mine && "mine" },
      h("td", {}, index + 1),
      h("td", {}, h("bdi", {}, entry.name), " ", entry.is_guest && tag("guest")),
      h("td", {}, entry.games),
      h("td", {}, Math.round(entry.rating))))));
}

function recentGame(record) {
  const players = list([...new Set(Object.values(record.seats).map((team) => team.name))]);
  const when = new Date(record.end_time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return h("li", {},
    h("div", {},
      h("strong", {}, record.game), " · ", outcome(record, (seat) => record.seats[seat].name),
      h("p", { class: "muted" }, `${players} · ${when}`)),
    record.has_replay && h("a", { class: "button", href: pathOf("replay", record.parlor, record.game_id) }, "Replay"));
}

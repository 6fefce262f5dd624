// One player's page: who they are, their ratings and their games.

import { h, svg } from "../dom.js";
import { gameText, t, tn } from "../i18n.js";
import { button, card, notice, Panel } from "../parts.js";
import { pathOf, setTitle } from "../router.js";
import { ask, on, patiently, session } from "../session.js";
import { swap } from "../swap.js";
import { placesOf } from "../tournament/lists.js";
import { gamesOf } from "./games.js";
import { columnsOf, entry, rowOf, stackOf } from "./layout.js";
import { liveBox } from "./loading.js";
import { askToChallenge } from "./meeting.js";
import { page, signInNotice } from "./page.js";
import { askToReport, blockButton, isBlocked, me, personLink, personTags } from "./people.js";
import { ratingText } from "./players.js";
import { actionButton, day, muted } from "./widgets.js";

/** @typedef {keyof typeof import("./players.js").PACES} Pace */
/** @typedef {Rating & {ruleset: string, pace: Pace, parlor: string, game: string}} Rated */

export const playerPage = page(t("Player"), (signal, [who]) => {
  if (!me()) return signInNotice(t("Player"));
  const box = h("div", { class: "stack" });
  patiently(signal, "player", { who }).then(
    (/** @type {Profile} */ person) => {
      if (signal.aborted) return;
      setTitle(person.name);
      const columns = [
        stackOf(ratings(signal, person), placesOf(signal, person.account)),
        gamesOf(signal, person.account),
      ];
      swap(box, heading(signal, person), columnsOf(columns));
    },
    (error) => swap(box, notice(t("Player"), error.message)),
  );
  return box;
});

/** @param {AbortSignal} signal @param {Profile} bot */
function ownerOf(signal, { name }) {
  const fetch = async () => ({ owner: await ask("bot_owner", { name }) });
  /** @param {{owner: Person | null}} found */
  const draw = ({ owner }) =>
    owner
      ? muted(t("Owner: {name}", { name: personLink(owner) }))
      : muted(t("It belongs to the site's operator."));
  return liveBox(signal, null, fetch, draw).box;
}

/** @param {AbortSignal} signal @param {Profile} person */
function heading(signal, person) {
  const panel = new Panel({ class: "heading" });
  const isMe = person.account === me().account;
  const about = {
    member: t("A member since {day}", { day: day(person.joined) }),
    bot_member: t("A bot, and a member since {day}", { day: day(person.joined) }),
    account: t("The XMPP account {account}", { account: person.account }),
    guest: t("A guest. Anyone can take a guest's name."),
  }[person.kind];
  const actions = () =>
    isMe
      ? [
          person.kind === "guest" &&
            session.joining === "open" &&
            h("a", { class: "button primary", href: "/join" }, t("Become a member")),
          h("a", { class: "button", href: "/settings" }, t("Settings")),
        ]
      : [
          actionButton(t("Challenge"), () => askToChallenge(person), { class: "primary" }),
          blockButton(person),
          button(t("Report"), () => askToReport(person)),
        ];
  const title = [h("h1", {}, h("bdi", {}, person.name)), muted(about, " ", personTags(person))];
  if (person.kind === "bot_member") title.push(ownerOf(signal, person));
  const draw = () =>
    panel.show(isBlocked(person.account), () => [h("div", {}, title), rowOf(actions())]);
  on("hello", draw, signal);
  draw();
  return panel.box;
}

/** @param {AbortSignal} signal @param {Profile} person */
function ratings(signal, { account }) {
  /** The index of the rating whose graph is shown. */
  let chosen = 0;
  const fetch = async () => {
    /** @type {Rated[]} */
    const all = (await ask("ratings", { account })).items.toSorted(
      (/** @type {Rated} */ a, /** @type {Rated} */ b) => b.games - a.games,
    );
    const one = all[chosen];
    const points = one
      ? (await ask("rating_history", { account, ruleset: one.ruleset, pace: one.pace })).items
      : [];
    return { all, one, points };
  };
  /** @param {Rated} rated */
  const title = (rated) => {
    const values = { game: gameText(rated.game) };
    return {
      live: t("{game}, live", values),
      slow: t("{game}, slow", values),
      open: t("{game}, no clock", values),
      bots: t("{game}, bots", values),
    }[rated.pace];
  };
  /** @param {Rated} rated @param {number} n */
  const row = (rated, n) => {
    const choose = () => {
      chosen = n;
      refresh();
    };
    return entry(
      [
        h("a", { href: pathOf("players", rated.parlor, rated.pace) }, title(rated)),
        muted(
          rated.provisional
            ? tn("{count} game, provisional", "{count} games, provisional", rated.games)
            : tn("{count} game", "{count} games", rated.games),
        ),
      ],
      h("strong", {}, ratingText(rated)),
      h("span", { class: "muted" }, `± ${rated.deviation}`),
      n !== chosen &&
        button(t("Graph"), choose, {
          class: "quiet",
          "data-key": title(rated),
          "aria-label": t("Graph of {rating}", { rating: title(rated) }),
        }),
    );
  };
  const { box, refresh } = liveBox(signal, "results", fetch, ({ all, one, points }) =>
    card(
      t("Ratings"),
      points.length > 0 && [h("h3", {}, title(one)), ratingGraph(points)],
      one ? h("ul", { class: "rows" }, all.map(row)) : muted(t("No rated game yet.")),
    ),
  );
  return box;
}

const [WIDTH, HEIGHT] = [100, 40];

/** @param {number[][]} points The time, rating and deviation after each game, oldest first. */
function ratingGraph(points) {
  const times = points.map(([time]) => time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const low = Math.floor(Math.min(...points.map(([, r, d]) => r - d)) / 50) * 50;
  const high = Math.ceil(Math.max(...points.map(([, r, d]) => r + d)) / 50) * 50;
  /** @param {number} deviations */
  const line = (deviations) => {
    const heights = points.map(([, r, d]) => (HEIGHT * (high - r - deviations * d)) / (high - low));
    if (first === last) return [`0,${heights.at(-1)}`, `${WIDTH},${heights.at(-1)}`];
    return heights.map((y, n) => `${(WIDTH * (times[n] - first)) / (last - first)},${y}`);
  };
  const [began, now] = [points[0][1], points[points.length - 1][1]];
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": t("Rating over time: from {began} on {first_day} to {now} on {last_day}", {
        began,
        now,
        first_day: day(first),
        last_day: day(last),
      }),
    },
    svg("polygon", { points: [...line(1), ...line(-1).reverse()].join(" ") }),
    svg("polyline", { points: line(0).join(" ") }),
  );
  /** @type {(name: string, ...labels: unknown[]) => HTMLElement} */
  const axis = (name, ...labels) =>
    h("div", { class: name, "aria-hidden": "true" }, ...labels.map((each) => h("span", {}, each)));
  const [y, x] = [axis("y", high, (high + low) / 2, low), axis("x", day(first), day(last))];
  return h("div", { class: "rating-graph" }, y, picture, x);
}

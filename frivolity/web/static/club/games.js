import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { formatList, gameText, t, tc, tn } from "../i18n.js";
import { button, card, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { outcome } from "../sentences.js";
import { ask } from "../session.js";
import { returnToRoom } from "../table/elsewhere.js";
import { toast } from "../toast.js";
import { challengeRow } from "./challenges.js";
import { downloadButton } from "./download.js";
import { entry } from "./layout.js";
import { listOf, pagedList, rows } from "./loading.js";
import { markedName, me, personLink } from "./people.js";
import { changesOf, ratingChanges } from "./ratings.js";
import { actionButton, askFor, muted, searchField, textField, when } from "./widgets.js";

/** @type {(title: string, shown: Fields) => (page: Page<PastGame>, pager: unknown) => HTMLElement} */
const listed = (title, shown) => (page, pager) =>
  card(
    title,
    rows(page, row, t("No game has been finished yet.")),
    pager,
    page?.items.length > 0 && downloadButton(shown),
  );

/** @param {AbortSignal} signal @param {string} parlor
 * @param {(games: PastGame[]) => void} [onfound] */
export function recentGames(signal, parlor, onfound) {
  const fetch = async () => {
    const page = await ask("recent_games", { parlor });
    onfound?.(page?.items ?? []);
    return page;
  };
  return pagedList(signal, "results", fetch, listed(t("Recent games"), { game: parlor })).box;
}

/** @param {AbortSignal} signal @param {string} account */
export const gamesOf = (signal, account) =>
  pagedList(
    signal,
    "results",
    (after) => ask("games_of", { account, after }),
    listed(t("Games"), { player: account }),
  ).box;

/** For moderators: those of hidden tables too. @param {AbortSignal} signal */
export function ratedGames(signal) {
  const draw = listOf(row, t("No rated game has been finished yet."), t("None has that player."));
  const games = pagedList(
    signal,
    "results",
    (after, search) => ask("rated_games", { after, search }),
    draw,
  );
  return card(t("Rated games"), searchField(t("A player's whole name"), games.search), games.box);
}

/** @param {PastGame} game */
export const outcomeOf = (game) =>
  outcome(game, (/** @type {string} */ seat) => {
    const { name, people, is_guest: isGuest } = game.seats[seat];
    const bot = people.find((each) => each.kind === "bot_member");
    return markedName({ account: "", name, kind: isGuest ? "guest" : (bot?.kind ?? "") });
  });

/** @param {PastGame} game */
export const replayLink = (game) =>
  h("a", { class: "button", href: pathOf("replay", game.parlor, game.game_id) }, t("Replay"));

/** @param {PastGame} game */
function row(game) {
  const everyone = Object.values(game.seats).flatMap((team) => team.people);
  const people = [...new Map(everyone.map((each) => [each.account, each])).values()];
  const marks = [
    game.rated && tag(t("rated")),
    game.void && tag(t("void"), "bad"),
    game.hidden && tag(t("hidden")),
  ];
  const key = { "data-key": `void ${game.id}`, class: "quiet" };
  return entry(
    [
      h("strong", {}, gameText(game.game)),
      ` · ${outcomeOf(game)} `,
      marks.map((mark) => mark && [mark, " "]),
      muted(
        people.map((each, n) => [n > 0 && ", ", personLink(each)]),
        ` · ${when(game.end_time)}`,
      ),
      ratingChanges(game.ratings, (seat) => game.seats[seat].name),
    ],
    me().is_moderator && !game.void && button(tc("verb", "Void"), () => askToVoid(game), key),
    game.has_replay && replayLink(game),
  );
}

/** @param {PastGame} game */
function askToVoid(game) {
  askFor(
    t("Void this game"),
    t("Void it"),
    async ({ reason }) => {
      await ask("void_game", { parlor: game.parlor, game_id: game.game_id, reason });
      toast(t("The game will be marked void, and the ratings worked out again."));
    },
    h("p", {}, t("It stays in the lists, and counts for no rating. This cannot be undone.")),
    textField(t("Reason, for the log"), "reason", { maxlength: 500, autofocus: true }),
  );
}

/** @type {Record<string, string>} */
const ASKED = {
  offer: t("Offer to answer"),
  suspension: t("Asks to suspend"),
  takeback: t("Asks to take back"),
};

/** For each way out of a table: the button, the dialog's button, and what follows. */
const WAYS_OUT = {
  stand: [
    t("Leave"),
    t("Leave the table"),
    t("You give up your seat. If it is yours alone, it closes."),
  ],
  discard: [
    t("Discard"),
    t("Discard the game"),
    t("The game ends unfinished, and its table closes."),
  ],
  resign: [t("Resign"), t("Yes, resign"), t("You give up this game, and cannot take that back.")],
};

/** @param {AbortSignal} signal */
export const myGames = (signal) =>
  pagedList(signal, "games", (after) => ask("my_games", { after }), gamesCard.bind(null, signal))
    .box;

/** @param {AbortSignal} signal @param {any} page @param {unknown} pager */
function gamesCard(signal, page, pager) {
  const { items, results, challenges, total = 0 } = /** @type {MyGames} */ (page);
  const booked = challenges.filter((it) => it.state === "open" && it.kind !== "invitation");
  const tables = items.filter(({ id }) => !booked.some((it) => it.table === id));
  const rows = [
    ...challenges.map(challengeRow),
    ...tables.map(tableRow),
    ...results.map((each) => resultRow(signal, each)),
  ];
  if (page.is_complete && !total && !rows.length) return null;
  const extent =
    total > items.length &&
    muted(
      tn(
        "You have {count} game, most urgent first.",
        "You have {count} games, most urgent first.",
        total,
      ),
    );
  return card(t("Your games"), extent, h("ul", { class: "rows" }, rows), pager);
}

/** @param {MyTable} table */
export function opponents({ others }) {
  const people = others.filter((each) => each.kind !== "bot");
  const bots = others.length - people.length;
  return formatList([
    ...people.map(markedName),
    ...(bots ? [tn("{count} bot", "{count} bots", bots)] : []),
  ]);
}

/** @param {MyTable} table */
function tableRow(table) {
  const { id, challenged } = table;
  if (table.is_absent) returnToRoom(id);
  const end = performance.now() + 1000 * (table.seconds_left ?? 0);
  const left = () => (end - performance.now()) / 1000;
  const link = {
    class: table.your_turn ? "button primary" : "button",
    href: pathOf("table", id),
    "data-key": `mine ${id}`,
    "data-intent": challenged && "sit",
  };
  const out = { class: "quiet", "data-key": `out ${id}` };
  const how = wayOut(table);
  const detail = muted(
    table.others.length
      ? t("With {names}", { names: opponents(table) })
      : t("Nobody else is seated"),
    "seconds_left" in table && [" · ", t("{time} left", { time: countdown(left) })],
  );
  return entry(
    [
      h("strong", {}, gameText(table.game)),
      " ",
      turnTag(table),
      table.asked && [" ", tag(ASKED[table.asked], "warn")],
      detail,
    ],
    buttons(
      h("a", link, challenged ? t("Accept") : t("Return")),
      challenged
        ? actionButton(t("Decline"), () => ask("decline_challenge", { table: id }), out)
        : button(WAYS_OUT[how][0], () => askToLeave(table, how), out),
    ),
  );
}

/** They wrap together on a narrow screen. @param {...HTMLElement} each */
const buttons = (...each) => h("span", { class: "row" }, each);

/** @param {MyTable} table */
function turnTag({ state, challenged, your_turn: isWaitedFor }) {
  if (challenged) return tag(tc("noun", "Challenge"), "accent");
  if (state === "suspended") return tag(t("Suspended"), "warn");
  if (state === "setup")
    return isWaitedFor ? tag(t("Waiting for you"), "accent") : tag(t("Not begun"));
  return isWaitedFor ? tag(t("Your turn"), "accent") : tag(t("Their turn"));
}

/** @param {MyTable} table */
function wayOut({ state, others }) {
  if (state === "setup") return "stand";
  return others.every((each) => each.kind === "bot") ? "discard" : "resign";
}

/** @param {MyTable} table @param {keyof typeof WAYS_OUT} how */
function askToLeave(table, how) {
  const [, confirmation, words] = WAYS_OUT[how];
  const values = { game: gameText(table.game) };
  const titles = {
    stand: t("Leave {game}?", values),
    discard: t("Discard {game}?", values),
    resign: t("Resign {game}?", values),
  };
  const leave = () => ask("leave_table", { table: table.id, how });
  askFor(titles[how], confirmation, leave, h("p", {}, words));
}

/** @param {AbortSignal} signal @param {PastGame} game */
function resultRow(signal, game) {
  const dismiss = () => ask("dismiss_result", { parlor: game.parlor, game_id: game.game_id });
  const detail = muted(`${outcomeOf(game)} ${when(game.end_time)}`);
  return entry(
    [h("strong", {}, gameText(game.game)), " ", tag(t("Over")), detail, changesOf(signal, game)],
    buttons(
      replayLink(game),
      actionButton(t("Dismiss"), dismiss, { class: "quiet", "data-key": `seen ${game.game_id}` }),
    ),
  );
}

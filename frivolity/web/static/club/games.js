// Lists of past games.

import { h } from "../dom.js";
import { button, card, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { outcome } from "../sentences.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";
import { entry } from "./layout.js";
import { pagedList, rows } from "./loading.js";
import { markedName, me, personLink } from "./people.js";
import { askFor, muted, textField, when } from "./widgets.js";

/** @type {(title: string) => (page: Page<PastGame>, pager: unknown) => HTMLElement} */
const listed = (title) => (page, pager) =>
  card(title, rows(page, row, "No game has been finished yet."), pager);

/** @param {AbortSignal} signal @param {string} [parlor] */
export const recentGames = (signal, parlor = "") =>
  pagedList(signal, "results", () => ask("recent_games", { parlor }), listed("Recent games")).box;

/** @param {AbortSignal} signal @param {string} account */
export const gamesOf = (signal, account) =>
  pagedList(signal, "results", (after) => ask("games_of", { account, after }), listed("Games")).box;

/** @param {PastGame} game */
export const outcomeOf = (game) =>
  outcome(game, (/** @type {string} */ seat) => {
    const { name, is_guest: isGuest } = game.seats[seat];
    return markedName({ account: "", name, kind: isGuest ? "guest" : "" });
  });

/** @param {PastGame} game */
export const replayLink = (game) =>
  h("a", { class: "button", href: pathOf("replay", game.parlor, game.game_id) }, "Replay");

/** @param {PastGame} game */
function row(game) {
  const everyone = Object.values(game.seats).flatMap((team) => team.people);
  const people = [...new Map(everyone.map((each) => [each.account, each])).values()];
  const marks = [game.rated && "rated", game.void && "void", game.hidden && "hidden"];
  const key = { "data-key": `void ${game.id}`, class: "quiet" };
  return entry(
    [
      h("strong", {}, game.game),
      ` · ${outcomeOf(game)} `,
      marks.map((mark) => mark && [tag(mark, mark === "void" ? "bad" : ""), " "]),
      muted(
        people.map((each, n) => [n > 0 && ", ", personLink(each)]),
        ` · ${when(game.end_time)}`,
      ),
    ],
    me().is_moderator && !game.void && button("Void", () => askToVoid(game), key),
    game.has_replay && replayLink(game),
  );
}

/** @param {PastGame} game */
function askToVoid(game) {
  askFor(
    "Void this game",
    "Void it",
    async ({ reason }) => {
      await ask("void_game", { parlor: game.parlor, game_id: game.game_id, reason });
      toast("The game will be marked void, and the ratings worked out again.");
    },
    h("p", {}, "It stays in the lists, and counts for no rating. This cannot be undone."),
    textField("Reason, for the log", "reason", { maxlength: 500, autofocus: true }),
  );
}

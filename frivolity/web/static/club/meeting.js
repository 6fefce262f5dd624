// Finding an opponent: pairing, challenges, and invitations that arrive.

import { h } from "../dom.js";
import { button, dialog } from "../parts.js";
import { go, pathOf } from "../router.js";
import { count, list } from "../sentences.js";
import { ask, on, whenConnected } from "../session.js";
import { askForPace, paceName } from "../table/pace.js";
import { attempt, toast } from "../toast.js";
import { muted } from "./widgets.js";

/** @import { Terms } from "../table/pace.js" */
/** @import { Person } from "./people.js" */
/** @typedef {{parlor: string, name: string, seat_count: number, terms: Terms}} Game */

/** @param {Game} game */
export async function askToPair(game) {
  /** @type {Terms[]} */
  const sought = await ask("sought", { parlor: game.parlor }).then(
    (page) => page.items,
    () => [],
  );
  askForPace(game, (terms) => seek(game, terms), {
    title: `Play someone at ${game.name}`,
    verb: "Find an opponent",
    note: muted(
      sought.length > 0 && `Someone is waiting for ${list(sought.map(paceName))}. `,
      "The game is rated unless a guest plays.",
    ),
    usual: sought[0],
    isAmongStrangers: true,
  });
}

/** @param {Game} game @param {Terms} terms */
function seek(game, terms) {
  const status = h("p", { role: "status" });
  const waiting = new AbortController();
  const cancel = button("Cancel", () => box.close());
  const box = dialog(game.name, muted(paceName(terms)), status, cancel);
  box.addEventListener("close", () => {
    waiting.abort();
    ask("stop_seeking").catch(console.warn);
  });
  whenConnected(async () => {
    const asked = ask("seek", { parlor: game.parlor, terms }).then((players) => {
      status.textContent = `Waiting for ${count(players - 1, "other player")}…`;
    });
    if (!(await attempt(asked))) box.close();
  }, waiting.signal);
  /** @param {{table?: string, problem?: {detail: string}}} news */
  const paired = ({ table, problem }) => {
    box.close();
    if (table) go(pathOf("table", table));
    if (problem) toast(problem.detail);
  };
  on("paired", paired, waiting.signal);
}

/** @param {Person} person */
export async function askToChallenge(person) {
  /** @param {Game} game @param {Terms} terms */
  const challenge = (game, terms) =>
    attempt(
      ask("challenge", { parlor: game.parlor, who: person.account, terms }).then((id) =>
        go(pathOf("table", id)),
      ),
    );
  /** @param {Game} game */
  const choose = (game) => {
    box.close();
    const words = { title: `Challenge ${person.name} at ${game.name}`, verb: "Send the challenge" };
    askForPace(game, (terms) => challenge(game, terms), words);
  };
  const choices = h("div", { class: "stack" });
  const box = dialog(`Challenge ${person.name}`, choices);
  /** @param {{items: Game[]}} page */
  const offer = ({ items: games }) =>
    choices.append(...games.map((game) => button(game.name, () => choose(game))));
  await attempt(ask("games").then(offer));
}

export function showInvitations() {
  /** @param {{table: string, game: string, from: string, message?: string, terms?: Terms}} it */
  const show = ({ table, game, from, message, terms }) => {
    const path = pathOf("table", table);
    if (location.pathname === path) return;
    const verb = terms ? "Accept" : "Join";
    const link = h("a", { class: "button primary", href: path, "data-intent": "sit" }, verb);
    const pace = terms && `${paceName(terms)}${terms.rated ? ", rated" : ""}`;
    const decline = terms && button("Decline", () => attempt(ask("decline_challenge", { table })));
    toast(
      terms
        ? `${from} challenges you to ${game} (${pace}).`
        : `${from} invites you to ${game}${message ? `: ${message}` : "."}`,
      [link, decline],
    );
  };
  on("invitation", show);
  on("declined", (/** @type {Person} */ { name }) => toast(`${name} declined the challenge.`));
}

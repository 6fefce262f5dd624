// Finding an opponent: pairing, challenges, and invitations that arrive.

import { h } from "../dom.js";
import { askToChoose, button, dialog, untilClosed } from "../parts.js";
import { go, pathOf } from "../router.js";
import { count, list } from "../sentences.js";
import { ask, on, whenConnected } from "../session.js";
import { askForPace, paceName } from "../table/pace.js";
import { attempt, toast } from "../toast.js";
import { muted } from "./widgets.js";

/** @param {Offer} game */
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

/** @param {Offer} game @param {Terms} terms */
function seek(game, terms) {
  const status = h("p", { role: "status" });
  const cancel = button("Cancel", () => box.close());
  const box = dialog(game.name, muted(paceName(terms)), status, cancel);
  const waiting = untilClosed(box);
  waiting.onabort = () => ask("stop_seeking").catch(console.warn);
  whenConnected(async () => {
    const asked = ask("seek", { parlor: game.parlor, terms }).then((players) => {
      status.textContent = `Waiting for ${count(players - 1, "other player")}…`;
    });
    if (!(await attempt(asked))) box.close();
  }, waiting);
  /** @param {{table?: string, problem?: {detail: string}}} news */
  const paired = ({ table, problem }) => {
    box.close();
    if (table) go(pathOf("table", table));
    if (problem) toast(problem.detail);
  };
  on("paired", paired, waiting);
}

/** @param {Person} person */
export async function askToChallenge(person) {
  /** @param {Offer} game */
  const choose = (game) => {
    const challenge = async (/** @type {Terms} */ terms) =>
      go(
        pathOf(
          "table",
          await ask("challenge", { parlor: game.parlor, who: person.account, terms }),
        ),
      );
    const words = { title: `Challenge ${person.name} at ${game.name}`, verb: "Send the challenge" };
    askForPace(game, (terms) => attempt(challenge(terms)), words);
  };
  askToChoose(`Challenge ${person.name}`, (await ask("games")).items, choose);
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

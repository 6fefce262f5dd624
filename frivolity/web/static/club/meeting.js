// Finding an opponent: by pairing, or by a challenge.

import { h } from "../dom.js";
import { askForGame } from "../finder/menu.js";
import { formatList, gameText, t, tn } from "../i18n.js";
import { button, dialog, field, untilClosed } from "../parts.js";
import { go, pathOf } from "../router.js";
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
  const withBots = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox" }));
  askForPace(game, (terms) => seek(game, terms, withBots.checked), {
    title: t("Play someone at {game}", { game: gameText(game.name) }),
    verb: t("Find an opponent"),
    note: h(
      "div",
      { class: "stack" },
      muted(
        sought.length > 0 && [
          t("Someone is waiting for {paces}.", { paces: formatList(sought.map(paceName)) }),
          " ",
        ],
        t("The game is rated unless a guest plays."),
      ),
      h("label", { class: "row" }, withBots, t("Look among the bot members")),
    ),
    usual: sought[0],
    isAmongStrangers: true,
  });
}

/** @param {{parlor: string, name: string}} game @param {Terms} terms */
export function seek(game, terms, withBots = false) {
  const status = h("p", { role: "status" });
  const cancel = button(t("Cancel"), () => box.close());
  const box = dialog(gameText(game.name), muted(paceName(terms)), status, cancel);
  const waiting = untilClosed(box);
  waiting.onabort = () => ask("stop_seeking").catch(console.warn);
  whenConnected(async () => {
    const request = { parlor: game.parlor, terms, with_bots: withBots };
    const asked = ask("seek", request).then((players) => {
      status.textContent = tn(
        "Waiting for {count} other player…",
        "Waiting for {count} other players…",
        players - 1,
      );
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
  // The dialog would keep a toast from being pressed.
  const toasts = /** @type {HTMLElement} */ (document.getElementById("toasts"));
  const home = /** @type {HTMLElement} */ (toasts.parentElement);
  box.append(toasts);
  waiting.addEventListener("abort", () => home.append(toasts));
  toasts.addEventListener("click", ({ target }) => isAcceptance(target) && box.close(), {
    signal: waiting,
  });
}

/** @param {EventTarget | null} pressed */
const isAcceptance = (pressed) => pressed instanceof Element && pressed.matches(".primary");

/** @param {Person} person */
export async function askToChallenge(person) {
  /** @param {Offer} game */
  const choose = async (game) => {
    const { parlor } = game;
    const choices = game.seat_count > 2 && (await ask("game_choices", { parlor }));
    const more = h("input", { autocapitalize: "none" });
    const ally = h("input", { autocapitalize: "none" });
    const challenge = async (/** @type {Terms} */ terms) => {
      const others = /** @type {HTMLInputElement} */ (more).value.split(",");
      const who = [person.account, ...others.map((each) => each.trim()).filter(Boolean)];
      const partner = /** @type {HTMLInputElement} */ (ally).value.trim();
      go(pathOf("table", await ask("challenge", { parlor, who, partner, terms })));
    };
    askForPace(game, (terms) => attempt(challenge(terms)), {
      title: t("Challenge {name} at {game}", { name: person.name, game: gameText(game.name) }),
      verb: t("Send the challenge"),
      note: h(
        "div",
        { class: "stack", hidden: game.seat_count <= 2 },
        game.seat_count > 2 && field(t("Also challenge (names, with commas)"), more),
        choices?.has_partners && field(t("Your partner (or leave it to the lot)"), ally),
      ),
    });
  };
  const title = t("Challenge {name}", { name: person.name });
  askForGame(title, (await ask("games")).items, (/** @type {Offer} */ it) => attempt(choose(it)));
}

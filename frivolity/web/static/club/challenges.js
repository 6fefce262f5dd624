// Challenges and invitations: what each says, and what the visitor can do about it.

import { h } from "../dom.js";
import { formatList, gameText, t, tc, tn } from "../i18n.js";
import { button, tag } from "../parts.js";
import { go, pathOf } from "../router.js";
import { spelled } from "../sentences.js";
import { ask, on } from "../session.js";
import { termsName } from "../table/pace.js";
import { toast } from "../toast.js";
import { entry } from "./layout.js";
import { seek } from "./meeting.js";
import { markedName, me } from "./people.js";
import { actionButton, muted } from "./widgets.js";

/**
 * @typedef {{table: string, parlor: string, game: string, kind: string, state: string,
 *   maker: Person | null, players: Person[], awaited: Person[], terms: Terms,
 *   options: Record<string, unknown>}} Challenge
 */

/** @type {Record<string, string>} */
const KINDS = {
  challenge: tc("noun", "Challenge"),
  rematch: t("Rematch"),
  pairing: t("Pairing"),
  invitation: t("Invitation"),
};

/** @param {Person | null} person */
const isMe = (person) => person?.account === me()?.account;
/** @param {Person[]} people */
const others = (people) => formatList(people.filter((each) => !isMe(each)).map(markedName));
/** @param {Challenge} it */
const awaitsMe = (it) => it.state === "open" && it.awaited.some(isMe);

/** @param {Challenge} it */
function termsOf({ terms, options }) {
  const chosen = Object.entries(options).map(
    ([name, value]) => `${gameText(name)}: ${spelled(value)}`,
  );
  return [termsName(terms), ...chosen].join(", ");
}

/** @param {Challenge} it */
export function sentence(it) {
  const { kind, state } = it;
  const [name, awaited, names] = [
    it.maker && markedName(it.maker),
    others(it.awaited),
    others(it.players),
  ];
  const values = { game: gameText(it.game), terms: termsOf(it), name, names };
  const isInvitation = kind === "invitation";
  if (state === "accepted") {
    return isInvitation
      ? t("{names} has come to your {game} table.", values)
      : t("Your game of {game} with {names} has begun.", values);
  }
  if (state === "open") {
    if (!awaitsMe(it))
      return t("Waiting for {names} at {game} ({terms}).", { ...values, names: awaited || names });
    if (isInvitation) return t("{name} invites you to {game} ({terms}).", values);
    if (!name || isMe(it.maker)) return t("Will you play {names} at {game} ({terms})?", values);
    return kind === "rematch"
      ? t("{name} asks for a rematch at {game} ({terms}).", values)
      : t("{name} challenges you to {game} ({terms}).", values);
  }
  if (kind === "pairing") {
    return awaited && !it.awaited.some(isMe)
      ? tn(
          "{names} did not come, so the game of {game} is aborted.",
          "{names} did not come, so the game of {game} is aborted.",
          it.awaited.length,
          { ...values, names: awaited },
        )
      : t("The game of {game} with {names} is aborted, and counts for nobody.", values);
  }
  return (isInvitation ? invitationEnd : challengeEnd)(state, { ...values, name: awaited });
}

/** With no `name`, it was the visitor who ended it. @typedef {(state: string, values: Fields) => string} Ending */

/** @type {Ending} */
function challengeEnd(state, values) {
  if (state === "declined")
    return values.name
      ? t("{name} declined the challenge to {game}.", values)
      : t("You declined the challenge to {game}.", values);
  if (state === "withdrawn")
    return values.name
      ? t("{name} withdrew the challenge to {game}.", values)
      : t("You withdrew the challenge to {game}.", values);
  if (state === "expired") return t("The challenge to {game} with {names} has expired.", values);
  return t("The challenge to {game} with {names} can no longer be played.", values);
}

/** @type {Ending} */
function invitationEnd(state, values) {
  if (state === "declined")
    return values.name
      ? t("{name} declined the invitation to {game}.", values)
      : t("You declined the invitation to {game}.", values);
  if (state === "withdrawn")
    return values.name
      ? t("{name} withdrew the invitation to {game}.", values)
      : t("You withdrew the invitation to {game}.", values);
  return t("The invitation to {game} with {names} no longer holds.", values);
}

/** @param {Challenge} it */
async function accept({ table, kind, terms }) {
  const path = pathOf("table", table);
  if (kind === "invitation") return go(path, { agreed: terms });
  await ask("accept_challenge", { table });
  if (location.pathname !== path) go(path);
}

/** @param {Challenge} it */
export function actions(it) {
  const { table, parlor, kind, state } = it;
  const who = kind === "invitation" ? it.players[1].account : "";
  /** @type {(text: string, act: () => Promise<unknown>, style?: string) => HTMLElement} */
  const action = (text, act, style = "") =>
    actionButton(text, act, { class: style, "data-key": `${text} ${table} ${who}` });
  if (state !== "open") {
    const again = () => seek({ parlor, name: it.game }, it.terms);
    return [kind === "pairing" && button(t("Find another opponent"), again, { class: "primary" })];
  }
  return [
    awaitsMe(it) && action(t("Accept"), () => accept(it), "primary"),
    isMe(it.maker)
      ? action(t("Withdraw"), () => ask("withdraw_challenge", { table, who }))
      : action(t("Decline"), () => ask("decline_challenge", { table })),
  ];
}

/** For "Your games". @param {Challenge} it */
export function challengeRow(it) {
  const { table, parlor } = it;
  const dismiss = () => ask("dismiss_challenge", { parlor, table });
  const key = `${table} ${it.players[1]?.account}`;
  const visit = { class: "button", href: pathOf("table", table), "data-key": `mine ${key}` };
  const mark = tag(KINDS[it.kind], awaitsMe(it) ? "accent" : "");
  return entry(
    [h("strong", {}, gameText(it.game)), " ", mark, muted(sentence(it))],
    h(
      "span",
      { class: "row" },
      it.state === "open" && !awaitsMe(it) && h("a", visit, t("Return")),
      actions(it),
      it.state !== "open" &&
        actionButton(t("Dismiss"), dismiss, { class: "quiet", "data-key": `seen ${key}` }),
    ),
  );
}

/** @param {(it: Challenge) => void} listener @param {AbortSignal} [signal] */
export const onChallenge = (listener, signal) =>
  on("challenge_changed", (/** @type {any} */ { challenge }) => listener(challenge), signal);

/** Tell of them on any page but their table's, which has its own place for them. */
export function showChallenges() {
  /** The toast that stands for each, until the next takes its place. @type {Map<string, Element>} */
  const shown = new Map();
  /** @type {(table: string, words: string, buttons?: unknown[]) => void} */
  const tell = (table, words, buttons) => {
    shown.get(table)?.remove();
    shown.set(table, toast(words, buttons));
  };
  /** @type {(text: string, table: string, intent?: string) => HTMLElement} */
  const link = (text, table, intent) =>
    h("a", { class: "button primary", href: pathOf("table", table), "data-intent": intent }, text);

  /** @param {{table: string, game: string, from: string, message: string}} it */
  const invited = ({ table, game, from, message }) => {
    if (location.pathname === pathOf("table", table)) return;
    const values = { name: from, game: gameText(game), message };
    const words = message
      ? t("{name} invites you to {game}: {message}", values)
      : t("{name} invites you to {game}.", values);
    tell(table, words, [link(tc("a table", "Join"), table, "sit")]);
  };
  on("invitation", invited);
  onChallenge((it) => {
    const { table, kind, state } = it;
    const isHere = location.pathname === pathOf("table", table);
    if (state === "open") {
      if (awaitsMe(it) && kind !== "invitation" && !isHere) tell(table, sentence(it), actions(it));
      return;
    }
    shown.get(table)?.remove();
    shown.delete(table);
    const isMyDoing = state !== "expired" && it.awaited.some(isMe);
    if (state !== "accepted") {
      if (!isMyDoing && (!isHere || kind === "invitation")) toast(sentence(it));
    } else if (!isHere && !isMyDoing) {
      tell(table, sentence(it), [link(t("Go to the table"), table)]);
    }
  });
}

// Challenges and invitations: what each says, and what the visitor can do about it.

import { h } from "../dom.js";
import { button, tag } from "../parts.js";
import { go, pathOf } from "../router.js";
import { label, list } from "../sentences.js";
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
  challenge: "Challenge",
  rematch: "Rematch",
  pairing: "Pairing",
  invitation: "Invitation",
};

/** @param {Person | null} person */
const isMe = (person) => person?.account === me()?.account;
/** @param {Person[]} people */
const others = (people) => list(people.filter((each) => !isMe(each)).map(markedName));
/** @param {Challenge} it */
const awaitsMe = (it) => it.state === "open" && it.awaited.some(isMe);

/** @param {Challenge} it */
function termsOf({ terms, options }) {
  const spelled = (/** @type {unknown} */ value) =>
    typeof value === "boolean" ? (value ? "yes" : "no") : label(value);
  const chosen = Object.entries(options).map(([name, value]) => `${name}: ${spelled(value)}`);
  return [termsName(terms), ...chosen].join(", ");
}

/** @param {Challenge} it */
export function sentence(it) {
  const { game, kind, state } = it;
  const [maker, terms] = [it.maker && markedName(it.maker), termsOf(it)];
  const [awaited, rivals] = [others(it.awaited), others(it.players)];
  const isInvitation = kind === "invitation";
  if (state === "accepted") {
    return isInvitation
      ? `${rivals} has come to your ${game} table.`
      : `Your game of ${game} with ${rivals} has begun.`;
  }
  if (state === "open") {
    if (!awaitsMe(it)) return `Waiting for ${awaited || rivals} at ${game} (${terms}).`;
    if (isInvitation) return `${maker} invites you to ${game} (${terms}).`;
    if (!maker || isMe(it.maker)) return `Will you play ${rivals} at ${game} (${terms})?`;
    return kind === "rematch"
      ? `${maker} asks for a rematch at ${game} (${terms}).`
      : `${maker} challenges you to ${game} (${terms}).`;
  }
  if (kind === "pairing") {
    return awaited && !it.awaited.some(isMe)
      ? `${awaited} did not come, so the game of ${game} is aborted.`
      : `The game of ${game} with ${rivals} is aborted, and counts for nobody.`;
  }
  return (isInvitation ? invitationEnd : challengeEnd)(it, awaited || "You", rivals);
}

/** @type {(it: Challenge, who: string, rivals: string) => string} */
function challengeEnd({ state, game }, who, rivals) {
  if (state === "declined") return `${who} declined the challenge to ${game}.`;
  if (state === "withdrawn") return `${who} withdrew the challenge to ${game}.`;
  if (state === "expired") return `The challenge to ${game} with ${rivals} has expired.`;
  return `The challenge to ${game} with ${rivals} can no longer be played.`;
}

/** @type {(it: Challenge, who: string, rivals: string) => string} */
function invitationEnd({ state, game }, who, rivals) {
  if (state === "declined") return `${who} declined the invitation to ${game}.`;
  if (state === "withdrawn") return `${who} withdrew the invitation to ${game}.`;
  return `The invitation to ${game} with ${rivals} no longer holds.`;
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
    return [kind === "pairing" && button("Find another opponent", again, { class: "primary" })];
  }
  return [
    awaitsMe(it) && action("Accept", () => accept(it), "primary"),
    isMe(it.maker)
      ? action("Withdraw", () => ask("withdraw_challenge", { table, who }))
      : action("Decline", () => ask("decline_challenge", { table })),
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
    [h("strong", {}, it.game), " ", mark, muted(sentence(it))],
    h(
      "span",
      { class: "row" },
      it.state === "open" && !awaitsMe(it) && h("a", visit, "Return"),
      actions(it),
      it.state !== "open" &&
        actionButton("Dismiss", dismiss, { class: "quiet", "data-key": `seen ${key}` }),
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
    const words = `${from} invites you to ${game}${message ? `: ${message}` : "."}`;
    tell(table, words, [link("Join", table, "sit")]);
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
      tell(table, sentence(it), [link("Go to the table", table)]);
    }
  });
}

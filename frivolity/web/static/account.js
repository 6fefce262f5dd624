// Who the visitor is: the links at the top of the page, a guest's name, and signing in and out.

import { me, pageOf } from "./club/people.js";
import { askFor, muted, passwordField, textField, warning } from "./club/widgets.js";
import { h } from "./dom.js";
import { formatList, language, t, tn } from "./i18n.js";
import { button, untilClosed } from "./parts.js";
import { go } from "./router.js";
import { ask, connect, on, pause, Refused, session } from "./session.js";
import { swap } from "./swap.js";
import { toast } from "./toast.js";

const RETRY_MS = 3000;
const MOST_SECONDS_HELD = 60;

/**
 * An XMPP account's, in this tab's memory alone, to sign in again after the host has restarted.
 * @type {Fields | null}
 */
let credentials = null;

const otherTabs = new BroadcastChannel("session");
otherTabs.onmessage = ({ data: isSignedIn }) => {
  if (!isSignedIn) credentials = null;
  connect();
};

/** @param {HTMLElement} box */
export function showAccount(box) {
  on("hello", () => {
    if (["member", "bot_member", "guest"].includes(me()?.kind)) credentials = null;
    swap(box, links());
  });
  on("connected", signInAgain);
}

function links() {
  /** @type {(text: string, href: string) => HTMLElement} */
  const link = (text, href) => h("a", { class: "button quiet", href, "data-key": href }, text);
  const visitor = me();
  const isStranger = !visitor || visitor.is_guest;
  const quiet = { class: "quiet" };
  if (session.is_banned) return [];
  return [
    visitor && link(t("Players"), "/players"),
    visitor?.is_moderator && link(t("Admin"), "/admin"),
    visitor?.is_guest &&
      button(visitor.name, askName, {
        class: "name",
        "data-key": "name",
        "aria-label": t("{name}: change your name", { name: visitor.name }),
      }),
    !isStranger && [
      h("a", { class: "name", href: pageOf(visitor), "data-key": "name" }, visitor.name),
      button(t("Sign out"), askToSignOut, quiet),
    ],
    session.has_lapsed && session.guests && button(t("Play as a guest"), signOut, quiet),
    isStranger && session.joining === "open" && !session.has_lapsed && link(t("Join"), "/join"),
    isStranger && button(t("Sign in"), askToSignIn, quiet),
  ];
}

/**
 * A warning, unless it is known that the visitor holds no seat.
 * @param {(games: number) => string} words Given how many games
 */
export async function seatWarning(words) {
  const games = me() ? await ask("games_at_stake").catch(() => null) : 0;
  const unknown = t("Your games could not be counted. You may forfeit any that is in progress.");
  return games === 0 ? null : warning(games ? words(games) : unknown);
}

export async function askToSignIn() {
  const atStake = await seatWarning((games) =>
    tn(
      "You have {count} game in progress as {name}. Signing in leaves your seat there, and you may forfeit. Finish first, or sign out again to go back.",
      "You have {count} games in progress as {name}. Signing in leaves your seat there, and you may forfeit. Finish first, or sign out again to go back.",
      games,
      { name: me().name },
    ),
  );
  const { domains } = session;
  const box = askFor(
    t("Sign in"),
    atStake ? t("Leave the seat and sign in") : t("Sign in"),
    signIn,
    atStake,
    textField(t("Name"), "account", {
      autofocus: true,
      autocomplete: "username",
      autocapitalize: "none",
    }),
    passwordField(t("Password"), "password", "current"),
    muted(
      domains.length > 0 && [
        t("An XMPP account on {domains} works too.", {
          domains: formatList(domains, "disjunction"),
        }),
        " ",
      ],
      t("If you have lost your password, ask whoever runs this site for a link to set a new one."),
    ),
    session.has_mail && button(t("Email me a link instead"), askForResetLink, { class: "quiet" }),
  );
  on("connected", () => me()?.is_guest === false && box.close(), untilClosed(box));
}

function askForResetLink() {
  askFor(
    t("Forgotten password"),
    t("Send the link"),
    async ({ address }) => {
      await ask("forgot_password", { address });
      toast(t("If a member has confirmed that address, a link is on its way to it."));
    },
    textField(t("Your email address"), "address", { type: "email", autofocus: true }),
  );
}

async function askToSignOut() {
  const atStake = await seatWarning((games) =>
    tn(
      "You have {count} game in progress. Your clock keeps running, and you may forfeit if you do not sign in again in time.",
      "You have {count} games in progress. Your clock keeps running, and you may forfeit if you do not sign in again in time.",
      games,
    ),
  );
  return atStake ? askFor(t("Sign out"), t("Sign out anyway"), signOut, atStake) : signOut();
}

function askName() {
  const visitor = me();
  const box = askFor(
    t("Your name"),
    t("Save"),
    ({ name }) => ask("rename", { name }),
    textField(t("What other players see"), "name", { value: visitor.name, maxlength: 24 }),
    muted(
      h("a", { href: pageOf(visitor), onclick: () => box.close() }, t("Your games and settings")),
    ),
  );
  box.querySelector("input")?.select();
}

/** @param {Fields} given */
async function signIn(given) {
  await submit("/sign-in", given);
  credentials = given;
}

async function signInAgain() {
  if (!(session.has_lapsed && session.isConnected && credentials)) return;
  try {
    await signIn(credentials);
  } catch (error) {
    if (/** @type {any} */ (error).isTemporary === false) credentials = null;
    else setTimeout(signInAgain, RETRY_MS);
  }
}

function signOut() {
  credentials = null;
  return submit("/sign-out", {});
}

/**
 * Post one of forms.py's forms. Then every tab connects again, as whoever the cookie now says.
 * @param {string} path
 * @param {Fields} fields
 */
export async function submit(path, fields) {
  const post = () =>
    fetch(path, {
      method: "POST",
      headers: { "Accept-Language": language },
      body: JSON.stringify(fields),
    });
  let response = await post();
  for (let waited = 0; response.status === 429; response = await post()) {
    const seconds = Number(response.headers.get("Retry-After"));
    waited += seconds;
    if (!seconds || waited > MOST_SECONDS_HELD) break;
    await pause(seconds);
  }
  if (!response.ok) throw await problemIn(response);
  otherTabs.postMessage(path === "/sign-in");
  connect();
}

/** @type {(path: string, fields: Fields, words: string, page?: string) => Promise<void>} */
export async function submitAndGo(path, fields, words, page = "/") {
  await submit(path, fields);
  toast(words);
  go(page);
}

/** A proxy may have answered in the site's place. @param {Response} response */
const problemIn = async (response) =>
  response.headers.get("Content-Type") === "application/problem+json"
    ? new Refused(await response.json())
    : new Error(t("The site answered with HTTP {status}.", { status: response.status }));

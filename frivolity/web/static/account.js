// Who the visitor is: a guest's name, and signing in and out.

import { h } from "./dom.js";
import { button, dialog, field, form } from "./parts.js";
import { explain } from "./sentences.js";
import { ask, connect, on, session } from "./session.js";
import { swap } from "./swap.js";

const RETRY = 3000;
const otherTabs = new BroadcastChannel("session");
otherTabs.onmessage = ({ data: isSignedIn }) => {
  if (!isSignedIn) credentials = null;
  connect();
};

/** In this tab's memory alone, to sign in again after the host has restarted. */
let credentials = null;

export function showAccount(box) {
  on("hello", () => {
    const { me, has_lapsed, guests, domains } = session;
    swap(box,
      me && Object.keys(me.administers).length > 0 && h("a", { class: "button quiet", href: "/admin" }, "Operator"),
      me?.is_guest && button(me.name, askName, { class: "name", "data-key": "name", "aria-label": `${me.name}: change your name` }),
      me && !me.is_guest && [h("span", { class: "name" }, me.name), button("Sign out", signOut, { class: "quiet" })],
      has_lapsed && guests && button("Play as a guest", signOut, { class: "quiet" }),
      (!me || me.is_guest) && domains.length > 0 && button("Sign in", askToSignIn, { class: "quiet" }));
  });
  on("connected", signInAgain);
}

export function askToSignIn() {
  const box = askFor("Sign in", "Sign in", signIn,
    field(`Account on ${session.domains.join(" or ")}`,
      h("input", { name: "account", required: true, autofocus: true, autocomplete: "username", autocapitalize: "none" })),
    field("Password", h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" })));
  on("connected", () => session.me?.is_guest === false && box.close());
}

function askName() {
  const input = h("input", { name: "name", value: session.me.name, required: true, maxlength: 24, autofocus: true });
  askFor("Your name", "Save", ({ name }) => ask("rename", name), field("What other players see", input));
  input.select();
}

function askFor(title, verb, submit, ...fields) {
  const problem = h("p", { class: "problem", role: "alert" });
  const send = (values) => submit(values).then(() => box.close(), (error) => (problem.textContent = explain(error)));
  const box = dialog(title, form({ class: "stack" }, send, fields, problem, h("button", { class: "primary" }, verb)));
  return box;
}

async function signIn(given) {
  await post("/sign-in", given);
  credentials = given;
  otherTabs.postMessage(true);
  connect();
}

async function signInAgain() {
  if (!(session.has_lapsed && session.isConnected && credentials)) return;
  try {
    await signIn(credentials);
  } catch (error) {
    if (error.cause === 403) credentials = null;
    else setTimeout(signInAgain, RETRY);
  }
}

async function signOut() {
  credentials = null;
  await post("/sign-out", {});
  otherTabs.postMessage(false);
  connect();
}

async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.text()).trim(), { cause: response.status });
}

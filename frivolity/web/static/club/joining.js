// The pages at which a guest joins, and at which a member sets a new password from a link.

import { seatWarning, submitAndGo } from "../account.js";
import { h } from "../dom.js";
import { notice } from "../parts.js";
import { session } from "../session.js";
import { banWords } from "./announcement.js";
import { page } from "./page.js";
import { me } from "./people.js";
import { actionForm, muted, passwordField, textField } from "./widgets.js";

/** @type {(title: string, ...children: unknown[]) => HTMLElement} */
const sheet = (title, ...children) =>
  h("section", { class: "card notice" }, h("h1", {}, title), children);

export const joinPage = page("Join", () => {
  const invitation = location.hash.slice(1);
  const cameFrom = history.state?.from;
  const origin = cameFrom === "/reset" ? "/" : cameFrom;
  if (session.is_banned) return notice("You cannot join", banWords());
  if (me() && !me().is_guest) return notice("You are signed in", `You play as ${me().name}.`);
  if (session.joining === "closed")
    return notice("Joining is closed", "This site takes no members.");
  if (session.joining === "invitation" && !invitation) {
    return notice("By invitation", "Ask whoever runs this site for a link to join with.");
  }
  return sheet(
    "Join",
    muted(
      "You keep your tables and your past games. You can sign in from any device, ",
      "play rated games and be challenged by name.",
    ),
    actionForm(
      "Join",
      (fields) =>
        submitAndGo(
          "/sign-up",
          { ...fields, invitation },
          `Welcome, ${fields.name.trim()}.`,
          origin,
        ),
      textField("Name", "name", { value: me()?.name, maxlength: 24, autocomplete: "username" }),
      passwordField("Password, of 8 characters or more", "password", "new"),
    ),
  );
});

export const resetPage = page("New password", () => {
  const token = location.hash.slice(1);
  /** @param {Fields} fields */
  const reset = ({ password }) =>
    submitAndGo(
      "/reset-password",
      { token, password },
      "Your password is set, and you are signed in.",
    );
  const warning = h("div", { hidden: true });
  seatWarning(
    (games) =>
      `${me().name} has ${games} in progress here. If the link is for someone else, that seat will be left.`,
  ).then((words) => words && warning.replaceWith(words));
  return sheet(
    "New password",
    muted("This signs you in here, and out on every other device."),
    warning,
    actionForm("Set the password", reset, passwordField("New password", "password", "new")),
  );
});

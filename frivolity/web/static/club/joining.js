// The pages at which a guest joins, and at which a member sets a new password from a link.

import { seatWarning, submitAndGo } from "../account.js";
import { h } from "../dom.js";
import { t, tn } from "../i18n.js";
import { notice } from "../parts.js";
import { session } from "../session.js";
import { banWords } from "./announcement.js";
import { page } from "./page.js";
import { me } from "./people.js";
import { actionForm, muted, passwordField, textField } from "./widgets.js";

/** @type {(title: string, ...children: unknown[]) => HTMLElement} */
const sheet = (title, ...children) =>
  h("section", { class: "card notice" }, h("h1", {}, title), children);

export const joinPage = page(t("Join"), () => {
  const invitation = location.hash.slice(1);
  const cameFrom = history.state?.from;
  const origin = cameFrom === "/reset" ? "/" : cameFrom;
  if (session.is_banned) return notice(t("You cannot join"), banWords());
  if (me() && !me().is_guest)
    return notice(t("You are signed in"), t("You play as {name}.", { name: me().name }));
  if (session.joining === "closed")
    return notice(t("Joining is closed"), t("This site takes no members."));
  if (session.joining === "invitation" && !invitation) {
    return notice(t("By invitation"), t("Ask whoever runs this site for a link to join with."));
  }
  return sheet(
    t("Join"),
    muted(
      t(
        "You keep your tables and your past games. You can sign in from any device, play rated games and be challenged by name.",
      ),
    ),
    actionForm(
      t("Join"),
      (fields) =>
        submitAndGo(
          "/sign-up",
          { ...fields, invitation },
          t("Welcome, {name}.", { name: fields.name.trim() }),
          origin,
        ),
      textField(t("Name"), "name", { value: me()?.name, maxlength: 24, autocomplete: "username" }),
      passwordField(t("Password, of 8 characters or more"), "password", "new"),
    ),
  );
});

export const resetPage = page(t("New password"), () => {
  const token = location.hash.slice(1);
  /** @param {Fields} fields */
  const reset = ({ password }) =>
    submitAndGo(
      "/reset-password",
      { token, password },
      t("Your password is set, and you are signed in."),
    );
  const warning = h("div", { hidden: true });
  seatWarning((games) =>
    tn(
      "{name} has {count} game in progress here. If the link is for someone else, that seat will be left.",
      "{name} has {count} games in progress here. If the link is for someone else, that seat will be left.",
      games,
      { name: me().name },
    ),
  ).then((words) => words && warning.replaceWith(words));
  return sheet(
    t("New password"),
    muted(t("This signs you in here, and out on every other device.")),
    warning,
    actionForm(t("Set the password"), reset, passwordField(t("New password"), "password", "new")),
  );
});

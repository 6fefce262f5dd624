// The pages at which a guest joins, and at which a member sets a new password from a link.

import { seatWarning, submit } from "../account.js";
import { h } from "../dom.js";
import { notice } from "../parts.js";
import { go, setTitle } from "../router.js";
import { toast } from "../toast.js";
import { drawForVisitor, joining } from "./page.js";
import { me } from "./people.js";
import { actionForm, muted, passwordField, textField } from "./widgets.js";

/** @import { Route } from "./page.js" */
/** @import { Fields } from "./widgets.js" */

/** @type {(title: string, ...children: unknown[]) => HTMLElement} */
const sheet = (title, ...children) =>
  h("section", { class: "card notice" }, h("h1", {}, title), children);

/** @param {HTMLElement} main @param {Route} route */
export function joinPage(main, { signal }) {
  const invitation = location.hash.slice(1);
  /** @param {Fields} fields */
  const join = async (fields) => {
    await submit("/sign-up", { ...fields, invitation });
    toast(`Welcome, ${fields.name.trim()}.`);
    go("/");
  };
  setTitle("Join");
  drawForVisitor(main, signal, () => {
    if (me() && !me().is_guest) return notice("You are signed in", `You play as ${me().name}.`);
    if (joining() === "closed") return notice("Joining is closed", "This site takes no members.");
    if (joining() === "invitation" && !invitation) {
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
        join,
        textField("Name", "name", { value: me()?.name, maxlength: 24, autocomplete: "username" }),
        passwordField("Password, of 8 characters or more", "password", "new"),
      ),
    );
  });
}

/** @param {HTMLElement} main @param {Route} route */
export function resetPage(main, { signal }) {
  const token = location.hash.slice(1);
  /** @param {Fields} fields */
  const reset = async ({ password }) => {
    await submit("/reset-password", { token, password });
    toast("Your password is set, and you are signed in.");
    go("/");
  };
  setTitle("New password");
  drawForVisitor(main, signal, () => {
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
}

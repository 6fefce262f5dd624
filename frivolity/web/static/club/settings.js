// A visitor's own settings: password, blocks, notices, and downloading or deleting their data.

import { seatWarning, submit } from "../account.js";
import { h } from "../dom.js";
import { button, card } from "../parts.js";
import { go, setTitle } from "../router.js";
import { ask, patiently } from "../session.js";
import { toast } from "../toast.js";
import { pagedList, rows } from "./loading.js";
import { noticeSettings } from "./notices.js";
import { drawForVisitor, signInNotice } from "./page.js";
import { blockButton, me, personLink } from "./people.js";
import { actionButton, actionForm, askFor, passwordField, warning } from "./widgets.js";

/** @import { Route } from "./page.js" */
/** @import { Person } from "./people.js" */

/** @param {HTMLElement} main @param {Route} route */
export function settingsPage(main, { signal }) {
  setTitle("Settings");
  drawForVisitor(main, signal, (signal) => {
    if (!me()) return signInNotice("Settings");
    const isMember = me().kind === "member";
    return [
      h("h1", {}, "Settings"),
      h(
        "div",
        { class: "columns" },
        h("div", { class: "stack" }, isMember && password(), blocks(signal)),
        h(
          "div",
          { class: "stack" },
          me().is_guest ? null : noticeSettings(signal),
          data(signal, isMember),
        ),
      ),
    ];
  });
}

function password() {
  const form = actionForm(
    "Change the password",
    async (fields) => {
      await submit("/change-password", fields);
      form.reset();
      toast("Your password is changed, and your other devices are signed out.");
    },
    passwordField("Present password", "old", "current"),
    passwordField("New password", "new", "new"),
  );
  return card("Password", form);
}

/** @param {AbortSignal} signal */
function blocks(signal) {
  /** @param {Person} person */
  const row = (person) => h("li", {}, h("div", {}, personLink(person)), blockButton(person));
  /** @type {(page: import("./loading.js").Page<Person>, pager: unknown) => unknown} */
  const draw = (page, pager) => [rows(page, row, "You block nobody."), pager];
  return card(
    "Blocked players",
    h("p", {}, "You do not see their chat, and are neither paired with them nor invited by them."),
    pagedList(signal, "blocks", () => ask("blocked"), draw).box,
  );
}

/** @param {AbortSignal} signal @param {boolean} isMember */
const data = (signal, isMember) =>
  card(
    "Your data",
    h("p", {}, "Your details, games and ratings, as one JSON file."),
    h(
      "div",
      { class: "row" },
      actionButton("Download", () => download(signal)),
      isMember && button("Delete my membership", askToDelete),
    ),
  );

/** @param {AbortSignal} signal */
async function download(signal) {
  const { account } = me();
  const all = { ...(await ask("my_data")), games: [] };
  all.tables = [];
  for (let after = 0; after !== null; ) {
    const page = await patiently(signal, "my_games", { after });
    if (!page.is_complete) all.tables_are_incomplete = true;
    all.tables.push(...page.items);
    after = page.next;
  }
  all.ratings = (await patiently(signal, "ratings", { account })).items;
  for (const each of all.ratings) {
    const ladder = { account, ruleset: each.ruleset, pace: each.pace };
    each.history = (await patiently(signal, "rating_history", ladder)).items;
  }
  for (let after = 0; after !== null; ) {
    const page = await patiently(signal, "games_of", { account, after });
    all.games.push(...(page?.items ?? []));
    after = page?.next ?? null;
  }
  const file = new Blob([JSON.stringify(all, null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: "my-data.json" }).click();
}

async function askToDelete() {
  askFor(
    "Delete your membership",
    "Delete it for good",
    async (fields) => {
      await submit("/delete-membership", fields);
      toast("Your membership is deleted.");
      go("/");
    },
    warning(
      "This cannot be undone. Your name and your place on the ladders go. ",
      "Your opponents keep their games, against “Deleted member”.",
    ),
    await seatWarning((games) => `You will lose your seat in ${games} in progress.`),
    passwordField("Your password", "password", "current"),
  );
}

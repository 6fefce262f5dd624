// A visitor's own settings: password, blocks, notices, and downloading or deleting their data.

import { goHomeAfter, seatWarning, submit } from "../account.js";
import { h } from "../dom.js";
import { button, card } from "../parts.js";
import { ask, patiently } from "../session.js";
import { toast } from "../toast.js";
import { columnsOf, entry, rowOf, stackOf } from "./layout.js";
import { listOf, pagedList } from "./loading.js";
import { noticeSettings } from "./notices.js";
import { page, signInNotice } from "./page.js";
import { blockButton, me, personLink } from "./people.js";
import { actionButton, actionForm, askFor, passwordField, warning } from "./widgets.js";

export const settingsPage = page("Settings", (signal) => {
  if (!me()) return signInNotice("Settings");
  const isMember = me().kind === "member";
  const left = stackOf(isMember && password(), blocks(signal));
  const right = stackOf(!me().is_guest && noticeSettings(signal), data(signal, isMember));
  return [h("h1", {}, "Settings"), columnsOf(left, right)];
});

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
  const row = (person) => entry(personLink(person), blockButton(person));
  return card(
    "Blocked players",
    h("p", {}, "You do not see their chat, and are neither paired with them nor invited by them."),
    pagedList(signal, "blocks", () => ask("blocked"), listOf(row, "You block nobody.")).box,
  );
}

/** @param {AbortSignal} signal @param {boolean} isMember */
const data = (signal, isMember) =>
  card(
    "Your data",
    h("p", {}, "Your details, games and ratings, as one JSON file."),
    rowOf(
      actionButton("Download", () => download(signal)),
      isMember && button("Delete my membership", askToDelete),
    ),
  );

/** @param {AbortSignal} signal */
async function download(signal) {
  const { account } = me();
  const all = await ask("my_data");
  const lists = { tables: "my_games", games: "games_of", ratings: "ratings" };
  for (const [key, operation] of Object.entries(lists)) {
    all[key] = [];
    for (let after = 0; after !== null; ) {
      const found = await patiently(signal, operation, {
        after,
        ...(key !== "tables" && { account }),
      });
      if (found && !found.is_complete) all[`${key}_are_incomplete`] = true;
      all[key].push(...(found?.items ?? []));
      after = found?.next ?? null;
    }
  }
  for (const each of all.ratings) {
    const ladder = { account, ruleset: each.ruleset, pace: each.pace };
    each.history = (await patiently(signal, "rating_history", ladder)).items;
  }
  const file = new Blob([JSON.stringify(all, null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: "my-data.json" }).click();
}

async function askToDelete() {
  askFor(
    "Delete your membership",
    "Delete it for good",
    (fields) => goHomeAfter("/delete-membership", fields, "Your membership is deleted."),
    warning(
      "This cannot be undone. Your name and your place on the ladders go. ",
      "Your opponents keep their games, against “Deleted member”.",
    ),
    await seatWarning((games) => `You will lose your seat in ${games} in progress.`),
    passwordField("Your password", "password", "current"),
  );
}

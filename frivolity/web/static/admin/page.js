// /admin: moderation for moderators, and the services too for an account under `admins`.

import { headingOf } from "../club/layout.js";
import { page, signInNotice } from "../club/page.js";
import { me } from "../club/people.js";
import { askFor, muted, showLink, textField } from "../club/widgets.js";
import { h } from "../dom.js";
import { button } from "../parts.js";
import { ask } from "../session.js";
import { moderation } from "./moderation.js";
import { services } from "./services.js";

export const adminPage = page("Admin", (signal) => {
  if (!me()?.is_moderator) {
    return signInNotice("For moderators", "Sign in as a moderator, or as one of the admins.");
  }
  return [
    headingOf(
      h("h1", {}, "Admin"),
      button("Announce to everyone", askToAnnounce),
      button("Invite members", askToInvite),
    ),
    moderation(signal),
    Object.keys(me().administers).length > 0 && services(signal),
  ];
});

function askToAnnounce() {
  askFor(
    "Announce to everyone",
    "Announce",
    ({ words }) => ask("announce", { words }),
    textField("Message", "words", { required: false, maxlength: 500, autofocus: true }),
    muted("It shows across the top of every page. An empty message takes the last one down."),
  );
}

function askToInvite() {
  const number = { type: "number", min: 1 };
  askFor(
    "Invite members",
    "Make a link",
    async ({ uses, days }) => {
      const link = await ask("invitation_link", { uses: Number(uses), days: Number(days) });
      showLink("Invitation", link, "Whoever has this link can join. It is shown only now.");
    },
    textField("For how many people", "uses", { ...number, value: 1, max: 1000 }),
    textField("For how many days", "days", { ...number, value: 14, max: 3650 }),
  );
}

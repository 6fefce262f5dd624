// What each role does, and its emblem: a filled path on a square of 24 units.

import { svg } from "/static/dom.js";

const PERSON = "M12 3a4.3 4.3 0 1 0 .01 0zM4 21c0-11 16-11 16 0z";

export const ROLES = {
  villager: {
    emblem: "M12 3l10 9h-3v9h-5v-6h-4v6H5v-9H2z",
    duty: "You sleep at night. By day, find the werewolves and vote to hang them.",
  },
  werewolf: {
    evil: true,
    emblem:
      "M4 1l5.5 5h5L20 1l1 9 2 4-6 4-3 5h-4l-3-5-6-4 2-4zM6 10.5l1.5 2.5 3 .5z" +
      "M18 10.5l-4.5 3 3-.5zM10 18l2 2.5 2-2.5z",
    duty: "Each night the werewolves agree on a victim. You win when you are as many as the good.",
    task: "Choose a victim",
  },
  seer: {
    emblem:
      "M1 12c6-10 16-10 22 0-6 10-16 10-22 0zM12 7.5a4.5 4.5 0 1 0 .01 0zM12 10a2 2 0 1 0 .01 0z",
    duty: "Each night you learn one player's role.",
    task: "Choose whose role to see",
  },
  warlock: {
    evil: true,
    emblem: "M6 16l5-13 7-1-3 4 3 10zM1 20l4-2.5h14l4 2.5c-6 2.5-16 2.5-22 0z",
    duty: "Each night you learn a role. You win with the werewolves, who do not know you.",
    task: "Choose whose role to see",
  },
  fool: {
    emblem:
      "M5 18c1-5 0-7-3-6 1-5 6-4 7 0 0-4 1-7 3-9 2 2 3 5 3 9 1-4 6-5 7 0-3-1-4 1-3 6z" +
      "M5 19h14v3H5zM2 13a1.5 1.5 0 1 0 .01 0zM22 13a1.5 1.5 0 1 0 .01 0z",
    duty: "You took yourself for a seer, but your visions were random.",
  },
  wolfsbane: {
    emblem:
      "M12 2l9 3c0 8-2 14-9 17-7-3-9-9-9-17zM12 6l-1.5 4-4 1.5 4 1.5 1.5 4 1.5-4 4-1.5-4-1.5z",
    duty: "The werewolves cannot kill you.",
  },
  herbalist: {
    emblem: "M21 3c1 12-4 18-13 16l-3 3-2-1 3-4C3 8 10 3 21 3zM8 17l9-10-7 10z",
    duty: "Each night the herbalists agree on someone to shield from the werewolves.",
    task: "Choose whom to shield",
  },
  slayer: {
    emblem: "M22 2l-1 5-9 9 2 2-1.5 1.5-3-3L5 21l-2-2 4.5-4.5-3-3L6 10l2 2 9-9z",
    duty: "Each night the slayers agree on a victim. You are on the village's side, so aim well.",
    task: "Choose whom to slay",
  },
  priest: {
    emblem: "M11 2h2v2c7 1 4 10 8 13v1H3v-1c4-3 1-12 8-13zM9 19h6c0 4-6 4-6 0z",
    duty: "Each night the priests agree on someone who cannot be hanged the next day.",
    task: "Choose who gets sanctuary",
  },
  granger: {
    emblem: "M5 2h2v7h4V2h2v7h4V2h2v8l-2 2h-4v10h-2V12H7l-2-2z",
    duty: "You know the other grangers, so you know whom to trust.",
  },
};

/** The emblem of a role, or a stranger if it is not known. */
export function drawEmblem(role) {
  const side = ROLES[role]?.evil ? "evil" : "good";
  return svg(
    "svg",
    { class: `emblem ${role ? side : ""}`, viewBox: "-5 -5 34 34", "aria-hidden": "true" },
    svg("path", { d: ROLES[role]?.emblem ?? PERSON }),
  );
}

// What each role is called, what it does, and its emblem.

import { wordsOf } from "/static/i18n.js";
import { drawShape } from "/static/tabletop.js";

const { t, tn } = await wordsOf(import.meta.url);

/** @param {string} role */
export const isEvil = (role) => role === "werewolf" || role === "warlock";

/** Such as "a seer" or "2 seers". @type {(role: string, count?: number) => string | undefined} */
export const roleName = (role, count = 1) =>
  ({
    villager: tn("a villager", "{count} villagers", count),
    werewolf: tn("a werewolf", "{count} werewolves", count),
    seer: tn("a seer", "{count} seers", count),
    warlock: tn("a warlock", "{count} warlocks", count),
    fool: tn("a fool", "{count} fools", count),
    wolfsbane: tn("a wolfsbane", "{count} wolfsbanes", count),
    herbalist: tn("a herbalist", "{count} herbalists", count),
    slayer: tn("a slayer", "{count} slayers", count),
    priest: tn("a priest", "{count} priests", count),
    granger: tn("a granger", "{count} grangers", count),
  })[role];

/** @type {Record<string, string>} */
export const DUTIES = {
  villager: t("You sleep at night. By day, find the werewolves and vote to hang them."),
  werewolf: t("Each night the werewolves agree on a victim. You win once you equal the good."),
  seer: t("Each night you learn one player's role."),
  warlock: t("Each night you learn a role. You win with the werewolves, who do not know you."),
  fool: t("You took yourself for a seer, but your visions were random."),
  wolfsbane: t("The werewolves cannot kill you."),
  herbalist: t("Each night the herbalists agree on someone to shield from the werewolves."),
  slayer: t("Each night the slayers agree on a victim. You side with the village, so aim well."),
  priest: t("Each night the priests agree on someone who cannot be hanged the next day."),
  granger: t("You know the other grangers, so you know whom to trust."),
};

/** @type {Record<string, string>} */
export const TASKS = {
  werewolf: t("Choose a victim, or pass."),
  seer: t("Choose whose role to see, or pass."),
  warlock: t("Choose whose role to see, or pass."),
  herbalist: t("Choose whom to shield, or pass."),
  slayer: t("Choose whom to slay, or pass."),
  priest: t("Choose who gets sanctuary, or pass."),
};

/** Each is a filled path on a square of 24 units. @type {Record<string, string>} */
const EMBLEMS = {
  stranger: "M12 3a4.3 4.3 0 1 0 .01 0zM4 21c0-11 16-11 16 0z",
  villager: "M12 3l10 9h-3v9h-5v-6h-4v6H5v-9H2z",
  werewolf:
    "M4 1l5.5 5h5L20 1l1 9 2 4-6 4-3 5h-4l-3-5-6-4 2-4zM6 10.5l1.5 2.5 3 .5zM18 10.5l-4.5 3 3-.5zM10 18l2 2.5 2-2.5z",
  seer: "M1 12c6-10 16-10 22 0-6 10-16 10-22 0zM12 7.5a4.5 4.5 0 1 0 .01 0zM12 10a2 2 0 1 0 .01 0z",
  warlock: "M6 16l5-13 7-1-3 4 3 10zM1 20l4-2.5h14l4 2.5c-6 2.5-16 2.5-22 0z",
  fool: "M5 18c1-5 0-7-3-6 1-5 6-4 7 0 0-4 1-7 3-9 2 2 3 5 3 9 1-4 6-5 7 0-3-1-4 1-3 6zM5 19h14v3H5zM2 13a1.5 1.5 0 1 0 .01 0zM22 13a1.5 1.5 0 1 0 .01 0z",
  wolfsbane:
    "M12 2l9 3c0 8-2 14-9 17-7-3-9-9-9-17zM12 6l-1.5 4-4 1.5 4 1.5 1.5 4 1.5-4 4-1.5-4-1.5z",
  herbalist: "M21 3c1 12-4 18-13 16l-3 3-2-1 3-4C3 8 10 3 21 3zM8 17l9-10-7 10z",
  slayer: "M22 2l-1 5-9 9 2 2-1.5 1.5-3-3L5 21l-2-2 4.5-4.5-3-3L6 10l2 2 9-9z",
  priest: "M11 2h2v2c7 1 4 10 8 13v1H3v-1c4-3 1-12 8-13zM9 19h6c0 4-6 4-6 0z",
  granger: "M5 2h2v7h4V2h2v7h4V2h2v8l-2 2h-4v10h-2V12H7l-2-2z",
};

export const drawEmblem = (role = "stranger") =>
  drawShape(`emblem ${isEvil(role) ? "evil" : role}`, "-5 -5 34 34", EMBLEMS[role]);

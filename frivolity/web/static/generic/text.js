// Values and moves in words.

import { t } from "../i18n.js";
import { label } from "../sentences.js";

/** @import { Call } from "../types.js" */

/** @param {any} value @param {Record<string, string>} names Of the seats @returns {string} */
export function spell(value, names = {}) {
  if (Array.isArray(value)) return `(${value.map((each) => spell(each, names)).join(" ")})`;
  if (typeof value === "object") return JSON.stringify(value);
  if (typeof value === "boolean") return value ? t("yes") : t("no");
  const name = typeof value === "string" && Object.hasOwn(names, value) && names[value];
  return name && name !== label(value) ? `${value} (${name})` : String(value);
}

/** @param {Call} move */
export const moveText = ([name, ...args]) =>
  `${label(name)} ${args.map((arg) => spell(arg)).join(", ")}`.trim();

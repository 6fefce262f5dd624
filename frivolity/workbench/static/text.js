// Calls, values and steps, as a programmer reads them.

/**
 * @import { Call } from "/static/types.js"
 * @import { Step } from "./server.js"
 */

const WIDTH = 30;

/** @param {Call} call */
export const asCode = ([name, ...args]) => `${name}(${args.map(inOneLine).join(", ")})`;

/** Only what is too wide for a line is broken up.
 * @param {any} value @returns {string} */
export function asJson(value, indent = "") {
  const line = inOneLine(value);
  const isList = Array.isArray(value);
  const isFlat = isList && value.every((each) => typeof each !== "object");
  if (typeof value !== "object" || isFlat || indent.length + line.length <= WIDTH) return line;
  const inner = `${indent}  `;
  const members = Object.entries(value).map(
    ([key, each]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${asJson(each, inner)}`,
  );
  return `${line[0]}\n${members.join(",\n")}\n${indent}${line.at(-1)}`;
}

/** @param {Step} step */
export function stepText({ seat, move, wait, resign }) {
  if (move) return `${seat}: ${asCode(move)}`;
  if (resign) return `${seat} resigns`;
  return wait === undefined ? "suspended and resumed" : `${wait} s pass`;
}

/** @param {unknown} value */
const inOneLine = (value) =>
  JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");

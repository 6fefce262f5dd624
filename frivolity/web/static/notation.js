// Saving a finished game. The referee knows neither the players' names nor the date.

import { h } from "./dom.js";

/** @import { Table } from "./types.js" */
/** @typedef {(text: string, names: Record<string, string>, day?: string) => string} Filler */

/** @type {Filler} */
function fillTags(text, names, day) {
  /** @type {Record<string, string | undefined>} */
  const tags = {
    Site: location.host,
    Date: day?.replaceAll("-", "."),
    White: names.white,
    Black: names.black,
  };
  return text.replace(/^\[(\w+) .*$/gm, (line, tag) =>
    tags[tag] ? `[${tag} "${tags[tag].replace(/["\\]/g, "\\$&")}"]` : line,
  );
}

/** @type {Filler} */
function fillRoot(text, names, day) {
  const facts = Object.entries({ PB: names.black, PW: names.white, DT: day, PC: location.host });
  const added = facts.map(
    ([name, value]) => value && `${name}[${value.replace(/[\]\\]/g, "\\$&")}]`,
  );
  return text.replace("]", () => `]${added.join("")}`);
}

/** By the key under which a view holds the game. @type {Record<string, [string, Filler]>} */
export const NOTATIONS = {
  pgn: ["application/x-chess-pgn", fillTags],
  pdn: ["application/octet-stream", fillTags],
  sgf: ["application/x-go-sgf", fillRoot],
};

/** @param {Table<any, any>} table @param {string} kind @param {string} text */
export function download({ names, seats, record }, kind, text) {
  const [type, fill] = NOTATIONS[kind];
  const day = record?.start_time?.slice(0, 10);
  const href = URL.createObjectURL(new Blob([fill(text, names, day), "\n"], { type }));
  const title = [day, seats.map((seat) => names[seat]).join(" v ")].filter(Boolean).join(" ");
  h("a", { href, download: `${title}.${kind}` }).click();
  URL.revokeObjectURL(href);
}

// Saving a finished game. The referee knows neither the players' names nor the date.

import { h } from "/static/dom.js";

/** @param {string} pgn @param {Record<string, string>} names @param {string} [started] In UTC */
export function downloadPgn(pgn, names, started) {
  const day = started?.slice(0, 10);
  /** @type {Record<string, string | undefined>} */
  const tags = {
    Site: location.host,
    Date: day?.replaceAll("-", "."),
    White: names.white,
    Black: names.black,
  };
  const text = pgn.replace(/^\[(\w+) .*$/gm, (line, tag) =>
    tags[tag] ? `[${tag} "${tags[tag].replace(/["\\]/g, "\\$&")}"]` : line,
  );
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/x-chess-pgn" }));
  const title = [day, `${names.white} v ${names.black}`].filter(Boolean).join(" ");
  h("a", { href, download: `${title}.pgn` }).click();
  URL.revokeObjectURL(href);
}

// Asking which finished games to download, and in what form.

import { h } from "../dom.js";
import { field } from "../parts.js";
import { ask } from "../session.js";
import { actionButton, askFor, textField } from "./widgets.js";

const FORMATS = [
  ["csv", "CSV, for a spreadsheet"],
  ["jsonl", "JSON Lines, with the moves"],
  ["pgn", "PGN, for chess"],
];

/** @param {{game?: string, player?: string}} shown What the page lists: a parlor, or an account. */
export const downloadButton = (shown) =>
  actionButton("Download games", () => askToDownload(shown), {
    class: "quiet",
    "data-key": "download games",
  });

/** @param {{game?: string, player?: string}} shown */
async function askToDownload({ game = "", player = "" }) {
  /** @type {{parlor: string, name: string}[]} */
  const offered = (await ask("games", {})).items;
  const games = [["", "All games"], ...offered.map((each) => [each.parlor, each.name])];
  const day = { type: "date", required: false };
  askFor(
    "Download games",
    "Download",
    async (fields) => {
      const query = new URLSearchParams({ game, player, ...fields });
      h("a", { href: `/export?${query}`, download: "" }).click();
    },
    choice("Format", "format", FORMATS),
    !game && choice("Game", "game", games),
    textField("First day", "since", day),
    textField("Last day", "until", day),
  );
}

/** @type {(label: string, name: string, options: string[][]) => HTMLElement} */
function choice(label, name, options) {
  const listed = options.map(([value, words]) => h("option", { value }, words));
  return field(label, h("select", { name }, listed));
}

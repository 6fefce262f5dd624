// Asking which finished games to download, and in what form.

import { h } from "../dom.js";
import { inMenuOrder } from "../finder/search.js";
import { gameText, t } from "../i18n.js";
import { field } from "../parts.js";
import { ask } from "../session.js";
import { actionButton, askFor, textField } from "./widgets.js";

const FORMATS = [
  ["csv", t("CSV, for a spreadsheet")],
  ["jsonl", t("JSON Lines, with the moves")],
  ["pgn", t("PGN, for chess")],
  ["pdn", t("PDN, for checkers")],
  ["sgf", t("SGF, for Go")],
];

/** @param {{game?: string, player?: string}} shown What the page lists: a parlor, or an account. */
export const downloadButton = (shown) =>
  actionButton(t("Download games"), () => askToDownload(shown), {
    class: "quiet",
    "data-key": "download games",
  });

/** @param {{game?: string, player?: string}} shown */
async function askToDownload({ game = "", player = "" }) {
  /** @type {{parlor: string, name: string}[]} */
  const offered = inMenuOrder((await ask("games", {})).items);
  const games = [
    ["", t("All games")],
    ...offered.map((each) => [each.parlor, gameText(each.name)]),
  ];
  const day = { type: "date", required: false };
  askFor(
    t("Download games"),
    t("Download"),
    async (fields) => {
      const query = new URLSearchParams({ game, player, ...fields });
      h("a", { href: `/export?${query}`, download: "" }).click();
    },
    choice(t("Format"), "format", FORMATS),
    !game && choice(t("Game"), "game", games),
    textField(t("First day"), "since", day),
    textField(t("Last day"), "until", day),
  );
}

/** @type {(label: string, name: string, options: string[][]) => HTMLElement} */
function choice(label, name, options) {
  const listed = options.map(([value, words]) => h("option", { value }, words));
  return field(label, h("select", { name }, listed));
}

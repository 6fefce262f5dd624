// Downloading the list of members, and the sheet of their links.

import { actionButton } from "../club/widgets.js";
import { h } from "../dom.js";
import { t, tn } from "../i18n.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";

export const exportButton = () =>
  actionButton(t("Export as CSV"), async () =>
    save(await allParts("export_members", {}), "members.csv", "text/csv"),
  );

/** @param {string} [importId] Only for those whom it added */
export const sheetButton = (importId = "") =>
  actionButton(t("Links to print"), async () => {
    const parts = await allParts("link_sheet", { import_id: importId });
    const count = parts.reduce((sum, { slips = 0 }) => sum + slips, 0);
    if (!count) return toast(t("Every member has a password already."));
    save(parts, "links.html", "text/html");
    return toast(
      tn(
        "The sheet has {count} link. Open it, print it, and then delete it.",
        "The sheet has {count} links. Open it, print it, and then delete it.",
        count,
      ),
    );
  });

/** @typedef {{text: string, slips?: number, next: string | number | null}} Part */

/** @param {string} operation @param {object} request @returns {Promise<Part[]>} */
async function allParts(operation, request) {
  const parts = [await ask(operation, request)];
  while (parts.at(-1).next) {
    parts.push(await ask(operation, { ...request, after: parts.at(-1).next }));
  }
  return parts;
}

/** @param {Part[]} parts @param {string} name @param {string} type */
function save(parts, name, type) {
  const texts = parts.map(({ text }) => text);
  const href = URL.createObjectURL(new Blob(texts, { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// /admin/import: choosing a list of members, seeing what it would do, and adding them.

import { entry, headingOf, rowOf } from "../club/layout.js";
import { actionButton, muted, warning } from "../club/widgets.js";
import { h } from "../dom.js";
import { t, tn } from "../i18n.js";
import { field } from "../parts.js";
import { ask } from "../session.js";
import { swap } from "../swap.js";
import { sheetButton } from "./member-files.js";

/** In Base64, this fits the smallest message that a site may allow. */
const PART_BYTES = 2700;

/**
 * @typedef {{new: {name: string, email: string}[], existing: string[],
 *   bad: {line: number, name: string, why: string}[],
 *   new_count: number, mailed_count: number, existing_count: number, bad_count: number}} Preview
 */

/** @param {AbortSignal} signal */
export function importPage(signal) {
  const outcome = h("div", { class: "stack", role: "status" });
  let id = "";
  const cancel = () => id && ask("cancel_import", { id }).catch(console.warn);
  signal.addEventListener("abort", cancel);

  /** @param {File} file */
  const check = async (file) => {
    const progress = h("progress", { max: file.size, "aria-label": t("Reading the list") });
    swap(outcome, muted(t("Reading the list. A long one may take a minute.")), progress);
    const bytes = new Uint8Array(await file.arrayBuffer());
    id = "";
    for (let sent = 0; !id || sent < bytes.length; sent += PART_BYTES) {
      const content = btoa(String.fromCharCode(...bytes.subarray(sent, sent + PART_BYTES)));
      id = await ask("upload_members", { id, content });
      progress.value = sent;
    }
    progress.removeAttribute("value");
    /** @type {Preview} */
    const found = await ask("check_import", { id });
    const finish = async () => {
      await ask("finish_import", { id });
      swap(outcome, added(id, found));
    };
    const shown = found.bad_count ? refusal(found) : preview(found, finish);
    swap(outcome, h("h2", {}, h("bdi", {}, file.name)), shown);
  };
  const onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    input.disabled = true;
    await check(file).catch((error) => swap(outcome, warning(error.message)));
    [input.disabled, input.value] = [false, ""]; // So that the same file can be chosen again.
  };
  const input = h("input", { type: "file", accept: ".csv,.tsv,.txt", onchange });
  const help = t(
    'Save the list from your spreadsheet as "CSV UTF-8". It needs a column "Name", and may have one for "Email". You see what would happen before anyone is added.',
  );
  return [
    headingOf(
      h("h1", {}, t("Import a list")),
      h("a", { class: "button", href: "/admin/members" }, t("Members")),
    ),
    h("section", { class: "card import" }, muted(help), field(t("CSV file"), input), outcome),
  ];
}

/** @param {Preview} found */
function refusal({ bad, bad_count: count }) {
  const words = tn(
    "Nobody can be added until {count} row is corrected.",
    "Nobody can be added until {count} rows are corrected.",
    count,
  );
  const listed = bad.map(({ line, name, why }) =>
    entry([t("Line {line}: {name}", { line, name: h("bdi", {}, name) }), muted(why)]),
  );
  return [warning(words), listing(listed, count)];
}

/** @param {Preview} found @param {() => Promise<void>} finish */
function preview(found, finish) {
  const { new_count: count, mailed_count: mailed, existing_count: existing } = found;
  const listed = found.new.map(({ name, email }) =>
    entry(h("bdi", {}, name), email && muted(email)),
  );
  const known = found.existing.map((name) => entry(h("bdi", {}, name)));
  const summary = tn(
    "{count} name is a member's already, and is left as it is.",
    "{count} names are members' already, and are left as they are.",
    existing,
  );
  const mail = tn(
    "{count} new member will get a link by mail.",
    "{count} new members will get a link by mail.",
    mailed,
  );
  const verb = tn("Add {count} member", "Add {count} members", count);
  return [
    existing > 0 && h("details", {}, h("summary", {}, summary), listing(known, existing)),
    count > 0 && h("p", {}, mailed ? mail : t("No mail will be sent. You can print their links.")),
    count > 0
      ? [rowOf(actionButton(verb, finish, { class: "primary" })), listing(listed, count)]
      : h("p", {}, t("Nobody on this list is new.")),
  ];
}

/** @param {string} id @param {Preview} found */
const added = (id, { new_count: count }) => [
  h("h2", {}, tn("{count} member was added.", "{count} members were added.", count)),
  muted(t("Each needs a link to choose a password. You can enter them in a tournament already.")),
  rowOf(sheetButton(id)),
];

/** @param {HTMLElement[]} listed @param {number} total */
const listing = (listed, total) => [
  h("ul", { class: "rows" }, listed),
  total > listed.length &&
    muted(tn("And {count} more.", "And {count} more.", total - listed.length)),
];

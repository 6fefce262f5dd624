// Saving a position as a test, and running the checker.

import { h } from "/static/dom.js";
import { button, dialog, field, form } from "/static/parts.js";
import { swap } from "/static/swap.js";
import { toast } from "/static/toast.js";
import { drawFinding } from "./problems.js";
import { ask } from "./server.js";

/**
 * @import { Model } from "./model.js"
 * @import { Finding, Report } from "./server.js"
 */

/** @param {Model} model */
export function openSave(model) {
  const line = model.shown;
  const complaint = h("p", { class: "problem", role: "alert" });
  const save = (/** @type {{name: string}} */ { name }) =>
    ask("save", { ...line, name }).then(
      ({ path }) => {
        box.close();
        toast(`Saved ${path}`);
      },
      (error) => complaint.replaceChildren(error.message),
    );
  const box = dialog(
    "Save as test",
    form(
      { class: "stack" },
      save,
      h(
        "p",
        { class: "muted" },
        "It plays to this step, and checks what each seat sees and may do.",
      ),
      field("Name", h("input", { name: "name", required: true, autofocus: true })),
      complaint,
      h("button", { class: "primary" }, "Save"),
    ),
  );
}

/** With a seed, that game alone is checked, and its finding opens at once.
 * @param {Model} model @param {number} [seed] */
export async function openCheck(model, seed) {
  const body = h("div", { class: "stack", role: "status" }, "Playing random games…", h("progress"));
  const box = dialog("Check", body);
  box.classList.add("report");
  const open = (/** @type {Finding} */ finding) => {
    box.close();
    model.open(structuredClone(finding.line), finding);
  };
  const draw = (/** @type {Finding} */ finding) => {
    const action = button("Open this position", () => open(finding));
    return h("div", { class: "trouble warn" }, drawFinding(finding), action);
  };
  try {
    /** @type {Report} */
    const { summary, notes, findings } = await ask("check", { seed });
    if (seed !== undefined && findings.length) return open(findings[findings.length - 1]);
    const words = [summary, ...notes].map((text) => h("p", {}, text));
    swap(body, words, findings.map(draw));
  } catch (error) {
    swap(body, h("p", { class: "problem" }, /** @type {Error} */ (error).message));
  }
}

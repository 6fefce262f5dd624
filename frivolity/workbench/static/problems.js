// What is wrong, above the boards: errors with their lines, and the finding that is open.

import { h } from "/static/dom.js";
import { button } from "/static/parts.js";
import { stepText } from "./text.js";

/**
 * @import { Model } from "./model.js"
 * @import { Finding, Problem } from "./server.js"
 */

/** @param {Model} model @param {Problem | undefined} viewProblem */
export function drawProblems(model, viewProblem) {
  const { answer, finding, botProblem } = model;
  const lost = "The workbench has stopped. Start it again, and this game goes on.";
  return [
    model.isOffline && h("p", { class: "trouble warn" }, lost),
    finding && h("div", { class: "trouble warn" }, drawFinding(finding)),
    answer?.problem && drawRulesProblem(model, answer.problem),
    botProblem && drawProblem("A bot failed", botProblem),
    viewProblem && drawProblem("The view failed", viewProblem),
  ];
}

/** @param {Finding} finding */
export const drawFinding = ({ kind, text, advice }) => [
  h("h2", {}, `The checker found: ${kind}`),
  h("pre", {}, text),
  h("p", { class: "muted" }, advice),
];

/** @param {Model} model @param {Problem} problem */
function drawRulesProblem(model, problem) {
  const { reached } = model.answer ?? {};
  const shown = problem.refusal ? { text: problem.refusal } : problem;
  if (reached === undefined) {
    const reset = () => model.restart({ seats: [], options: {} });
    const isChosen = problem.refusal || !problem.file;
    return drawProblem(
      "The game cannot start",
      shown,
      isChosen && button("Reset the setup", reset),
    );
  }
  if (reached === model.at) return drawProblem("The position cannot be shown", shown);
  const step = `Step ${reached + 1}, ${stepText(model.line.steps[reached])},`;
  return drawProblem(`${step} ${problem.refusal ? "is refused" : "failed"}`, shown);
}

/** @param {string} title @param {Problem} problem @param {unknown} [action] */
function drawProblem(title, { text, file, line, source, trace }, action) {
  const code = source?.map(([number, words]) =>
    h(number === line ? "mark" : "span", {}, `${String(number).padStart(4)}  ${words}\n`),
  );
  return h(
    "div",
    { class: "trouble" },
    h("h2", {}, title),
    h("p", { class: "cause" }, text),
    file ? h("p", { class: "muted" }, `${file}, line ${line}`) : null,
    code && h("pre", { class: "source" }, code),
    trace && h("details", {}, h("summary", {}, "Traceback"), h("pre", {}, trace)),
    action,
  );
}

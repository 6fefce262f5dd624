// The workbench's page.

import { Panel } from "/static/parts.js";
import { swap } from "/static/swap.js";
import { openCheck } from "./dialogs.js";
import { Model } from "./model.js";
import { drawProblems } from "./problems.js";
import { Sidebar } from "./sidebar.js";
import { Toolbar } from "./toolbar.js";
import { ViewerCard } from "./viewer.js";

/** @import { Problem } from "./server.js" */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

const model = new Model(draw);
const toolbar = new Toolbar(byId("toolbar"), model);
const sidebar = new Sidebar(byId("sidebar"), model);
const problems = new Panel({});
/** @type {ViewerCard[]} */
let cards = [];
let cardsAreFor = "";
/** An error in the game's JavaScript. @type {Problem | undefined} */
let viewProblem;
/** One from importing the view lasts until the page is reloaded. */
let isLasting = false;

async function draw() {
  if (!model.answer) return;
  const { game, position } = model.answer;
  document.title = `${game.name} · Workbench`;
  if (!isLasting) viewProblem = undefined;
  const facts = JSON.stringify([game, model.line.setup]);
  if (position && facts !== cardsAreFor) {
    cardsAreFor = facts;
    cards = await Promise.all(position.viewers.map(() => ViewerCard.of(model, game)));
    isLasting = Boolean(viewProblem);
    swap(
      byId("viewers"),
      cards.map((card) => card.box),
    );
  }
  byId("viewers").inert = !position;
  for (const [index, viewer] of position?.viewers.entries() ?? []) {
    if (position) cards[index].show(viewer, position);
  }
  toolbar.show();
  sidebar.show();
  showProblems();
}

function showProblems() {
  const { answer, at, botProblem, finding, isOffline } = model;
  const facts = [answer?.problem, answer?.reached, at, botProblem, finding, isOffline, viewProblem];
  problems.show(facts, () => drawProblems(model, viewProblem));
}

addEventListener("error", ({ message, error, filename, lineno }) => {
  const file = decodeURIComponent(filename.replace(location.origin, ""));
  const text = message.replace(/^Uncaught /, "");
  viewProblem ??= { text, file, line: lineno, trace: error?.stack };
  showProblems();
});

addEventListener("keydown", ({ key, target, altKey, defaultPrevented }) => {
  const isTaken = /** @type {Element} */ (target).closest("input, select, textarea, dialog");
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (change && !(isTaken || altKey || defaultPrevented)) model.goTo(() => model.at + change);
});

byId("problems").append(problems.box);
await model.start();
const seed = new URLSearchParams(location.search).get("finding");
if (seed) {
  history.replaceState(null, "", "/");
  openCheck(model, Number(seed));
}

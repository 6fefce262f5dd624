// A turn in the making: its steps stay in this tab, and can be undone, until it is confirmed.

import { offered, remember } from "/static/tabletop.js";
import { noteMove } from "/static/tap-guard.js";
import { after, legalSteps, routes } from "./steps.js";

/** @import { Table } from "/static/types.js" */
/** @import { Entry, Moved } from "./words.js" */

/** @type {(one: Moved, other?: Moved) => boolean} */
const isSame = (one, other) => one.start === other?.start && one.end === other.end;

export class Turn {
  /** @param {Table} table */
  constructor(table) {
    const { view, ui } = table;
    this.table = table;
    this.story = /** @type {Entry[]} */ (view.story);
    this.near = table.seat ?? "white";
    this.far = this.near === "white" ? "black" : "white";
    this.isMine = offered(table, "move_checker").length > 0;

    // The referee takes a step at a time, so the draft's first steps may be in the view already.
    const made = this.story.at(-1)?.steps ?? [];
    const { draft } = ui;
    const agrees = made.every((step, index) => isSame(step, draft?.steps[index]));
    const isCurrent = draft?.roll === view.rolls && agrees;
    this.draft = isCurrent ? draft : { roll: view.rolls, steps: [...made], isSent: false };
    ui.draft = this.draft;
    this.unsent = this.isMine ? this.draft.steps.slice(made.length) : [];

    const { [this.near]: mine, [this.far]: theirs } = view.position;
    let play = { mine, theirs, dice: view.dice };
    for (const drafted of this.unsent) {
      const step = legalSteps(play).find((each) => isSame(each, drafted));
      if (step) play = after(play, step);
    }
    /** @type {Record<string, number[]>} */
    this.position = { [this.near]: play.mine, [this.far]: play.theirs };
    this.dice = play.dice;
    this.steps = this.isMine ? legalSteps(play) : [];
    this.starts = new Set(this.steps.map(({ start }) => start));
    this.routes = new Map([...this.starts].map((start) => [start, routes(play, start)]));
    // When only one checker can move, it is picked up already.
    const [only] = this.starts.size === 1 ? this.starts : [];
    this.from = ui.from && this.starts.has(ui.from) ? ui.from : only;
    this.canUndo = this.unsent.length > 0 && !this.draft.isSent;
    this.canConfirm = this.canUndo && !this.steps.length;
  }

  /** @param {number} place @param {number | undefined} from */
  isTarget(place, from = this.from) {
    return from !== undefined && Boolean(this.routes.get(from)?.has(place));
  }

  /** @param {number | undefined} place */
  pick(place) {
    remember(this.table, { from: place });
  }

  /** @param {number} start @param {number} end */
  step(start, end) {
    this.draft.steps.push(...(this.routes.get(start)?.get(end) ?? []));
    noteMove();
    this.pick(undefined);
  }

  undo() {
    this.draft.steps.pop();
    this.pick(undefined);
  }

  async confirm() {
    const { table, draft } = this;
    if (draft.isSent) return;
    draft.isSent = true;
    table.redraw();
    for (const { start, end } of this.unsent) {
      if ((await table.play("move_checker", start, end)) !== false) continue;
      draft.isSent = false;
      return table.redraw();
    }
  }
}

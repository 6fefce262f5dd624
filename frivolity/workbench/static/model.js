// The game on the workbench: its steps, the one that is shown, and who has been given to a bot.

import { toast } from "/static/toast.js";
import { ask } from "./server.js";

/** @import { Answer, Finding, Game, Line, Problem, Setup, Step } from "./server.js" */

const WATCH_MS = 400;
const BOT_PAUSE_MS = 350;

export const randomSeed = () => Math.floor(Math.random() * 10_000);

export class Model {
  /** @type {Line} */
  line = { setup: { seed: randomSeed(), seats: [], options: {}, terms: {} }, steps: [] };
  /** How many of the steps are to be played. */
  at = 0;
  /** The bot's URI, by seat. @type {Record<string, string>} */
  bots = {};
  /** @type {Finding | null} */
  finding = null;
  /** @type {Answer | undefined} */
  answer;
  /** @type {Problem | undefined} */
  botProblem;
  isOffline = false;
  #onChange;
  /** Requests take turns, so that each begins from where the last one left the game. */
  #queue = Promise.resolve();
  #botTimer = 0;

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The game outlasts a reload of the page, in this tab. */
  async start() {
    const { game } = await ask("position", this.line);
    const kept = JSON.parse(sessionStorage.getItem("workbench") ?? "{}");
    if (kept.uri === game.uri) Object.assign(this, kept.state);
    await this.goTo(() => this.at);
    this.#watch();
  }

  /** The steps that the rules have taken, which stop short at an error. */
  get shown() {
    return this.#upTo(this.answer?.reached ?? 0);
  }

  /** @param {() => number} step */
  goTo(step) {
    return this.#inTurn(async () => {
      this.at = Math.min(Math.max(step(), 0), this.line.steps.length);
      await this.#show(await ask("position", this.#upTo(this.at)));
    });
  }

  /** @param {Partial<Setup>} changes */
  restart(changes) {
    return this.open({ setup: { ...this.line.setup, ...changes }, steps: [] });
  }

  /** @param {Line} line @param {Finding | null} finding */
  open(line, finding = null) {
    return this.goTo(() => {
      Object.assign(this, { line, finding }, finding && { bots: {} });
      return line.steps.length;
    });
  }

  /** Take a step from the position shown, in place of any later ones. @param {Step} step */
  take(step) {
    return this.#inTurn(() => this.#take(step));
  }

  /** @param {string} seat @param {string} uri */
  giveToBot(seat, uri) {
    this.bots = { ...this.bots, [seat]: uri };
    return this.goTo(() => this.at);
  }

  /** A step that crashes is kept, to be tried again when the rules are saved.
   * @param {Step} step */
  async #take(step) {
    const line = { ...this.shown, steps: [...this.shown.steps, step] };
    /** @type {Answer} */
    const answer = await ask("position", line);
    if (answer.problem?.refusal) {
      toast(answer.problem.refusal);
      return false;
    }
    Object.assign(this, { line, at: line.steps.length, finding: null });
    await this.#show(answer);
    return !answer.problem;
  }

  /** @param {Answer} answer */
  async #show(answer) {
    if (this.#fitTo(answer.game)) answer = await ask("position", this.#upTo(this.at));
    const before = this.answer;
    this.line.setup = answer.setup ?? this.line.setup;
    const state = { line: this.line, at: this.at, bots: this.bots, finding: this.finding };
    sessionStorage.setItem("workbench", JSON.stringify({ uri: answer.game.uri, state }));
    // A module cannot be imported a second time.
    if (before && before.stamps.page !== answer.stamps.page) return location.reload();
    this.answer = answer;
    this.botProblem = undefined;
    await this.#onChange();
    clearTimeout(this.#botTimer);
    this.#botTimer = setTimeout(() => this.#inTurn(() => this.#moveBots()), BOT_PAUSE_MS);
  }

  /** Drop what the rules no longer declare, and say whether there was any. @param {Game} game */
  #fitTo(game) {
    const { setup } = this.line;
    const lost = Object.keys(setup.options).filter(
      (key) => !game.options.some((o) => o.key === key),
    );
    for (const key of lost) delete setup.options[key];
    if (setup.seats.every((seat) => game.seats.includes(seat))) return lost.length > 0;
    Object.assign(this, { line: { setup: { ...setup, seats: [] }, steps: [] }, at: 0 });
    return true;
  }

  /** Bots wait while an earlier step is shown. */
  async #moveBots() {
    const { position, problem, game } = this.answer ?? {};
    if (!position || position.record || problem || this.at < this.line.steps.length) return;
    for (const seat of position.seats.filter((each) => game?.bots[this.bots[each]])) {
      const { move, problem } = await ask("bot", { ...this.line, seat, bot: this.bots[seat] });
      if (move) return this.#take({ seat, move });
      if (problem) {
        this.botProblem = problem;
        return this.#onChange();
      }
    }
  }

  async #watch() {
    const stamps = await ask("changes").catch(() => null);
    const isStale = stamps && JSON.stringify(stamps) !== JSON.stringify(this.answer?.stamps);
    if (this.isOffline !== !stamps) {
      this.isOffline = !stamps;
      await this.#onChange();
    }
    // A finding is about the rules that were checked.
    if (isStale && stamps.rules !== this.answer?.stamps.rules) this.finding = null;
    if (isStale) await this.goTo(() => this.at);
    setTimeout(() => this.#watch(), WATCH_MS);
  }

  /** @param {number} count */
  #upTo(count) {
    return { setup: this.line.setup, steps: this.line.steps.slice(0, count) };
  }

  /** @param {() => Promise<any>} action */
  #inTurn(action) {
    this.#queue = this.#queue.then(action).catch((error) => toast(error.message));
    return this.#queue;
  }
}

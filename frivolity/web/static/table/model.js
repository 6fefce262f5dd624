// A table as the gateway last described it, and the calls that can be made on it.

import { ask, session } from "../session.js";
import { label } from "../sentences.js";
import { attempt } from "../toast.js";

const IN_PLAY = ["active", "disrupted", "abandoned"];

export class Table {
  calls = [];
  people = [];
  #heard;

  /** `rules` is the ruleset's declaration. `game` is the game being played, or the last one. */
  constructor(id, rules, room) {
    Object.assign(this, { id, rules, room });
  }

  update({ state, people, required, settings, options, game, moves, view, timers, ages, kept, calls }) {
    Object.assign(this, { state, people, required, settings, options, game, view });
    this.moves = { expected: [], optional: [], ...moves };
    this.timers = { game: {}, ...timers };
    this.calls = [...this.calls.slice(0, kept), ...calls];
    this.#heard = performance.now() - 1000 * ages.timers;
  }

  get me() {
    return this.people.find((person) => person.jid === session.me?.jid) ?? {};
  }

  get isInPlay() {
    return IN_PLAY.includes(this.state);
  }

  get isAtRest() {
    return this.state === "setup" || this.state === "suspended";
  }

  get isAfoot() {
    return Boolean(this.game && !this.game.over);
  }

  /** Whether its rules fail on this game, so that there is no position to show. */
  get isHeld() {
    return this.isAfoot && Boolean(this.game.facts.held);
  }

  /** The seats of the game in progress, or of the last one. */
  get gameSeats() {
    return this.game.facts.seats ?? this.rules.seats.filter((seat) => Object.hasOwn(this.game.names, seat));
  }

  occupants(seat) {
    return this.people.filter((person) => person.seat === seat);
  }

  nameOf(seat) {
    return this.game.names[seat] ?? label(seat);
  }

  /** What is left now of a time that the last update gave. Clocks stand still out of play. */
  left(seconds) {
    return seconds - (this.isInPlay ? (performance.now() - this.#heard) / 1000 : 0);
  }

  /** Rejects if it is refused. */
  call(method, ...args) {
    return ask("call", method, args);
  }

  /** Shows why if it is refused, and resolves to whether it succeeded. */
  tell(method, ...args) {
    return this.attempt(this.call(method, ...args));
  }

  attempt(request) {
    return attempt(request, this.rules);
  }
}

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

  update({ state, people, required, settings, options, game, moves, timers, kept, calls }) {
    Object.assign(this, { state, people, required, settings, game });
    this.options = options ?? {};
    this.moves = moves ?? { expected: [], optional: [] };
    this.timers = timers ?? { game: {} };
    this.calls = [...this.calls.slice(0, kept), ...calls];
    this.#heard = performance.now();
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

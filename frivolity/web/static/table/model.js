// A table as the gateway last described it, and the calls that can be made on it.

import { ask, session } from "../session.js";
import { label } from "../sentences.js";
import { attempt } from "../toast.js";
import { hasClock } from "./pace.js";

const IN_PLAY = ["active", "disrupted", "abandoned"];

export class Table {
  calls = [];
  people = [];
  rules;
  game;
  terms;
  asking;
  followers = 0;
  #heard;
  #ages;

  /** `rules` is the ruleset's declaration. `game` is the game being played, or the last one. */
  constructor(id, rules, room) {
    Object.assign(this, { id, rules, room });
  }

  update({ state, people, followers, required, settings, options, game, moves, view, timers, terms, turn, away, reserved, asking, creator, isPrivate, objection, ages, kept, calls }) {
    Object.assign(this, { state, followers, required, settings, options, game, view, terms, turn, reserved, asking, creator, isPrivate });
    // Only in a slow game does someone who has left keep a seat.
    this.people = [...people, ...(this.isSlow ? away.map((each) => ({ ...each, isAway: true })) : [])];
    this.objection = objection?.tokens;
    this.moves = { expected: [], optional: [], ...moves };
    this.timers = { game: {}, ...timers };
    this.calls = [...this.calls.slice(0, kept), ...calls];
    this.#heard = performance.now();
    this.#ages = ages;
  }

  get me() {
    return this.people.find((person) => person.jid === session.me?.jid) ?? { jid: session.me?.jid };
  }

  get isInPlay() {
    return IN_PLAY.includes(this.state);
  }

  get isAtRest() {
    return this.state === "setup" || this.state === "suspended";
  }

  get isSlow() {
    return Boolean(this.terms.per_move);
  }

  /** Whether the visitor holds a seat that is still in a game. */
  get isPlaying() {
    return this.isAfoot && Boolean(this.me.seat) && !this.game.facts.eliminated.includes(this.me.seat);
  }

  get isMyTurn() {
    const isWaitedFor = !this.turn.secret && this.turn.waiting.includes(this.me.seat);
    return this.isInPlay && (isWaitedFor || this.moves.expected.length > 0);
  }

  /** Terms keep everyone in their seats from a game's start to its end. */
  get canReseat() {
    return this.isAtRest && !(this.isAfoot && hasClock(this.terms));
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

  get names() {
    return Object.fromEntries(this.gameSeats.map((seat) => [seat, this.nameOf(seat)]));
  }

  nameOf(seat) {
    return this.game.names[seat] ?? label(seat);
  }

  /** What is left now of a time that the last update gave. Clocks stand still out of play. */
  left(seconds) {
    return seconds - Math.max(this.age("timers") - (this.timers.starts_in ?? 0), 0);
  }

  /** For how many seconds of play `timers` or `turn` has been running since the referee sent it. */
  age(member) {
    return this.isInPlay ? this.#ages[member] + (performance.now() - this.#heard) / 1000 : 0;
  }

  /** Rejects if it is refused. */
  call(method, ...args) {
    return ask("call", { method, args });
  }

  /** Shows why if it is refused, and resolves to whether it succeeded. */
  tell(method, ...args) {
    return this.attempt(this.call(method, ...args));
  }

  attempt(request) {
    return attempt(request, this.rules);
  }
}

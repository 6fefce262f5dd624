// The table's page: joining, and keeping its panels up to date.

import { Board } from "../board.js";
import { signInNotice } from "../club/page.js";
import { awaitedChanges } from "../club/ratings.js";
import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { formatList, gameText, t, tc } from "../i18n.js";
import { Panel, button, icon, notice } from "../parts.js";
import { setTitle } from "../router.js";
import { rulesButton } from "../rules.js";
import { on, patiently, session, whenConnected } from "../session.js";
import { attempt } from "../toast.js";
import { swap } from "../swap.js";
import { banner, result } from "./banner.js";
import { startWithBots } from "./bots.js";
import { challengePanel, endedChallenge, signInButton } from "./challenge.js";
import { Chat } from "./chat.js";
import { clocks } from "./clocks.js";
import { warnOfAbsence } from "./elsewhere.js";
import { askToInvite } from "./invite.js";
import { Table } from "./model.js";
import { closedNotice, otherGames } from "./other-games.js";
import { hasClock, termsName } from "./pace.js";
import { askToResign, requests } from "./requests.js";
import { seats } from "./seats.js";
import { settings } from "./settings.js";
import { chime } from "./sound.js";

const LOOK_AGAIN_MS = 300;
const PHONE = matchMedia("(max-width: 520px)");

export function tablePage(main, { parts: [id], intent, signal }) {
  let page;
  const hear = (event, listener) => on(event, (message) => message.table === id && listener(message), signal);
  const giveUp = (why) => {
    page = null;
    setTitle(t("Table"));
    swap(main, why);
  };

  setTitle(t("Table"));
  hear("table", (view) => page?.update(view));
  hear("change", (members) => page?.table.state && page.update(members));
  hear("line", ({ line }) => page?.chat.hear(line));
  hear("waiting", ({ trouble }) => page?.wait(trouble));
  hear("lines", ({ lines }) => page?.chat.restore(lines));
  // A slow table outlives its room, so only the parlor can say whether it has closed.
  hear("closed", ({ why }) => {
    if (why) return giveUp(notice(why, t("You can open another."), signInButton()));
    page?.wait();
    setTimeout(() => signal.aborted || enter(), LOOK_AGAIN_MS);
  });
  on("delayed", (error) => page || swap(main, notice(t("One moment"), t("{trouble} Trying again…", { trouble: error.message }))), signal);
  on("offline", () => page?.wait(), signal);

  const enter = async () => {
    if (!session.me) return giveUp(signInNotice(t("Sign in to join this table"), t("A seat in a game is kept for you.")));
    try {
      const { game, room, lines } = await patiently(signal, "watch_table", { table: id });
      if (signal.aborted) return;
      page ??= new Page(main, new Table(id, game, room), intent, signal);
      page.table.room = room;
      intent = null;
      page.chat.restore(lines);
    } catch (error) {
      const closed = error.code === "table_closed" && ((await endedChallenge(id)) || (await closedNotice(signal, id)));
      if (signal.aborted || !session.isConnected) return;
      giveUp(closed || notice(t("No table here"), error.message, signInButton()));
    }
  };
  whenConnected(enter, signal);
}

class Page {
  #panels = { actions: new Panel({ class: "row" }), banner: new Panel({ role: "status" }), requests: new Panel({ class: "stack", role: "status" }), clocks: new Panel(), seats: new Panel(), settings: new Panel() };
  #stage = h("section", { class: "card", "aria-label": tc("of a game", "Board"), hidden: true });
  #play = h("div", { class: "stack" });
  #side = h("div", { class: "stack" });
  #board;
  #onBoard;
  #gameId;
  #isWaiting = true;
  #seatBeforeOutage;
  #wasMyTurn;

  constructor(main, table, intent, signal) {
    Object.assign(this, { table, intent, signal, chat: new Chat(table), otherGames: otherGames(signal, table), challenge: challengePanel(signal, table, () => this.#isWaiting || this.#draw()) });
    const panels = this.#panels;
    this.#play.append(this.challenge.box, panels.banner.box, panels.requests.box, panels.clocks.box, this.#stage, this.otherGames.box);
    this.#side.append(this.chat.box, panels.settings.box);
    swap(main,
      h("div", { class: "heading" }, icon(table.rules), h("div", {}, h("h1", {}, gameText(table.rules.name))), panels.actions.box),
      h("div", { class: "table-page" }, this.#play, this.#side));
    this.wait();
    warnOfAbsence(signal, table);
    Board.of(table.rules).then((board) => {
      this.#board = board;
      board.ondraw = () => this.#drawActions();
      this.#stage.append(board.box);
      if (table.state && !signal.aborted) this.#drawBoard();
    });
  }

  /** What the page shows may be out of date, so it claims nobody's turn. */
  wait(trouble) {
    this.#isWaiting = true;
    this.#seatBeforeOutage ??= this.table.me.seat;
    this.#panels.banner.show(["waiting", trouble], () =>
      h("div", { class: "banner" }, h("p", {}, trouble ? t("The table cannot be reached ({trouble}). Trying again…", { trouble }) : t("Reaching the table…"))));
    setTitle(gameText(this.table.rules.name));
    if (this.table.state) this.#drawBoard();
  }

  update(members) {
    const { table } = this;
    const wasWaiting = this.#isWaiting;
    this.#isWaiting = false;
    table.update(members);
    this.#draw();
    this.otherGames.follow();
    this.challenge.follow();
    this.#drawBoard();
    if (table.isMyTurn && this.#wasMyTurn === false) chime();
    this.#wasMyTurn = table.isMyTurn;
    if (wasWaiting) this.#arrive();
  }

  /** Do what the visitor came for. Before a game a seat has no claim on it, so take it again. */
  #arrive() {
    const { table, intent } = this;
    const seat = this.#seatBeforeOutage;
    this.intent = this.#seatBeforeOutage = null;
    if (table.state !== "setup" || table.me.seat) return;
    if (intent === "bots") startWithBots(table);
    else if (intent === "sit") table.tell("volity.sit", table.me.jid);
    else if (intent?.agreed) attempt(this.#accept(intent.agreed));
    else if (intent?.terms) attempt(this.#open(intent.terms));
    else if (seat && !table.occupants(seat).length) table.tell("frivolity.take_seat", seat);
  }

  /** An invitation's terms may have changed since they were shown. */
  async #accept(terms) {
    const { table } = this;
    await table.call("volity.sit", table.me.jid);
    if (termsName(terms) === termsName(table.terms)) await table.call("volity.ready").catch(console.warn);
  }

  async #open(terms) {
    const { table } = this;
    await table.call("volity.sit", table.me.jid);
    await Promise.all([table.call("frivolity.set_terms", terms), table.call("frivolity.keep_open")]);
  }

  #draw() {
    const { table } = this;
    const { state, people, required, game, me } = table;
    const panels = this.#panels;
    const waitedFor = table.isInPlay && !table.turn.secret ? table.turn.waiting.map((seat) => table.nameOf(seat)) : [];
    setTitle(table.isMyTurn ? t("Your move") : waitedFor.length > 0 && t("Waiting for {names}", { names: formatList(waitedFor) }), gameText(table.rules.name));
    this.#drawActions();
    const { terms, turn, timers, objection } = table;
    panels.banner.show([state, people, required, game, table.names, table.settings, terms, objection, table.reserved, table.isChallenge, "departure" in timers, "suspension" in timers, Object.keys(timers.absent ?? {})], () =>
      banner(table, game?.record?.terms?.rated && game.record.finished && awaitedChanges(this.signal, table.rules.parlor, game.id, (seat) => table.nameOf(seat))));
    panels.requests.show([state, people, table.asking], () => requests(table));
    panels.clocks.show([turn, table.names, me.seat], () => table.isAfoot && clocks(turn, table.names, me.seat, () => table.age("turn")));
    panels.seats.show([state, people, required, game, table.names, terms, table.reserved, table.followers], () => seats(table));
    panels.settings.show([state, table.isChallenge, me.seat, table.settings, table.options, terms], () => settings(table));

    // Until there is a board, the seats are the main thing.
    const [column, next] = game ? [this.#side, this.chat.box] : [this.#play, null];
    if (panels.seats.box.parentNode !== column) column.insertBefore(panels.seats.box, next);
  }

  #drawActions() {
    const { table } = this;
    const isMoving = table.isInPlay && table.isPlaying;
    const canSuspend = isMoving && !table.asking.suspend.length;
    const canResign = table.isPlaying && !table.isHeld;
    const hasTakebacks = isMoving && !table.hasSecrets && (table.terms.takebacks || !table.terms.rated);
    const canTakeBack = table.mayTakeBack.includes(table.me.seat);
    const premove = table.terms.bank && !table.hasChance && this.#board?.premoveState;
    const takeBack = () => {
      this.#board?.choosePremove(false);
      table.tell("frivolity.take_back");
    };
    this.#panels.actions.show([canSuspend, canResign, hasTakebacks, canTakeBack, premove], () => [
      premove && button(t("Premove"), () => this.#board.choosePremove(premove === "off"), { disabled: premove === "unavailable", "aria-pressed": String(premove === "on") }),
      hasTakebacks && button(t("Take back"), takeBack, { disabled: !canTakeBack }),
      canResign && button(t("Resign"), () => askToResign(table)),
      canSuspend && button(t("Suspend"), () => table.tell("volity.suspend_game")),
      button(t("Invite"), () => askToInvite(table)),
      rulesButton(table.rules),
    ]);
  }

  #drawBoard() {
    const { table } = this;
    const { game, calls, view } = table;
    const moves = this.#isWaiting ? { expected: [], optional: [] } : table.moves;
    this.#stage.hidden = !(game && this.#board) || table.isHeld;
    if (this.#stage.hidden) return;
    const isNew = this.#gameId !== game.id;
    if (isNew) this.#board.newGame();
    this.#gameId = game.id;

    const barsPremoves = table.asking.takeBack.length > 0;
    const facts = JSON.stringify([barsPremoves, table.hasSecrets, table.state, this.#isWaiting, game, table.names, calls, moves, view, Object.keys(table.timers.game)]);
    if (facts === this.#onBoard) return;
    this.#onBoard = facts;
    this.#board.show({
      calls,
      moves,
      view,
      timers: Object.keys(table.timers.game),
      final_view: game.over ? view : null,
      record: game.record || null,
      seat: game.seat,
      seats: Object.keys(table.names),
      names: table.names,
      options: game.options,
      over: game.over,
      is_slow: table.isSlow,
      bars_premoves: barsPremoves,
      has_secrets: table.hasSecrets,
      has_clocks: hasClock(table.terms),
      status: game.over ? game.ending?.reason !== "finished" && game.ending && result(table) : this.#isWaiting ? t("The connection is lost.") : !table.isInPlay && t("The game is suspended."),
      can_move: table.isInPlay && !this.#isWaiting && Boolean(game.seat),
      play: (...move) => table.move(move, this.signal),
      clock: (name) => (name in table.timers.game ? countdown(() => table.left(table.timers.game[name] ?? 0)) : null),
    });
    if (isNew && table.isInPlay && PHONE.matches) {
      this.#play.scrollIntoView({ block: this.#play.offsetHeight > innerHeight ? "start" : "nearest" });
    }
  }
}

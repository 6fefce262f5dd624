// Stepping through a finished game.

import { Board } from "./board.js";
import { h } from "./dom.js";
import { gameText, t, tc } from "./i18n.js";
import { button, field, icon, notice, select } from "./parts.js";
import { setTitle } from "./router.js";
import { forfeited, label, outcome } from "./sentences.js";
import { Refused, patiently, session, whenConnected } from "./session.js";
import { swap } from "./swap.js";
import { clocks } from "./table/clocks.js";

/** A browser allows a page only so many changes of its address in a second. */
const UNTIL_NOTED = 200;

const identity = () => session.me?.jid.split("/")[0] ?? null;
const inAddress = (name) => new URLSearchParams(location.search).get(name);

export function replayPage(main, { parts: [parlor, id], signal }) {
  /** For whom it is shown: what one may see depends on who one is. */
  let shownTo;
  setTitle(tc("noun", "Replay"));
  main.append(h("p", { class: "muted", role: "status" }, t("Fetching the game…")));
  whenConnected(() => shownTo === identity() || open(inAddress("seat")), signal);

  /** With `null`, from the visitor's own seat if they had one. */
  async function open(seat) {
    try {
      const replay = await fetchAll(parlor, id, seat ?? "", signal);
      if (seat === null && ownSeat(replay.record)) return open(ownSeat(replay.record));
      seat ??= "";
      const board = await Board.of(replay.game);
      if (signal.aborted) return;
      swap(main, draw(replay, board, seat, open, signal));
      shownTo = identity();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      shownTo = undefined;
      if (seat && error.code === "not_your_seat_to_replay") return open("");
      if (!signal.aborted) swap(main, notice(t("No replay"), error.message));
    }
  }
}

const ownSeat = (record) => Object.keys(record.seats).find((each) => record.seats[each].is_mine) ?? "";

/** A finished game's last position, from the visitor's own seat; with its seats and the options that set no clock. */
export async function finalBoard(past, signal) {
  const seat = ownSeat(past);
  const { game, record, steps } = await fetchAll(past.parlor, past.game_id, seat, signal);
  const board = await Board.of(game);
  const seats = game.seats.filter((each) => Object.hasOwn(record.seats, each));
  const names = Object.fromEntries(seats.map((each) => [each, record.seats[each].name]));
  const view = steps.findLast((each) => each.view)?.view ?? {};
  board.show({ calls: steps.flatMap((each) => each.calls), view, final_view: view, record, has_clocks: Boolean(record.terms), seat: seat || null, seats, names, options: optionsIn(record.game_uri, game.options), over: true,
    status: !(record.finished && !steps.at(-1)?.forfeits) && outcome(record, (each) => names[each]) });
  return { box: board.box, seats, sides: game.partner_seats ?? [], options: optionsIn(record.game_uri, game.options.filter((each) => !each.clock)) };
}

async function fetchAll(parlor, id, seat, signal) {
  const fetchFrom = (start) => patiently(signal, "replay", { parlor, game_id: id, seat, after: start });
  const replay = await fetchFrom(0);
  while (replay.steps.length < replay.total) {
    replay.steps.push(...(await fetchFrom(replay.steps.length)).steps);
  }
  return replay;
}

function draw({ game, record, steps }, board, seat, changeSeat, signal) {
  const seats = game.seats.filter((each) => Object.hasOwn(record.seats, each));
  const names = Object.fromEntries(seats.map((each) => [each, record.seats[each].name]));
  const mine = seats.filter((each) => record.seats[each].is_mine);
  const last = Math.max(steps.length, 1);
  const position = h("span", { class: "muted countdown" });
  const slider = h("input", { type: "range", min: 1, max: last, "aria-label": t("Step"), oninput: () => show(slider.valueAsNumber) });
  const jump = (sign, name, target) => button(sign, () => show(target()), { "aria-label": name, "data-repeat": true });
  const latest = (member, step) => steps.slice(0, step).findLast((each) => each[member])?.[member];
  const viewAt = (step) => latest("view", step) ?? {};
  const [times, forfeits] = [h("div"), h("div", { role: "status" })];
  const ending = outcome(record, (each) => names[each]);
  const isRulesEnding = record.finished && !steps.at(-1)?.forfeits;
  let noting;
  signal.addEventListener("abort", () => clearTimeout(noting));

  function show(wanted) {
    const step = (slider.value = Math.min(Math.max(wanted, 1), last));
    position.textContent = t("Step {step} of {last}", { step, last });
    const calls = steps.slice(0, step).flatMap((each) => each.calls);
    board.show({ calls, view: viewAt(step), final_view: viewAt(last), record, has_clocks: Boolean(record.terms), seat: seat || null, seats, names, options: optionsIn(record.game_uri, game.options), over: step === last,
      status: step === last && !isRulesEnding && ending });
    const turn = latest("turn", step);
    swap(times, turn && clocks(turn, names, seat));
    const gone = steps.slice(0, step).flatMap((each) => each.forfeits ?? []);
    swap(forfeits, gone.length > 0 && step < last && h("p", { class: "banner warn" }, gone.map((each) => forfeited(names[each.seat], each.reason)).join(" ")));
    clearTimeout(noting);
    noting = setTimeout(() => history.replaceState(null, "", `?${new URLSearchParams({ step, ...((seat || mine.length) && { seat }) })}`), UNTIL_NOTED);
  }

  setTitle(t("Replay of {game}", { game: gameText(game.name) }));
  show(Number.parseInt(inAddress("step"), 10) || 1);
  return h("div", { class: "replay stack" },
    h("div", { class: "heading" }, icon(game),
      h("div", {}, h("h1", {}, gameText(game.name)), h("p", { class: "muted" }, ending)),
      mine.length > 0 && field(t("Seen by"), select([["", t("An observer")], ...mine.map((each) => [each, label(each, game)])], seat, changeSeat, { "data-key": "viewer" }))),
    record.void && h("p", { class: "banner warn" }, t("A moderator has made this game void. It counts for no rating.")),
    h("div", { class: "card stepper" },
      jump("«", t("First step"), () => 1), jump("‹", t("Previous step"), () => slider.valueAsNumber - 1),
      jump("›", t("Next step"), () => slider.valueAsNumber + 1), jump("»", t("Last step"), () => last),
      slider, position),
    times,
    h("div", { class: "card" }, board.box),
    forfeits);
}

/** A record has its options only as text, in the game's URI. */
function optionsIn(uri, declared) {
  const texts = new URLSearchParams(uri.split("?")[1]);
  const read = { boolean: (text) => text === "1", int: Number, string: String };
  return Object.fromEntries(declared.map(({ key, type, default: usual }) =>
    [key, texts.has(key) ? read[type](texts.get(key)) : usual]));
}

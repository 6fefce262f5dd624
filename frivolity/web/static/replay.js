// Stepping through a finished game.

import { Board } from "./board.js";
import { h } from "./dom.js";
import { button, field, icon, notice, select } from "./parts.js";
import { optionsIn } from "./records.js";
import { setTitle } from "./router.js";
import { explain, label, outcome } from "./sentences.js";
import { Refused, patiently, whenConnected } from "./session.js";
import { swap } from "./swap.js";

export function replayPage(main, { parts: [parlor, id], signal }) {
  let isShown = false;
  setTitle("Replay");
  main.append(h("p", { class: "muted", role: "status" }, "Fetching the game…"));
  whenConnected(() => isShown || open(""), signal);

  async function open(seat) {
    try {
      const replay = await fetchAll(parlor, id, seat, signal);
      const board = await Board.of(replay.game);
      if (signal.aborted) return;
      swap(main, draw(replay, board, seat, open));
      isShown = true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      isShown = false;
      if (!signal.aborted) swap(main, notice("No replay", explain(error)));
    }
  }
}

async function fetchAll(parlor, id, seat, signal) {
  const fetchFrom = (start) => patiently(signal, "replay", parlor, id, seat, start);
  const replay = await fetchFrom(0);
  while (replay.steps.length < replay.total) {
    replay.steps.push(...(await fetchFrom(replay.steps.length)).steps);
  }
  return replay;
}

function draw({ game, record, steps }, board, seat, changeSeat) {
  const seats = game.seats.filter((each) => Object.hasOwn(record.seats, each));
  const names = Object.fromEntries(seats.map((each) => [each, record.seats[each].name]));
  const mine = seats.filter((each) => record.seats[each].is_mine);
  const last = Math.max(steps.length, 1);
  const position = h("span", { class: "muted countdown" });
  const slider = h("input", { type: "range", min: 1, max: last, "aria-label": "Step", oninput: () => show(slider.valueAsNumber) });
  const jump = (sign, name, target) => button(sign, () => show(target()), { "aria-label": name, "data-repeat": true });
  const viewAt = (step) => steps.slice(0, step).findLast((each) => each.view)?.view ?? {};

  function show(wanted) {
    const step = (slider.value = Math.min(Math.max(wanted, 1), last));
    position.textContent = `Step ${step} of ${last}`;
    const calls = steps.slice(0, step).flatMap((each) => each.calls);
    board.show({ calls, view: viewAt(step), final_view: viewAt(last), record, seat: seat || null, seats, names, options: optionsIn(record.game_uri, game.options), over: step === last });
  }

  setTitle(`Replay of ${game.name}`);
  show(1);
  return h("div", { class: "replay stack" },
    h("div", { class: "heading" }, icon(game),
      h("div", {}, h("h1", {}, game.name), h("p", { class: "muted" }, outcome(record, (each) => names[each]))),
      mine.length > 0 && field("Seen by", select([["", "An observer"], ...mine.map((each) => [each, label(each)])], seat, changeSeat, { "data-key": "viewer" }))),
    h("div", { class: "card stepper" },
      jump("«", "First step", () => 1), jump("‹", "Previous step", () => slider.valueAsNumber - 1),
      jump("›", "Next step", () => slider.valueAsNumber + 1), jump("»", "Last step", () => last),
      slider, position),
    h("div", { class: "card" }, board.box));
}

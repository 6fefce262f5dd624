// Each seat's clock beside its name, at a table or in a replay.

import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";

/**
 * The referee's `get_turn`.
 * @typedef {{waiting: string[], clocks: Record<string, number>, starts_in?: number,
 *   holidays?: Record<string, number>}} Turn
 */

/**
 * @param {Turn} turn
 * @param {Record<string, string>} names By seat, in order
 * @param {string | null} mine The viewer's seat
 * @param {() => number} age How many seconds ago the turn was told
 */
export function clocks(turn, names, mine, age = () => 0) {
  /** @param {string} seat */
  const clock = (seat) => {
    const isRunning = turn.waiting.includes(seat);
    const holiday = turn.holidays?.[seat] ?? 0;
    const spent = () =>
      isRunning ? Math.max(age() - Math.max(turn.starts_in ?? 0, holiday), 0) : 0;
    return h(
      "li",
      { class: isRunning && "running", "aria-current": isRunning && "true" },
      h("bdi", {}, seat === mine ? t("{name} (you)", { name: names[seat] }) : names[seat]),
      holiday > 0 &&
        h(
          "span",
          { class: "tag" },
          t("On holiday for {time}", { time: countdown(() => holiday - age()) }),
        ),
      countdown(() => turn.clocks[seat] - spent()),
    );
  };
  const seats = Object.keys(names).filter((seat) => Object.hasOwn(turn.clocks, seat));
  return (
    seats.length > 0 && h("ul", { class: "clocks", "aria-label": t("Clocks") }, seats.map(clock))
  );
}

// Showing what the site answers, and asking again only when it says that the answer has changed.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { Panel } from "../parts.js";
import { on, session, whenConnected } from "../session.js";
import { rowOf } from "./layout.js";
import { me } from "./people.js";
import { actionButton, muted, warning } from "./widgets.js";

const LEAST_GAP_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

/**
 * A box that follows a topic of connections.py. A tab that is hidden asks when it is next seen.
 * @template T
 * @param {AbortSignal} signal @param {string | null} topic
 * @param {() => Promise<T>} fetch @param {(found: T) => unknown} draw
 */
export function liveBox(signal, topic, fetch, draw) {
  const panel = new Panel({ class: "stack" });
  let [asked, shown, askedAt, timer, failures, isStale, whose] = [0, 0, 0, 0, 0, false, ""];
  /** @type {T | undefined} */
  let found;
  const refresh = async () => {
    clearTimeout(timer);
    if (whose !== me()?.account) {
      [whose, found] = [me()?.account, undefined];
      panel.show(null, () => []);
    }
    if (!(session.isConnected && whose) || signal.aborted) return;
    const number = ++asked;
    [askedAt, isStale] = [performance.now(), false];
    const [answer] = await Promise.allSettled([fetch()]);
    if (number < shown || signal.aborted || !session.isConnected) return;
    shown = number;
    const fault = answer.status === "rejected" && answer.reason.message;
    if (answer.status === "fulfilled") [found, failures] = [answer.value, 0];
    else refreshAfter(Math.min(LEAST_GAP_MS * 2 ** ++failures, LONGEST_RETRY_MS));
    const words = found ? t("This may be out of date.") : t("This could not be loaded.");
    panel.show([found, fault, me()], () => [
      fault && warning(words, " ", fault),
      found !== undefined && draw(found),
    ]);
  };
  const refreshIfSeen = () => isStale && !document.hidden && refresh();
  /** @param {number} gap Since it last asked */
  const refreshAfter = (gap) => {
    isStale = true;
    clearTimeout(timer);
    timer = setTimeout(refreshIfSeen, askedAt + gap - performance.now());
  };
  /** @param {{topic: string}} event */
  const hear = (event) => event.topic === topic && refreshAfter(LEAST_GAP_MS);
  on("changed", hear, signal);
  document.addEventListener("visibilitychange", refreshIfSeen, { signal });
  whenConnected(refresh, signal);
  return { box: panel.box, refresh };
}

/**
 * A `liveBox` of a list that comes in pages. It is empty where the site has no such list.
 * @template T
 * @param {AbortSignal} signal @param {string} topic
 * @param {(after: number, search: string) => Promise<Page<T> | null>} fetch
 * @param {(page: Page<T>, pager: unknown, search: string) => unknown} draw
 */
export function pagedList(signal, topic, fetch, draw) {
  /** The cursor of each page that has been turned to. */
  let [cursors, search] = [[0], ""];
  /** @param {number[]} to */
  const turn = (to, text = search) => {
    [cursors, search] = [to, text.trim()];
    return list.refresh();
  };
  /** @type {(page: Page<T>, at: number[]) => unknown} */
  const pager = ({ items: { length: size }, next, total = 0, is_complete: isComplete }, at) => {
    // The last page can be found where the total is known and a cursor counts items.
    const pages = next === at.length * size ? Math.ceil(total / size) : 0;
    const last = () => turn(Array.from({ length: pages }, (_, n) => n * size));
    const buttons = [
      at.length > 2 && actionButton(t("First"), () => turn([0])),
      at.length > 1 && actionButton(t("Previous"), () => turn(at.slice(0, -1))),
      next ? actionButton(t("Next"), () => turn([...at, next])) : null,
      pages > at.length + 1 && actionButton(t("Last"), last),
    ];
    return [
      !isComplete && warning(t("Part of this list could not be loaded, so some may be missing.")),
      buttons.some(Boolean) && rowOf(buttons),
    ];
  };
  const list = liveBox(
    signal,
    topic,
    async () => ({ cursors, search, page: await fetch(cursors[cursors.length - 1], search) }),
    ({ cursors, search, page }) => page && draw(page, pager(page, cursors), search),
  );
  return { ...list, search: (text = search) => turn([0], text) };
}

/**
 * @template T
 * @param {Page<T>} page @param {(item: T) => unknown} row
 * @param {string} none What to say if it is known that there are none
 */
export const rows = ({ items, is_complete: isComplete }, row, none) =>
  items.length ? h("ul", { class: "rows" }, items.map(row)) : isComplete && muted(none);

/**
 * The usual way for a `pagedList` to draw.
 * @type {<T>(row: (item: T) => unknown, none: string, noMatch?: string) =>
 *   (page: Page<T>, pager: unknown, search: string) => unknown}
 */
export const listOf =
  (row, none, noMatch = none) =>
  (page, pager, search) => [rows(page, row, search ? noMatch : none), pager];

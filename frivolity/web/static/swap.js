// Redrawing without taking anything from under the keyboard or a finger.

import { rememberCaret } from "./caret.js";
import { guardChanges } from "./tap-guard.js";

/** A native menu can swallow the release, and a release need not be followed by a click. */
const LONGEST_PRESS = 10_000;
const UNTIL_CLICK = 300;
const postponed = new Map();
let pressed = null;
let timer;

/** Replace a box's children, keeping the focus on the element with the same `data-key`. */
export function swap(box, ...children) {
  // A button that is replaced between the press and the release is never clicked.
  if (box.contains(pressed)) return void postponed.set(box, children);
  postponed.delete(box);
  guardChanges();
  box.dispatchEvent(new Event("beforeswap"));

  const key = box.contains(document.activeElement) && document.activeElement.dataset.key;
  const restoreCaret = rememberCaret();
  box.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (!key) return;
  box.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  restoreCaret();
  if (!box.contains(document.activeElement)) {
    // The element is gone or disabled, and the next Tab must not start at the top of the page.
    box.tabIndex = -1;
    box.dataset.key = key;
    box.focus({ preventScroll: true });
  }
}

/** A drag follows the pointer by itself, so redraws need not wait for its end. */
export const releasePress = () => hold(null, 0);

function hold(element, milliseconds) {
  pressed = element;
  clearTimeout(timer);
  timer = setTimeout(() => {
    pressed = null;
    for (const [box, children] of postponed) swap(box, children);
  }, milliseconds);
}

addEventListener("pointerdown", ({ target }) => hold(target.closest("button, a, [data-key]:not(select)"), LONGEST_PRESS), true);
addEventListener("pointerup", () => hold(pressed, UNTIL_CLICK), true);
addEventListener("pointercancel", () => hold(null, 0), true);
addEventListener("click", () => hold(null, 0), true);

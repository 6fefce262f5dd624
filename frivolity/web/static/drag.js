// Dragging a piece with the mouse or a finger, across any number of redraws. See docs/views.md.

import { releasePress } from "./swap.js";

/** A press that strays less than this many pixels is a tap. */
const SLOP = 5;

/**
 * Call from `onpointerdown`. The press becomes the caller's, and is followed by no click.
 * @param {PointerEvent} down
 * @param {Element} piece What is dragged. Its centre is kept under the pointer
 * @param {(key: string | null, hasMoved: boolean) => void} drop Given the `data-key` underneath,
 *   or for a tap the piece's own, since a redraw may have shifted the board meanwhile
 */
export function drag(down, piece, drop) {
  // The box outlives the elements in it, so it takes the events and holds the offset.
  const box = /** @type {HTMLElement} */ (piece.closest(".board-box"));
  const home = centreWithin(box, piece);
  const pressed = piece.closest("[data-key]");
  const dragging = new AbortController();
  let hasMoved = false;

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    hasMoved ||= Math.hypot(clientX - down.clientX, clientY - down.clientY) > SLOP;
    if (!hasMoved) return;
    const { x, y } = box.getBoundingClientRect();
    box.style.setProperty("--drag", `${clientX - x - home.x}px ${clientY - y - home.y}px`);
  }

  /** @param {PointerEvent} event */
  function end({ type, clientX, clientY }) {
    dragging.abort();
    const under = document
      .elementsFromPoint(clientX, clientY)
      .find((each) => box.contains(each) && each.matches("[data-key]"));
    const place = type === "pointerup" ? (hasMoved ? under : pressed) : null;
    drop(place?.getAttribute("data-key") ?? null, hasMoved);
    box.style.removeProperty("--drag");
  }

  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {typeof end} listener */
  function listen(type, listener) {
    const ifOurs = (/** @type {PointerEvent} */ event) => event.isPrimary && listener(event);
    addEventListener(type, ifOurs, { signal: dragging.signal });
  }

  listen("pointermove", follow);
  listen("pointerup", end);
  listen("pointercancel", end);
  box.setPointerCapture(down.pointerId);
  down.preventDefault();
  releasePress();
  swallowClick();
}

/** Whether a press can start a drag: the left button, or the first finger.
 * @param {PointerEvent} event */
export const canDrag = (event) => event.isPrimary && event.button === 0;

/** @param {Element} box @param {Element} piece */
function centreWithin(box, piece) {
  for (const animation of piece.getAnimations()) animation.finish();
  const [outer, inner] = [box.getBoundingClientRect(), piece.getBoundingClientRect()];
  return { x: inner.x + inner.width / 2 - outer.x, y: inner.y + inner.height / 2 - outer.y };
}

/** Not every press ends in a click, so the next press ends the wait for one. */
function swallowClick() {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  addEventListener("pointerdown", () => waiting.abort(), options);
  addEventListener("click", (event) => event.detail && event.stopPropagation(), options);
}

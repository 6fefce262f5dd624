// Keeps a tap from landing on something that the player has had no time to see.
//
// A control that has just appeared, moved or changed its words is covered for a moment by an
// invisible shield, and so is the spot where a tap has just done something. A shield takes
// presses from every kind of pointer, whatever the view listens to, and none from the keyboard.

import { h } from "./dom.js";

/** Longer than a double tap, and about as long as it takes to notice a change and stop. */
const SHIELD_MS = 350;
/** How far the second tap of a pair may stray, in pixels. */
const STRAY = 40;
const CONTROLS = "a[href], button, summary, [role=button], [type=checkbox]";

const shields = h("div", { id: "shields", style: { position: "fixed", "z-index": 1000 } });
let isWatching = false;
let hasMadeMove = false;
/** @type {{area: DOMRect, acts: boolean} | undefined} */
let tap;

/** Call before changing the page. Whatever is new once the running script has ended is shielded. */
export function guardChanges() {
  if (isWatching) return;
  isWatching = true;
  const before = controls();
  queueMicrotask(() => {
    isWatching = false;
    const fresh = controls().filter((now) => !before.some((then) => isSame(then, now)));
    for (const { area } of fresh.filter(isReachable)) shield(area);
  });
}

/** On a board, only a tap that makes a move is shielded: picking and counting can be quick. */
export function noteMove() {
  hasMadeMove = true;
}

/** @typedef {{element: Element, name: string, area: DOMRect}} Control */

/** @returns {Control[]} */
function controls() {
  return [...document.querySelectorAll(CONTROLS)].map((element) => {
    const key = element.getAttribute("data-key");
    const words = element.textContent ?? "";
    // A count or a clock inside a control does not make it another one.
    const name = key ? `${key} ${words.replace(/\d/g, "")}` : words;
    return { element, name, area: element.getBoundingClientRect() };
  });
}

/** @param {Control} then @param {Control} now */
function isSame(then, { name, area }) {
  return (
    then.name === name &&
    Math.abs(then.area.x - area.x) <= then.area.width / 4 &&
    Math.abs(then.area.y - area.y) <= then.area.height / 4
  );
}

/** Not scrolled out of its box, folded away or behind a dialog. @param {Control} control */
function isReachable({ element, area }) {
  const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
  return document.elementsFromPoint(x, y).includes(element);
}

/** @param {DOMRect} area */
function shield({ x, y, width, height }) {
  /** It keeps the focus where it is, and stops the click of a tap that outlasts the shield. */
  const cancel = (/** @type {Event} */ event) => event.cancelable && event.preventDefault();
  const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const style = { position: "fixed", "touch-action": "manipulation", ...box };
  const element = h("div", { style, onmousedown: cancel, ontouchend: cancel });
  shields.append(element);
  raiseShields();
  setTimeout(() => element.remove(), SHIELD_MS);
}

/** Nothing outside a modal dialog can cover it. */
function raiseShields() {
  const top = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  if (shields.parentNode !== top) top.append(shields);
}

/** The part of `element` that is near the pointer, so that its neighbours stay usable.
 * @param {Element} element @param {MouseEvent} event */
function around(element, { clientX, clientY }) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [Math.max(left, clientX - STRAY), Math.max(top, clientY - STRAY)];
  const [farX, farY] = [Math.min(right, clientX + STRAY), Math.min(bottom, clientY + STRAY)];
  return new DOMRect(x, y, farX - x, farY - y);
}

/** It is measured now, before a handler can replace what is pressed. @param {PointerEvent} event */
function notePress(event) {
  const target = /** @type {Element} */ (event.target);
  const control = target.closest(CONTROLS);
  const acts = Boolean(control && !control.closest(".board-box, [data-repeat]"));
  tap = { area: around(control ?? target, event), acts };
  hasMadeMove = false;
}

/** A click from the keyboard has no `detail`. @param {MouseEvent} event */
function shieldTap({ detail }) {
  if (detail && tap && (tap.acts || hasMadeMove)) shield(tap.area);
  tap = undefined;
}

addEventListener("pointerdown", notePress, true);
addEventListener("click", shieldTap);
addEventListener("close", raiseShields, true);

// Movement between two draws of a board, for elements with `data-motion`. See docs/views.md.

const GLIDE = { duration: 220, easing: "ease-out" };
/** How long an element counts as new. A view's own animation of it should be no longer. */
const NEW_MS = 1000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{element: HTMLElement | SVGElement, x: number, y: number}} Place */
/** @typedef {Map<string, Place>} Places */

export class Motion {
  #box;
  /** When each element that is still new first appeared. @type {Map<string, number>} */
  #arrivals = new Map();
  #isWatching = false;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.#box = box;
  }

  /** Call before changing the box. What has moved once the running script has ended glides. */
  watch() {
    if (this.#isWatching || reducedMotion.matches || !this.#box.firstChild) return;
    this.#isWatching = true;
    const before = this.#measure();
    queueMicrotask(() => {
      this.#isWatching = false;
      this.#animate(before, this.#measure());
    });
  }

  /** Centres are taken within the box, so that nothing glides when the page shifts. */
  #measure() {
    const origin = this.#box.getBoundingClientRect();
    /** @type {Places} */
    const places = new Map();
    for (const each of this.#box.querySelectorAll("[data-motion]")) {
      const element = /** @type {HTMLElement | SVGElement} */ (each);
      const { x, y, width, height } = element.getBoundingClientRect();
      const centre = { x: x + width / 2 - origin.x, y: y + height / 2 - origin.y };
      places.set(element.dataset.motion ?? "", { element, ...centre });
    }
    return places;
  }

  /** @param {Places} before @param {Places} after */
  #animate(before, after) {
    const now = performance.now();
    for (const [id, since] of this.#arrivals) {
      if (now - since > NEW_MS) this.#arrivals.delete(id);
    }
    const gone = new Set([...before].filter(([id]) => !after.has(id)).map(([, place]) => place));
    for (const [id, place] of after) {
      const { element, x, y } = place;
      if (before.get(id)?.element === element) continue;
      if (!before.has(id)) this.#arrivals.set(id, now);
      const since = this.#arrivals.get(id);
      if (since !== undefined) markNew(element, now - since);
      const source = element.dataset.motionFrom ?? "";
      const named = before.get(id) ?? before.get(source) ?? after.get(source);
      const from = named ?? takeNearest(gone, place);
      if (from) glide(element, from.x - x, from.y - y);
    }
  }
}

/** Of the elements that are gone, the one of its kind that a new one has most likely come from.
 * @param {Set<Place>} gone @param {Place} arrival */
function takeNearest(gone, { element, x, y }) {
  const kind = element.dataset.motionKind;
  const distance = (/** @type {Place} */ place) => Math.hypot(place.x - x, place.y - y);
  const [nearest] = [...gone]
    .filter((place) => kind && place.element.dataset.motionKind === kind)
    .sort((one, other) => distance(one) - distance(other));
  gone.delete(nearest);
  return nearest;
}

/** A redraw carries on with the element's CSS animations, and does not restart them.
 * @param {Element} element @param {number} age */
function markNew(element, age) {
  element.setAttribute("data-new", "");
  for (const animation of element.getAnimations({ subtree: true })) animation.currentTime = age;
}

/** @param {Element} element @param {number} x @param {number} y */
function glide(element, x, y) {
  if (Math.hypot(x, y) < 2) return;
  const parent = element.parentNode;
  const scale = parent instanceof SVGGraphicsElement ? (parent.getScreenCTM()?.a ?? 1) : 1;
  const translate = [`${x / scale}px ${y / scale}px`, "0 0"];
  element.animate({ translate }, { ...GLIDE, composite: "add" });
  // It passes over everything else, and must not take a tap that is meant for what lies beneath.
  element.animate({ zIndex: [5, 5], pointerEvents: ["none", "none"] }, GLIDE);
}

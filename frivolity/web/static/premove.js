// A move that is chosen out of turn, and made if the game then lists it. See docs/views.md.

import { moveText } from "./generic/text.js";
import { t } from "./i18n.js";

/** @import { Call } from "./types.js" */

export class Premove {
  /** @type {Call | null} */
  move = null;
  /** Whether the board is offering `guesses`, for a view that has no premoves of its own. */
  isChoosing = false;
  /** The moves with which the viewer's last turn began. @type {Call[]} */
  guesses = [];
  #wasTurn = false;

  /** @param {Call | null} move */
  set(move) {
    [this.move, this.isChoosing] = [move, false];
  }

  /**
   * Follow the game, and give up the premove if its turn has come.
   * @param {Call[]} expected @param {boolean} isAllowed
   * @returns {Call | undefined} The move to make now
   */
  follow(expected, isAllowed) {
    const isTurn = expected.length > 0;
    const chosen = JSON.stringify(this.move);
    if (isTurn && !this.#wasTurn) this.guesses = expected;
    this.#wasTurn = isTurn;
    if (isTurn || !isAllowed) this.set(null);
    return isAllowed ? expected.find((each) => JSON.stringify(each) === chosen) : undefined;
  }

  get status() {
    if (this.isChoosing) return t("Choose a premove.");
    return this.move && t("Premove: {move}.", { move: moveText(this.move) });
  }
}

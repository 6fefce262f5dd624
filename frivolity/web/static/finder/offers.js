// The site's games and their open tables, kept up to date.

import { on, patiently, whenConnected } from "../session.js";
import { attempt } from "../toast.js";

/**
 * @typedef {Offer & {description: string, icon: string | null, kind: string, parlors: string[],
 *   fewest_players: number, usual_minutes: number, on_front_page: boolean,
 *   tables: {state: string}[]}} Game
 * @typedef {{games: Game[], is_whole: boolean, icons: Record<string, string>}} LobbyChanged
 */

/** @param {AbortSignal} signal @param {(games: Game[]) => void} show */
export function watchLobby(signal, show) {
  /** @type {Map<string, Game>} */
  const known = new Map();
  /** @type {LobbyChanged["icons"] | undefined} */
  let pictures;
  const hear = (/** @type {LobbyChanged} */ { games, is_whole: isWhole, icons }) => {
    if (isWhole) {
      known.clear();
      pictures = icons;
    }
    if (!pictures) return; // News for the page before this one.
    for (const game of games) {
      known.set(game.parlor, { ...game, icon: pictures[game.icon ?? ""] ?? game.icon });
    }
    show([...known.values()]);
  };
  on("lobby", hear, signal);
  whenConnected(() => attempt(patiently(signal, "watch_lobby")), signal);
}

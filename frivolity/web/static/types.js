// JSDoc types for a game's view. docs/views.md has the contract.

/**
 * A call's name, without `game.`, and then its arguments.
 * @typedef {[name: string, ...args: any[]]} Call
 */

/**
 * @typedef {object} Moves
 * @property {Call[]} expected
 * @property {Call[]} optional
 * @property {boolean} [complete] False if the lists were cut short
 * @property {string[]} [examples] The names of the moves whose arguments are only examples
 */

/**
 * @typedef {{name: string, type: string, required: boolean, choices?: any[]}} Parameter
 * @typedef {{choices?: any[], min?: number, max?: number, step?: number}} Limits
 * @typedef {{key: string, label: string, type: string, default: any} & Limits} Option
 */

/**
 * What a ruleset declares, as `frivolity.get_ruleset` gives it.
 * @typedef {object} Declaration
 * @property {string} name
 * @property {string} uri
 * @property {string[]} seats
 * @property {Option[]} options
 * @property {Record<string, Parameter[]>} moves
 * @property {boolean} lists_moves
 * @property {boolean} has_view
 */

/**
 * What a view's `draw` is given.
 * @template [View=any] What the game's `view` hook returns
 * @template [Ui=Record<string, any>] What the view keeps in `ui`, which starts empty
 * @typedef {object} Table
 * @property {View} view The position, as the viewer may see it
 * @property {Call[]} calls The calls of this game that the viewer has heard
 * @property {string | null} seat The viewer's seat
 * @property {string[]} seats The seats in this game, in order
 * @property {Record<string, string>} names Who holds or last held each seat
 * @property {Record<string, any>} options Each option's value, by key
 * @property {boolean} over Whether the game has ended
 * @property {View | null} final_view The last position, once there is one; in a replay, at any step
 * @property {Record<string, any> | null} record The game's record, likewise
 * @property {boolean} [can_move] Whether the viewer is seated, and the game is in play
 * @property {boolean} [has_clocks] Whether the page shows the seats' clocks
 * @property {boolean} [is_slow] Whether the game's moves may take days
 * @property {Moves} moves What the viewer can do now
 * @property {(name: string, ...args: any[]) => unknown} play Makes a move
 * @property {boolean} can_premove Whether a move may be chosen out of turn
 * @property {Call | null} premove The move that is so chosen
 * @property {(...move: Call | []) => void} set_premove Chooses it, or with no arguments drops it
 * @property {string[]} [timers] The names of the game's running timers
 * @property {(name: string) => HTMLElement | null} clock Counts down one of the game's timers
 * @property {(token: string) => string} sentence The game's text for a token
 * @property {Partial<Ui>} ui Lasts for one game in one tab
 * @property {() => void} redraw Draws again, after a change to `ui`
 */

export {};

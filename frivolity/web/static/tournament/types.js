// What the operations on tournaments answer. site/tournaments/messages.py explains the members.

/**
 * @typedef {{id: string, name: string, parlor: string, game: string, format: string, terms: Terms,
 *   state: string, time: number | null, players: number}} Summary
 * @typedef {{places?: string[][], absent?: string[], scores?: Record<string, number>}} Result
 * @typedef {{round: number, board: number, table: string, game_id: string,
 *   seats: Record<string, Person>, result: Result | null, points: Record<string, number>}} Board
 * @typedef {{round: number, kind: string, points?: number, opponents?: string[], partner?: string,
 *   is_win?: boolean}} Cell
 * @typedef {{rank: number, player: Person, points: number, tie_breaks: number[], cells: Cell[],
 *   rating: number, is_withdrawn: boolean}} Row
 * @typedef {Page<Row> & {names: Record<string, string>}} Standings
 * @typedef {{players: string[], points: number[], games: number, is_decided: boolean,
 *   winner: string | null}} Match
 * @typedef {{time: number, by: Person | null, act: string, players: Person[], round: number,
 *   board: number}} Act
 */

/**
 * @typedef {{format: string, seats: number, least_seats: number, rounds: number,
 *   late_draws: number, cycles: number, unfinished: string, match_games: number,
 *   playoff_games: number}} Settings
 * @typedef {{is_by_invitation: boolean, needs_code: boolean, least_rating: number | null,
 *   most_rating: number | null, bots: string}} Entry
 * @typedef {Summary & {description: string, organiser: Person | null, settings: Settings,
 *   history_format: string,
 *   options: Record<string, unknown>, entry: Entry, repeat_days: number, minutes: number,
 *   game_minutes: number, ends: number | null, next_round: number | null, ending: string | null,
 *   rounds: number, in_play: number,
 *   method: string | null, tie_breaks: string[], podium: Row[],
 *   me: {is_withdrawn: boolean, row: Row | null, boards: Board[]} | null,
 *   may_organise: boolean, code: string, trouble: string}} Tournament
 */

export {};

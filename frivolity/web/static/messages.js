// The types of what the site sends and takes. This is no module, so every file can name them.

/**
 * @template T
 * @typedef {{items: T[], next: number | null, total?: number, is_complete: boolean}} Page
 */

/**
 * @typedef {Record<string, string>} Fields
 * @typedef {{account: string, name: string, kind: string}} Person
 * `kind` is member, bot_member, account, guest, bot or deleted.
 * @typedef {Person & {joined: number, is_moderator: boolean, is_here: boolean,
 *   is_organiser: boolean}} Profile
 * @typedef {{bank?: number, increment?: number, per_move?: number, rated?: boolean,
 *   takebacks?: boolean}} Terms
 * @typedef {{parlor: string, name: string, seat_count: number, terms: Terms}} Offer
 * @typedef {{name: string, people: Person[], is_guest: boolean, is_mine: boolean}} Team
 * @typedef {{id: string, parlor: string, game_id: string, game: string, end_time: string,
 *   seats: Record<string, Team>, winners: string[][], finished: boolean, has_replay: boolean,
 *   terms?: Terms, ratings?: Record<string, number[]>,
 *   rated?: string, void?: boolean, hidden?: boolean, aborted?: boolean}} PastGame
 * @typedef {{id: string, game: string, state: string, your_turn: boolean, challenged: boolean,
 *   seconds_left?: number, asked?: string, is_absent?: boolean, others: Person[]}} MyTable
 * @typedef {Page<MyTable> & {results: PastGame[],
 *   challenges: import("./club/challenges.js").Challenge[]}} MyGames
 * @typedef {{rating: number, deviation: number, games: number, provisional: boolean}} Rating
 * @typedef {Rating & {rank: number, player: Person}} Rung
 * @typedef {Page<Rung>} Ladder
 */

// The shapes of what the server sends. GET /api/schema describes the messages in full.

/** @import { Cell, Player, Snapshot, Value } from "#js/board/snapshot.js" */

/** @typedef {{name: string, symbol: string, kind: "agent" | "human" | "builtin", connected: boolean, held_ms?: number, rematch: boolean}} PlayerInfo */
/** @typedef {{code: string, message: string}} Refusal */
/** @typedef {{winner: Player | 0 | null, reason: string, players: Record<Player, string>}} Result */
/** @typedef {{move_ms?: number, bank_ms?: number, increment_ms?: number}} TimeControl */
/** @typedef {{variant: string, title: string | null, rules: string | null, details?: string[]}} ListedVariant */
/** @typedef {"waiting" | "playing" | "paused" | "series_over"} Status */

/**
 * @typedef {object} Room
 * @property {string} room
 * @property {string | null} [league] In the list of rooms, the league whose game it shows.
 * @property {string} variant
 * @property {Status} status
 * @property {Record<Player, PlayerInfo | null>} players
 * @property {Record<Player, number>} match_scores
 * @property {number} draws
 */

/**
 * @typedef {object} RoomDetails
 * @property {TimeControl & {position: string | null, games: number | null, first_to: number | null,
 *   opponent: string | null}} settings
 * @property {Record<Player, PlayerInfo | null>} left
 * @property {number | null} next_game_ms
 * @property {boolean} assisted
 * @property {string | null} game_id
 * @property {Cell[]} moves
 * @property {{player: Player, waited_ms: number, time_left_ms: number | null, late: boolean} | null} awaiting
 * @property {Record<Player, number> | null} [banks_ms]
 * @property {(Refusal & {player: Player, name: string, cell: Cell | null, game_id: string | null, ply: number, count: number}) | null} refused
 * @property {(Result & {game_id: string, stored: boolean}) | null} last_result
 * @property {Player | 0 | null} series_winner
 */

/** @typedef {Snapshot & Room & RoomDetails} Update */
/** @typedef {{turn: number, game_id: string, current_turn: Player, board: number[][], phase?: string}} State */

/**
 * @typedef {({type: "update"} & Update) | ({type: "state"} & State) | ({type: "error"} & Refusal)
 *   | {type: "setup", player_id: Player, room: string, name: string, resume: string}
 *   | {type: "game_over" | "series_over" | "pong"}} Message
 */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Options */

/**
 * The fields of a record that hold what its bots said. The lists have an entry for each move.
 * @typedef {{notes?: (string | null)[], output?: (string | null)[], fault_output?: string,
 *   notes_dropped?: Record<Player, boolean>}} Remarks
 */

/**
 * @typedef {Result & TimeControl & {id: string, variant: string, position?: string | null, starter: Player,
 *   moves: Cell[], times_ms?: number[], started_at?: string, room?: string, fault?: string,
 *   league?: string, versions?: Record<Player, string>, opening_plies?: number,
 *   rated?: boolean, assisted?: boolean} & Remarks} GameRecord
 */

/** @typedef {{current_turn: Player, best: Value & {move: Cell}, played: Value & {move: Cell}, blunder: boolean, proven: boolean}} MoveReview */
/** @typedef {MoveReview & {ply: number, before: Snapshot}} TurningPoint */
/** @typedef {"fault" | "move" | "start" | "resignation" | "unclear"} Cause */
/** @typedef {{cause: Cause, turning_point: TurningPoint | null}} Explanation */
/** @typedef {Value & {move: Cell | null, line: Cell[], picks?: number[], moves: (Value & {move: Cell})[]}} Analysis */

/** @type {readonly Player[]} */
export const PLAYERS = [1, 2];

/** @type {(player: Player) => Player} */
export const other = (player) => (player === 1 ? 2 : 1);

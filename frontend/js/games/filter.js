// Which games a list shows. The server applies this to its own games, and `matches` applies it to any others.

import { h } from "#js/lib/dom.js";
import { PLAYERS, other } from "#js/lib/protocol.js";

/** @import { GameRecord } from "#js/lib/protocol.js" */

/**
 * An empty text asks for nothing. Names are whole, and `result` and `version` are the player's.
 * @typedef {object} Filter
 * @property {string} [player]
 * @property {string} [opponent]
 * @property {string} [result] `win`, `draw` or `loss`.
 * @property {string} [version]
 * @property {string} [league]
 * @property {string} [room]
 * @property {string} [variant]
 * @property {boolean} [has_moves]
 */

/** @type {(game: Pick<GameRecord, "players" | "winner"> & Partial<GameRecord>, filter: Filter) => boolean} */
export function matches(game, { player, opponent, result, version, league, room, variant, has_moves: needsMoves }) {
  /** @type {(wanted: string | undefined, actual: string | undefined) => boolean} */
  const is = (wanted, actual) => !wanted || wanted.normalize() === actual;
  /** @type {typeof is} */
  const isPlace = (wanted, actual) => is(wanted?.toLowerCase(), actual?.toLowerCase());
  const hasPlayers = PLAYERS.some(
    (seat) =>
      is(player, game.players[seat]) &&
      is(opponent, game.players[other(seat)]) &&
      is(version, game.versions?.[seat]) &&
      (!result || game.winner === { win: seat, draw: 0, loss: other(seat) }[result]),
  );
  const hasTerms = isPlace(league, game.league) && isPlace(room, game.room) && is(variant, game.variant);
  return hasPlayers && hasTerms && !(needsMoves && game.moves?.length === 0);
}

/** The choice of a result, which means something only once there is a player. */
export class ResultSelect {
  /** @param {string | null} [chosen] */
  constructor(chosen) {
    const results = Object.entries({ "": "Any result", win: "Won", draw: "Drawn", loss: "Lost" });
    this.element = h(
      "select",
      {},
      results.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
    );
  }

  /** @param {string} player */
  valueFor(player) {
    this.element.disabled = !player;
    this.element.title = player ? "" : "Name a player first";
    if (!player) this.element.value = "";
    return this.element.value;
  }
}

// The projector's board, which shows the games of a league's best bots.
//
// Fast bots finish a game before anyone could see it, and settled ones play rarely. So a game that is still
// running is shown live, and otherwise a recent one is replayed at a pace that people can follow.

import { Board } from "../board/board.js";
import { Feed } from "../data/feed.js";
import { pass } from "../data/pass.js";
import { get, read } from "../data/requests.js";
import { hasCode, sleep } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { resultSentence } from "../lib/format.js";
import { PLAYERS } from "../lib/protocol.js";
import { Socket } from "../lib/socket.js";
import { badge } from "../ui/icons.js";
import { leaguePath } from "./model.js";

/** @import { Player, Snapshot } from "../board/snapshot.js" */
/** @import { GameRecord } from "../lib/protocol.js" */
/** @import { League } from "./model.js" */

/** @typedef {{room: string} | {game: GameRecord, states: Snapshot[]} | null} Feature A live room, or a recent game. */

/** Games are chosen among those of this many bots from the top. */
const TOP_BOTS = 4;
const MOVE_MS = 450;
const RESULT_MS = 2000;
const IDLE_MS = 1000;

export class Showcase {
  #frame = h("div", { class: "board-frame" });
  #board = new Board(this.#frame);
  #players = h("h2");
  #status = h("p", { class: "muted" }, "Waiting for a game");
  element = h("div", { class: "showcase" }, this.#players, this.#frame, this.#status);
  /** @type {Set<string>} */
  #replayed = new Set();

  /** @param {() => League} latest */
  async run(latest) {
    this.#board.show(await get("position", { variant: latest().variant }));
    await new Feed((/** @type {Feature} */ feature) => this.#show(feature), { everyMs: IDLE_MS }).follow(() =>
      this.#choose(latest()),
    );
  }

  /** @type {(players: Record<Player, string>, status: string) => void} */
  #caption(players, status) {
    refill(this.#players, players, () =>
      PLAYERS.map((player) => h("span", { class: "side" }, badge(player), h("bdi", {}, players[player]))),
    );
    refill(this.#status, status, () => status);
  }

  /** @type {(league: League) => Promise<Feature>} */
  async #choose(league) {
    const top = league.players.filter((player) => player.games || player.connected).slice(0, TOP_BOTS);
    const isTop = (/** @type {string} */ name) => top.some((player) => player.name === name);
    const running = async () => {
      /** @type {{games: {room: string, players: Record<Player, string>}[]}} */
      const { games } = await read(leaguePath(league.name, "/live"));
      return games.filter(({ players }) => Object.values(players).some(isTop));
    };
    const before = await running();
    if (before.length) {
      await sleep(IDLE_MS);
      const slow = (await running()).find(({ room }) => before.some((game) => game.room === room));
      if (slow) return slow;
    }
    const pages = await Promise.all(
      top.map(({ name }) => read("games", { league: league.name, player: name, limit: 4 })),
    );
    /** @type {GameRecord[]} */
    const recent = pages.flatMap((page) => page.games).filter((game) => game.winner !== null && !game.fault);
    if (recent.every(({ id }) => this.#replayed.has(id))) this.#replayed.clear();
    const fresh = recent.filter(({ id }) => !this.#replayed.has(id));
    const game = fresh.find(({ players }) => Object.values(players).every(isTop)) ?? fresh[0];
    if (!game) return null;
    this.#replayed.add(game.id);
    // It may have been pruned meanwhile.
    const found = await read(`games/${encodeURIComponent(game.id)}/states`).catch((error) =>
      hasCode(error, "not_found") ? null : Promise.reject(error),
    );
    return found && { game, states: [found.start, ...found.states] };
  }

  /** @param {Feature} feature */
  async #show(feature) {
    if (!feature) return;
    await ("room" in feature ? this.#watch(feature.room) : this.#replay(feature.game, feature.states));
    await sleep(RESULT_MS);
  }

  /** @type {(game: GameRecord, states: Snapshot[]) => Promise<void>} */
  async #replay(game, states) {
    this.#caption(game.players, "A recent game");
    for (const state of states) {
      this.#board.show(state);
      await sleep(MOVE_MS);
    }
    this.#caption(game.players, resultSentence(game));
  }

  /**
   * Follows a pair of games to its end.
   * @type {(room: string) => Promise<void>}
   */
  #watch(room) {
    return new Promise((resolve) => {
      const leave = () => {
        socket.close();
        resolve();
      };
      const socket = new Socket({
        hello: () => ({ client: "frontend", room, ...pass() }),
        receive: (update) => {
          if (update.type !== "update") return;
          const { players, status, last_result: result } = update;
          if (update.game_id) this.#board.show(update);
          if (players[1] && players[2]) this.#caption({ 1: players[1].name, 2: players[2].name }, "Live");
          if (status === "playing") return;
          if (result) this.#caption(result.players, resultSentence(result));
          leave();
        },
        refused: leave,
        dropped: () => setTimeout(leave),
      });
    });
  }
}

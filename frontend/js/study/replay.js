// A recorded game, from the store or from a file.

import { get } from "../data/requests.js";
import { downloadRecords } from "../games/record-files.js";
import { forgetButton, notesKeyButton } from "../league/member-key.js";
import { leagueLink } from "../league/model.js";
import { ApiError } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { PLAYERS } from "../lib/protocol.js";
import { dateText, resultSentence, standingText, timeControlText } from "../lib/format.js";
import { variantName } from "../lib/variants.js";
import { badge, icon } from "../ui/icons.js";
import { failure } from "../ui/notices.js";
import { goToCursor, cursorOptions, analysisAddress } from "./cursor.js";
import { serverTree } from "./server-tree.js";
import { Study } from "./study.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { GameRecord, Options } from "../lib/protocol.js" */

/** The server needs none of these to play a game through, and they can be longer than a request may be. */
const UNPLAYED_FIELDS = ["notes", "output", "fault_output"];

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  const path = `games/${encodeURIComponent(query.get("game") ?? "")}`;
  try {
    /** @type {GameRecord} */
    const record = await get(path);
    const { start, states } = await get(`${path}/states`);
    const tree = serverTree([start, ...states]);
    await goToCursor(tree, query);
    const { league } = record;
    const keys = h("div", { class: "row slot" }, notesKeyButton(record, path), league && forgetButton());
    const study = new Study({
      ...about(
        record,
        { view: "games", league },
        league && h("a", { href: leagueLink(league) }, league),
        keys,
      ),
      tree,
      address: () => ({ game: record.id, ...cursorOptions(tree) }),
    });
    fill(root, study.element);
    study.start();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const all = h("a", { class: "button primary", href: link({ view: "games" }) }, "See all games");
    fill(root, failure("This game cannot be shown", error, all));
  }
}

/**
 * The server checks the record and plays it through, but keeps nothing.
 * @param {GameRecord} record
 * @param {URLSearchParams} query The move to go to.
 * @param {Options} list Where this browser lists the games of its file.
 * @param {number} number Its place in that file, from 1.
 */
export async function studyOfRecord(record, query, list, number) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(record, (name, value) => (UNPLAYED_FIELDS.includes(name) ? undefined : value)),
  };
  const { start, states } = await get("states", {}, request);
  const tree = serverTree([start, ...states]);
  await goToCursor(tree, query);
  const back = h("a", { class: "small", href: link(list) }, "All games of this file");
  return new Study({
    ...about(record, list, record.league, back),
    tree,
    address: () => analysisAddress(tree, record.opening_plies),
    ownAddress: () => ({ view: "games", file: list.file, open: number, ...cursorOptions(tree) }),
  });
}

/**
 * @param {GameRecord} record
 * @param {Options} list The games among which a player's name leads to theirs.
 * @param {Child} league Its name, or a link to it.
 * @param {Child} extra Goes under the facts.
 */
function about(record, list, league, extra) {
  const { players, versions, winner, variant } = record;
  setTitle(`${players[1]} v ${players[2]}`);
  const versionOf = (/** @type {1 | 2} */ player) => ["version ", h("bdi", {}, versions?.[player])];
  const sides = PLAYERS.map((player) =>
    h(
      "span",
      { class: "side" },
      badge(player),
      h(
        "span",
        { class: "side-name" },
        h("a", { href: link({ ...list, player: players[player] }) }, h("bdi", {}, players[player])),
        versions && h("span", { class: "muted version wide-only" }, versionOf(player)),
      ),
      h("span", { class: "points" }, winner === null ? "–" : winner === 0 ? "½" : Number(winner === player)),
    ),
  );
  // A league's rooms have made-up names.
  const place = league ? null : record.room;
  const facts = [
    variantName(variant),
    timeControlText(record),
    standingText(record),
    place,
    dateText(record.started_at),
  ];
  const dropped = PLAYERS.filter((player) => record.notes_dropped?.[player]).map((player) => players[player]);
  const heading = h("div", { class: "card matchup study-heading" }, h("h1", {}, sides));
  /** @type {Child[]} */
  const details = [
    h(
      "div",
      { class: "small" },
      h("p", {}, resultSentence(record)),
      PLAYERS.map(
        (player) => versions && h("p", { class: "narrow-only" }, badge(player), " ", versionOf(player)),
      ),
      h("p", { class: "muted" }, league ? ["League ", league, " · "] : [], facts.filter(Boolean).join(" · ")),
    ),
    dropped.length > 0 &&
      h(
        "p",
        { class: "muted small" },
        `The notes of ${dropped.join(" and ")} were dropped to make room for newer ones.`,
      ),
    extra,
  ];
  const onclick = () => downloadRecords([record], record.id);
  const action = h(
    "button",
    { class: "compact", title: "Download the record", onclick },
    icon("download"),
    "Record",
  );
  return { heading, details, action, record };
}

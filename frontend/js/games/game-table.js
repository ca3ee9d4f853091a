import { h } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { dateText, endingText, standingText } from "../lib/format.js";
import { variantName } from "../lib/variants.js";
import { badge } from "../ui/icons.js";

/** @import { GameRecord } from "../lib/protocol.js" */

/** A list of games that grows by pages. Each row opens its game. */
export class GameTable {
  #body = h("tbody");
  #more = h("button", { hidden: true }, "Show more");
  #linkTo;

  /** @param {(record: GameRecord) => string} linkTo */
  constructor(linkTo) {
    this.#linkTo = linkTo;
    const columns = [
      ["Players"],
      ["Result"],
      ["Variant", "wide-only"],
      ["Moves", "number"],
      ["Where", "wide-only"],
      ["Played", "wide-only"],
    ];
    const head = h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map(([title, style]) => h("th", { class: style }, title)),
      ),
    );
    this.element = h(
      "div",
      { class: "stack" },
      h("div", { class: "card flush" }, h("table", { class: "games" }, head, this.#body)),
      this.#more,
    );
  }

  /** @type {(records: GameRecord[], onMore: (() => unknown) | null) => void} */
  add(records, onMore) {
    this.#body.append(...records.map((record) => this.#row(record)));
    this.#more.hidden = !onMore;
    this.#more.onclick = async () => {
      if (this.#more.ariaDisabled === "true") return;
      this.#more.ariaDisabled = "true";
      await onMore?.();
      this.#more.ariaDisabled = null;
    };
  }

  /** @param {GameRecord} record */
  #row(record) {
    const { players, winner } = record;
    const sides = PLAYERS.map((player) =>
      h(
        "span",
        { class: winner === player ? "side won" : "side" },
        badge(player),
        h("bdi", {}, players[player]),
      ),
    );
    const standing = standingText(record);
    return h(
      "tr",
      {},
      h("td", { class: "who" }, h("a", { href: this.#linkTo(record) }, sides)),
      h(
        "td",
        { class: "result" },
        h("strong", {}, winner === null ? "–" : ["½–½", "1–0", "0–1"][winner]),
        h("span", { class: "muted small" }, endingText(record)),
        standing && h("span", { class: "muted standing" }, standing),
      ),
      h("td", { class: "wide-only" }, variantName(record.variant)),
      h("td", { class: "number" }, record.moves.length),
      h("td", { class: "wide-only muted room" }, record.league ? `League ${record.league}` : record.room),
      h("td", { class: "wide-only muted" }, dateText(record.started_at)),
    );
  }
}

// The form that starts a series.

import { get } from "../data/requests.js";
import { lessonOffer } from "../learn/offer.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, newRoomName } from "../lib/links.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { browserStore } from "../lib/storage.js";
import { pluralize } from "../lib/format.js";
import { variantCalled, variantName, variantRules } from "../lib/variants.js";
import { Board } from "../board/board.js";
import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { AddressReader } from "../ui/address-reader.js";
import { BUILT_IN_PLAYERS, Options, field, isBuiltIn, select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { rulesButton } from "../ui/rules.js";
import { ensureToken } from "../data/token.js";
import { VariantPicker } from "../ui/variant-picker.js";
import { Identity, nameOrDefault } from "./identity.js";
import { castInAddress } from "./retry.js";
import { latestSeat } from "./seat.js";
import { sitDown } from "./table.js";
import { TimeControlPicker } from "./time-control-picker.js";
import { waitingAgents } from "./waiting-agents.js";

/** @import { Player, Snapshot, Symbols } from "../board/snapshot.js" */
/** @import { Choice } from "../ui/fields.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Cast } from "./retry.js" */
/** @import { Seat } from "./seat.js" */

/** Long enough to see how a game ended, whatever pace the server sets for bots. */
const PAUSE_MS = 2500;

/** @type {[value: string, icon: IconName, label: string, start: string][]} */
const OPPONENTS = [
  ["bot", "bot", "A built-in bot", "Start"],
  ["friend", "link", "A friend, by link", "Start and get the link"],
  ["both", "people", "Two at this screen", "Start"],
  ["agent", "agent", "An agent", "Open a room for an agent"],
];

/** @type {Choice[]} */
const LENGTHS = [
  ["one", "One game"],
  ["five", "Best of five"],
  ...Array.from(
    { length: 10 },
    (_, i) => /** @type {Choice} */ ([`${i + 1}`, `First to ${pluralize(i + 1, "win")}`]),
  ),
];

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Play");
  const address = new AddressReader(query);
  const variant = address.choice("variant", variantCalled);
  const opponent = address.choice("opponent", (text) =>
    isBuiltIn(text) ? text : OPPONENTS.find(([value]) => value === text)?.[0],
  );
  const position = query.get("position");
  const start = position ? await get("position", { variant, position }) : null;
  const form = new NewGameForm(variant, start, opponent, start && castInAddress(query));
  form.element.onsubmit = async (event) => {
    event.preventDefault();
    await form.validate();
    if (!form.element.reportValidity() || !(await ensureToken())) return;
    const seat = form.submit();
    history.replaceState(null, "", link({ play: seat.room }));
    sitDown(root, seat);
  };
  const held = latestSeat();
  const back = held && h("a", { class: "button", href: link({ play: held.room }) }, "Back to your game");
  fill(
    root,
    h(
      "div",
      { class: "page stack" },
      lessonOffer(),
      h("div", { class: "row spread" }, h("h1", {}, "New game"), back),
      address.notice,
      form.element,
    ),
  );
  form.refresh();
}

class NewGameForm {
  /** @type {Record<string, string | undefined>} What was chosen last time. */
  #last = browserStore.get("new-game") ?? {};
  #opponent = new Options(
    "Opponent",
    OPPONENTS.map(([value, picture, label]) => [value, [icon(picture), label]]),
    this.#last.opponent,
    "tiles",
  );
  #level = select(BUILT_IN_PLAYERS, this.#last.level ?? "level:3");
  #levelField = field("Strength", this.#level);
  #agents = waitingAgents(() => {
    browserStore.set("name", this.#me.name);
    return this.#me.symbol;
  });
  #me;
  #them;
  #starter;
  #next = new Options(
    "Next game or rematch",
    [
      ["alternate", "Take turns"],
      ["loser", "Loser starts"],
    ],
    this.#last.next,
  );
  #length = select(LENGTHS, this.#last.length);
  #time = new TimeControlPicker(this.#last);
  #rules = h("p", { class: "muted small" });
  #submit = h("button", { class: "primary large start" });
  #variant;
  #start;
  #cast;
  /** @type {Board | null} */
  #preview = null;

  /**
   * @param {string | null} variant
   * @param {Snapshot | null} start The position to play from, if not the empty board.
   * @param {string | null} opponent A built-in player or a kind of opponent to offer.
   * @param {Cast | null} cast Who was who in the game that is to be played on.
   */
  constructor(variant, start, opponent, cast) {
    if (opponent && isBuiltIn(opponent)) this.#level.value = opponent;
    const kind = isBuiltIn(opponent) ? "bot" : OPPONENTS.find(([value]) => value === opponent)?.[0];
    if (kind) this.#opponent.value = kind;
    const { theirName, symbol = "X", theirSymbol = "O" } = this.#last;
    const [mine, theirs] = cast ? [cast.side, other(cast.side)] : PLAYERS;
    this.#me = new Identity(mine, "Your", {
      name: cast?.names[mine] ?? browserStore.get("name"),
      symbol: cast?.symbols[mine] ?? symbol,
    });
    this.#them = new Identity(theirs, "Their", {
      name: cast ? cast.names[theirs] : theirName,
      symbol: cast?.symbols[theirs] ?? theirSymbol,
    });
    this.#starter = starterOptions(start, this.#last.starter);
    if (cast) {
      this.#starter.value = cast.side === start?.current_turn ? "me" : "them";
      this.#length.value = "one";
    }
    this.#start = start;
    this.#cast = cast;
    this.#variant = new VariantPicker(variant ?? this.#last.variant ?? null);
    const rules = h(
      "div",
      { class: "rules-line" },
      this.#rules,
      rulesButton(() => this.#variantName),
    );
    const game = h(
      "div",
      { class: "pair" },
      start ? this.#startPreview(start) : this.#variant.element,
      this.#levelField,
    );
    this.element = h(
      "form",
      { class: "stack", oninput: (/** @type {Event} */ event) => this.refresh(event.target) },
      h("div", { class: "card stack" }, this.#opponent.element, this.#agents.element),
      h(
        "div",
        { class: "pair" },
        h(
          "div",
          { class: "card stack" },
          game,
          rules,
          h("div", { class: "halves" }, field("Series", this.#length), this.#time.moveField),
          this.#time.bankFields,
          h("div", { class: "pair" }, this.#starter.element, this.#next.element),
        ),
        h("div", { class: "card stack players" }, this.#me.element, this.#them.element),
      ),
      this.#submit,
    );
  }

  get #variantName() {
    return this.#start?.variant ?? this.#variant.value;
  }

  validate() {
    return Promise.all([this.#me.validate(), this.#them.validate(this.#me)]);
  }

  /** @param {EventTarget | null} [edited] */
  refresh(edited) {
    const opponent = this.#opponent.value;
    this.#levelField.hidden = opponent !== "bot";
    this.#agents.setShown(opponent === "agent");
    this.#them.askName(opponent === "both");
    this.#next.element.hidden = Boolean(this.#start);
    fill(this.#rules, variantRules(this.#variantName));
    fill(this.#submit, OPPONENTS.find(([value]) => value === opponent)?.[3]);

    // Taking the other's X or O hands them the one that is left.
    const mineChanged = edited instanceof Node && this.#me.element.contains(edited);
    const [changed, rest] = mineChanged ? [this.#me, this.#them] : [this.#them, this.#me];
    if (changed.symbol === rest.symbol && ["X", "O"].includes(rest.symbol)) {
      rest.symbol = rest.symbol === "X" ? "O" : "X";
    }
    if (this.#keepsMarks) this.#matchSides(edited);
    const mine = this.#mySeat;
    this.#me.player = mine;
    this.#them.player = other(mine);
    const [first, second] = this.#bySeat;
    const symbols = { 1: first.symbol || DEFAULT_SYMBOLS[1], 2: second.symbol || DEFAULT_SYMBOLS[2] };
    if (this.#start) this.#preview?.show(this.#start, { symbols });
    this.validate();
  }

  /** @returns {Symbols} Those in which the position was drawn before it came here. */
  get #marks() {
    return this.#cast?.symbols ?? DEFAULT_SYMBOLS;
  }

  /** From a position, these symbols stay with the marks that are on the board. */
  get #keepsMarks() {
    const chosen = [this.#me.symbol, this.#them.symbol];
    return Boolean(this.#start) && PLAYERS.every((seat) => chosen.includes(this.#marks[seat]));
  }

  /**
   * A position fixes which seat starts, so there the choice of who starts is a choice of seat. Otherwise X and O take
   * the seats that a record gives them, so that a replay shows them as they were.
   * @returns {Player}
   */
  get #mySeat() {
    const first = this.#start?.current_turn;
    if (first) return this.#starter.value === "me" ? first : other(first);
    return this.#me.symbol === "O" || this.#them.symbol === "X" ? 2 : 1;
  }

  get #bySeat() {
    return this.#mySeat === 1 ? [this.#me, this.#them] : [this.#them, this.#me];
  }

  /**
   * Where marks are kept, the choice of a symbol and that of a side are one.
   * @param {EventTarget | null} [edited]
   */
  #matchSides(edited) {
    if (edited instanceof Element && edited.closest(".symbol-field"))
      this.#starter.value = this.#me.symbol === this.#marks[this.#start?.current_turn ?? 1] ? "me" : "them";
    this.#me.symbol = this.#marks[this.#mySeat];
    this.#them.symbol = this.#marks[other(this.#mySeat)];
  }

  /** @param {Snapshot} start */
  #startPreview({ variant, position }) {
    const picture = h("div", { class: "thumbnail" });
    this.#preview = new Board(picture);
    const edit = h("a", { href: link({ view: "editor", variant, position }) }, "Edit it");
    return h("div", { class: "stack" }, h("p", {}, `${variantName(variant)}, from this position. `, edit), picture);
  }

  /** @returns {Seat} */
  submit() {
    this.#agents.setShown(false);
    const opponent = this.#opponent.value;
    const length = this.#length.value;
    const start = this.#start;
    const me = this.#me;
    const them = this.#them;
    const chosen = {
      opponent,
      length,
      level: this.#level.value,
      variant: this.#variant.value,
      symbol: me.symbol,
      theirName: them.name,
      theirSymbol: them.symbol,
      starter: this.#starter.value,
      next: this.#next.value,
      ...this.#time.value,
    };
    // A retry's choices are the old game's, and a position decides some for one game only.
    if (!this.#cast) {
      const { symbol, theirSymbol, starter } = start ? this.#last : chosen;
      browserStore.set("new-game", { ...chosen, symbol, theirSymbol, starter });
      browserStore.set("name", me.name);
    }

    const iStart = chosen.starter === "random" ? Math.random() < 0.5 : chosen.starter === "me";
    const mySeat = this.#mySeat;
    const [first, second] = opponent === "both" ? this.#bySeat : [me, them];
    // With two at one screen nobody can be called "you".
    const [name, opponentName] =
      opponent === "both"
        ? [nameOrDefault(first.name, 1, second.name), nameOrDefault(second.name, 2, first.name)]
        : [first.name, null];
    // In a series from a position the players change seats, and X and O must not go with them.
    const staysPlain = this.#keepsMarks && PLAYERS.every((seat) => this.#marks[seat] === DEFAULT_SYMBOLS[seat]);
    const hello = {
      seat: opponent === "both" ? "both" : mySeat,
      name,
      opponent_name: opponentName,
      ...(staysPlain ? {} : { symbol: first.symbol, opponent_symbol: second.symbol }),
      opponent: opponent === "bot" ? chosen.level : null,
      ...(start
        ? { variant: start.variant, position: start.position, next_starter: length === "one" ? "same" : null }
        : { variant: chosen.variant, starter: iStart ? mySeat : other(mySeat), next_starter: chosen.next }),
      ...(length === "one"
        ? { games: 1 }
        : length === "five"
          ? { games: 5, first_to: 3 }
          : { first_to: +length }),
      ...this.#time.options,
      pause_ms: PAUSE_MS,
    };
    const invites = opponent === "friend" || opponent === "agent" ? opponent : undefined;
    // Only a player who needs nobody's consent can take a rematch to another room.
    const starter = !invites && this.#cast?.rematch;
    const rematchHello = starter ? { ...hello, position: null, starter, next_starter: chosen.next } : undefined;
    return { room: newRoomName("game"), hello, invites, rematchHello };
  }
}

/** @type {(start: Snapshot | null, last: string | undefined) => Options} */
function starterOptions(start, last) {
  /** @type {Choice[]} */
  const choices = [
    ["me", "You"],
    ["them", "They"],
  ];
  return start
    ? new Options("Who starts", choices)
    : new Options("Who starts", [...choices, ["random", "Random"]], last);
}

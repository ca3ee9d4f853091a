// The form that starts a series.

import { lessonOffer } from "../learn/offer.js";
import { api } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, newRoomName } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { browserStore } from "../lib/storage.js";
import { pluralize } from "../lib/format.js";
import { variantName, variantRules } from "../lib/variants.js";
import { Board } from "../board/board.js";
import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { BUILT_IN_PLAYERS, Options, field, select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { rulesButton } from "../ui/rules.js";
import { ensureToken } from "../ui/token.js";
import { VariantPicker } from "../ui/variant-picker.js";
import { Identity } from "./identity.js";
import { latestSeat } from "./seat.js";
import { sitDown } from "./table.js";
import { TimeControlPicker } from "./time-control-picker.js";
import { waitingAgents } from "./waiting-agents.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Choice } from "../ui/fields.js" */
/** @import { IconName } from "../ui/icons.js" */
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
  const variant = query.get("variant");
  const position = query.get("position");
  const start = position ? await api("position", { variant, position }) : null;
  const form = new NewGameForm(variant, start, query.get("opponent"));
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
  #me = new Identity(1, "Your", { name: browserStore.get("name"), symbol: this.#last.symbol ?? "X" });
  #them = new Identity(2, "Their", { name: this.#last.theirName, symbol: this.#last.theirSymbol ?? "O" });
  #starter;
  #next = new Options(
    "Next game",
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

  /**
   * @param {string | null} variant
   * @param {Snapshot | null} start The position to play from, if not the empty board.
   * @param {string | null} opponent A built-in player to offer.
   */
  constructor(variant, start, opponent) {
    if (opponent && BUILT_IN_PLAYERS.some(([spec]) => spec === opponent)) {
      this.#opponent.value = "bot";
      this.#level.value = opponent;
    }
    this.#starter = starterOptions(start, this.#last.starter);
    this.#start = start;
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
      start ? startPreview(start) : this.#variant.element,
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
    this.#agents.element.hidden = opponent !== "agent";
    this.#agents.refresh();
    this.#them.askName(opponent === "both");
    this.#next.element.hidden = this.#length.value === "one" || Boolean(this.#start);
    fill(this.#rules, variantRules(this.#variantName));
    fill(this.#submit, OPPONENTS.find(([value]) => value === opponent)?.[3]);

    // Taking the other's X or O hands them the one that is left.
    const mineChanged = edited instanceof Node && this.#me.element.contains(edited);
    const [changed, rest] = mineChanged ? [this.#me, this.#them] : [this.#them, this.#me];
    if (changed.symbol === rest.symbol && ["X", "O"].includes(rest.symbol)) {
      rest.symbol = rest.symbol === "X" ? "O" : "X";
    }
    if (this.#keepsMarks) this.#matchSides(edited);
    this.validate();
  }

  /** From a position, X and O stay with the marks that are on the board. */
  get #keepsMarks() {
    return Boolean(this.#start) && [this.#me.symbol, this.#them.symbol].sort().join("") === "OX";
  }

  /**
   * There the choice of a symbol and that of a side are one.
   * @param {EventTarget | null} [edited]
   */
  #matchSides(edited) {
    const first = this.#start?.current_turn ?? 1;
    if (edited instanceof Element && edited.closest(".symbol-field")) {
      this.#starter.value = this.#me.symbol === DEFAULT_SYMBOLS[first] ? "me" : "them";
    }
    const mine = this.#starter.value === "me" ? first : other(first);
    this.#me.symbol = DEFAULT_SYMBOLS[mine];
    this.#them.symbol = DEFAULT_SYMBOLS[other(mine)];
    this.#me.player = mine;
    this.#them.player = other(mine);
  }

  /** @returns {Seat} */
  submit() {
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
    // A position decides some of these for one game only.
    const { symbol, theirSymbol, starter } = start ? this.#last : chosen;
    browserStore.set("new-game", { ...chosen, symbol, theirSymbol, starter });
    browserStore.set("name", me.name);

    const iStart = chosen.starter === "random" ? Math.random() < 0.5 : chosen.starter === "me";
    // A position fixes which seat starts, so there the choice of who starts is a choice of seat.
    const mySeat = !start ? 1 : iStart ? start.current_turn : other(start.current_turn);
    const [first, second] = opponent === "both" && mySeat === 2 ? [them, me] : [me, them];
    // With two at one screen nobody can be called "you".
    const [name, opponentName] =
      opponent === "both" ? [first.name || "Player 1", second.name || "Player 2"] : [first.name, null];
    const hello = {
      seat: opponent === "both" ? "both" : mySeat,
      name,
      opponent_name: opponentName,
      ...(this.#keepsMarks ? {} : { symbol: first.symbol, opponent_symbol: second.symbol }),
      opponent: opponent === "bot" ? chosen.level : null,
      ...(start
        ? { variant: start.variant, position: start.position }
        : { variant: chosen.variant, starter: iStart ? 1 : 2, next_starter: chosen.next }),
      ...(length === "one"
        ? { games: 1 }
        : length === "five"
          ? { games: 5, first_to: 3 }
          : { first_to: +length }),
      ...this.#time.options,
      pause_ms: PAUSE_MS,
    };
    const invites = opponent === "friend" || opponent === "agent" ? opponent : undefined;
    return { room: newRoomName("game"), hello, invites };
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

/** @param {Snapshot} start */
function startPreview(start) {
  const { variant, position } = start;
  const picture = h("div", { class: "thumbnail" });
  new Board(picture).show(start);
  const edit = h("a", { href: link({ view: "editor", variant, position }) }, "Edit it");
  return h(
    "div",
    { class: "stack" },
    h("p", {}, `${variantName(variant)}, from this position. `, edit),
    picture,
  );
}

// The words and buttons for each state of a room. No browser is needed.

import { expect, test } from "@playwright/test";

import { accountOf } from "../../frontend/js/room/account.js";

const person = (name, more) => ({
  name,
  symbol: name[0],
  kind: "human",
  connected: true,
  rematch: false,
  ...more,
});
const ada = person("Ada");
const sam = person("Sam");
const away = person("Sam", { connected: false, held_ms: 90_000 });
const agent = person("student", { kind: "agent" });
const level = person("level:1", { kind: "builtin" });

const WAITING = {
  status: "waiting",
  players: { 1: null, 2: null },
  left: { 1: null, 2: null },
  settings: {},
  match_scores: { 1: 0, 2: 0 },
  draws: 0,
  current_turn: 1,
  moves: [],
  game_id: null,
  last_result: null,
};
const PLAYING = { ...WAITING, status: "playing", players: { 1: ada, 2: sam }, game_id: "g" };
const ended = (status, reason, names = { 1: "Ada", 2: "Sam" }) => ({
  ...PLAYING,
  status,
  moves: [[0, 0]],
  match_scores: { 1: 1, 2: 0 },
  series_winner: 1,
  last_result: { game_id: "g", winner: 1, reason, players: names },
});
const OVER = { ...ended("series_over", "timeout"), settings: { games: 1 } };
const seats = (first, second, left = {}) => ({
  players: { 1: first, 2: second },
  left: { 1: null, 2: null, ...left },
});

const ME = { mine: [1] };
const VIEWER = { mine: [] };

/** Each case is an update, who looks, the words, and the buttons, in brackets if disabled, with whom to invite. */
const CASES = {
  "an empty room": [
    WAITING,
    VIEWER,
    "Waiting for players | The game starts when both seats are taken.",
    "+anyone",
  ],
  "a host who waits": [
    { ...WAITING, ...seats(ada, null) },
    { ...ME, invites: "friend" },
    "Waiting for an opponent | The game starts when they sit down.",
    "newGame +friend",
  ],
  "a friend who is away before the start": [
    { ...WAITING, status: "paused", ...seats(ada, away) },
    ME,
    "Sam is away | The seat is held for 1:29.",
    "newGame",
  ],
  "my turn": [PLAYING, ME, "Your move | Move 1", "resign leave"],
  "my turn, with the friend away": [
    { ...PLAYING, ...seats(ada, away) },
    ME,
    "Your move | Sam is away. | The seat is held for 1:29.",
    "resign leave",
  ],
  "a move on its way": [PLAYING, { ...ME, isSending: true }, "Sending your move…", "resign leave"],
  "a dead link": [
    PLAYING,
    { ...ME, isOffline: true },
    "No connection | Trying again. Your seat is held meanwhile.",
    "leave",
  ],
  "a first move against a built-in player": [
    { ...PLAYING, ...seats(ada, level) },
    ME,
    "Your move | Move 1",
    "(takeback) hint resign leave",
  ],
  "its reply": [
    { ...PLAYING, ...seats(ada, level), moves: [[0, 0]], current_turn: 2 },
    ME,
    "level:1 to move | Move 2",
    "takeback (hint) resign leave",
  ],
  "a pause": [
    { ...ended("paused", "line"), next_game_ms: 2500 },
    ME,
    "You win | With a line, after 1 move. | The next game starts in 2 s.",
    "leave",
  ],
  "a loss": [OVER, { mine: [2] }, "Ada wins | You ran out of time.", "rematch newGame replay"],
  "a rematch that I asked for": [
    { ...OVER, ...seats({ ...ada, rematch: true }, sam) },
    ME,
    "You win | Sam ran out of time. Waiting for Sam to accept a rematch.",
    "(rematch) newGame replay",
  ],
  "no rematch with a friend who is away": [
    { ...OVER, ...seats({ ...ada, rematch: true }, away) },
    ME,
    "You win | Sam ran out of time. Sam is away. | The seat is held for 1:29.",
    "newGame replay",
  ],
  "nor with one who has left": [
    { ...OVER, ...seats({ ...ada, rematch: true }, null, { 2: sam }) },
    ME,
    "You win | Sam ran out of time. Sam has left.",
    "newGame replay +friend",
  ],
  "an agent that left with the series": [
    { ...ended("series_over", "line", { 1: "Ada", 2: "student" }), ...seats(ada, null, { 2: agent }) },
    ME,
    "You win the series | It ended 1–0. student has left. Start it again for a rematch.",
    "newGame replay +agent",
  ],
  "a drawn series whose players have gone": [
    {
      ...ended("series_over", "line"),
      ...seats(null, null, { 1: ada, 2: sam }),
      series_winner: 0,
      match_scores: { 1: 1, 2: 1 },
    },
    VIEWER,
    "The series is drawn | It ended 1–1.",
    "replay +anyone",
  ],
  "a bot that was killed": [
    {
      ...ended("waiting", "disconnect", { 1: "level:1", 2: "student" }),
      ...seats(null, null, { 1: level, 2: agent }),
    },
    VIEWER,
    "student left | level:1 wins.",
    "replay +anyone",
  ],
  "a newcomer beside the last players' game": [
    { ...ended("waiting", "line"), ...seats(agent, null) },
    VIEWER,
    "Waiting for an opponent | student is ready.",
    "replay +anyone",
  ],
  "a stand-in": [{ ...PLAYING, ...seats(agent, level) }, VIEWER, "student to move | Move 1", "replay unseat"],
  "an arena's table between games": [
    { ...ended("waiting", "line"), ...seats(null, null) },
    { ...VIEWER, isArena: true },
    "Ada wins | With a line, after 1 move.",
    "replay",
  ],
};

for (const [name, [update, onlooker, words, offers]] of Object.entries(CASES)) {
  test(`the account of ${name}`, () => {
    const { headline, detail, countdown, buttons, disabled, invitation } = accountOf(update, onlooker, 1000);
    expect([headline, detail, countdown].filter(Boolean).join(" | ")).toBe(words);
    const named = buttons.map((button) => (disabled.includes(button) ? `(${button})` : button));
    expect([...named, invitation && `+${invitation}`].filter(Boolean).join(" ")).toBe(offers);
  });
}

test("the last game is mine by name, since a series from a position swaps the seats", () => {
  const update = { ...ended("playing", "resign"), ...seats(sam, ada), game_id: "next" };
  expect(accountOf(update, { mine: [2] }).lastGame).toBe("You win. Sam resigned.");
});

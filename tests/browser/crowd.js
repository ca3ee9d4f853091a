// A class as it really is: thirty members, names of up to 25 letters, many versions, long notes and a crash.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const FIRST_NAMES = ["Maria", "Christopher", "Oluwadamilola", "Zoë", "Muhammad", "Anne-Sophie", "Bo"];
const LAST_NAMES = ["Santos", "Wu", "Silva", "Featherston"];

/** The first two have 25 letters each, and one of them has no space to wrap at. */
export const NAMES = [
  "Maximiliana Wojciechowska",
  "AlphaBetaMonteCarloMaster",
  ...LAST_NAMES.flatMap((last) => FIRST_NAMES.map((first) => `${first} ${last}`)),
];

export const LEAGUE = "artificial-intelligence-27";

export const CRASH =
  "crashed with IndexError: list index out of range. It exited with status 1 in the middle of the game";

const TRACEBACK = [
  "Traceback (most recent call last):",
  ...Array(6).fill(
    '  File "/home/student/course/.venv/lib/python3.12/site-packages/uttt/_agent.py", line 87, in _answer',
  ),
  "IndexError: list index out of range",
].join("\n");

const note = (ply) => `move ${ply + 1}: depth=9 nodes=1204877 score=-0.37 pv=${"4,4 3,3 0,0 ".repeat(20)}`;

/** Writes records as a file in the server's folder. */
export async function saveRecords(server, records, name = "records.jsonl") {
  const file = join(server.folder, name);
  await writeFile(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return file;
}

/** Runs a command on the server's database, and gives what it printed. */
export async function onStore(server, ...args) {
  const command = server.uttt(...args, ...server.flags.slice(0, 2));
  const [status] = await command.ended;
  if (status !== 0) throw new Error(command.output);
  return command.stdoutText;
}

export const importRecords = async (server, records) =>
  onStore(server, "import", await saveRecords(server, records));

async function randomGames(server, count) {
  const out = join(server.folder, "random");
  await server.uttt(
    "match",
    "a=random",
    "b=random",
    "--games",
    `${count}`,
    "--seed",
    "1",
    "--move-ms",
    "60000",
    "--out",
    out,
  ).ended;
  const records = (await readFile(join(out, "games.jsonl"), "utf8")).trim().split("\n").map(JSON.parse);
  records.sort((a, b) => a.schedule.pair - b.schedule.pair || a.schedule.leg - b.schedule.leg);
  return records.map(({ format, variant, starter, moves, winner, reason, opening_plies }) => ({
    ...{ format, variant, starter, moves, winner, reason, opening_plies },
    rated: true,
    started_at: "2026-10-01T09:30:00Z",
  }));
}

/**
 * Stores the league's games, and those with the ids `noted` and `crashed`, which the first member lost to the second.
 * It gives the first member's key, and a file of games with their notes and output.
 */
export async function seatCrowd(server) {
  const [games] = await Promise.all([
    randomGames(server, 600),
    onStore(server, "league", "create", LEAGUE, "--public"),
  ]);
  const keys = await onStore(server, "league", "enroll", LEAGUE, ...NAMES.map((name) => `--name=${name}`));
  const league = games.map((game, index) => {
    const member = index % NAMES.length;
    const round = Math.floor(index / NAMES.length);
    const opponent = round % 3 ? NAMES[(member + round) % NAMES.length] : "level:2";
    const versions = { 1: "5f3a9c1e", 2: round % 3 ? "5f3a9c1e" : "1" };
    return { ...game, id: `g${index}`, league: LEAGUE, players: { 1: NAMES[member], 2: opponent }, versions };
  });
  const lost = games.find(({ winner }) => winner === 2);
  const pair = { league: LEAGUE, players: { 1: NAMES[0], 2: NAMES[1] } };
  const tries = Array.from({ length: 7 }, (_, at) => ({
    ...games[at],
    ...pair,
    id: `try${at}`,
    versions: { 1: `with-a-longer-search-${at}`, 2: "5f3a9c1e" },
  }));
  const noted = {
    ...lost,
    ...pair,
    id: "noted",
    versions: league[30].versions,
    notes: lost.moves.map((_, ply) => note(ply)),
  };
  const moves = lost.moves.slice(0, 12);
  const crashed = {
    ...noted,
    id: "crashed",
    moves,
    notes: noted.notes.slice(0, 12),
    reason: "disconnect",
    fault: CRASH,
  };
  const casual = games.slice(0, 30).map((game, at) => ({
    ...game,
    id: `casual${at}`,
    room: "friday-afternoon-lab-group-b",
    players: { 1: NAMES[at % 3], 2: NAMES[3 + (at % 5)] },
  }));
  await importRecords(server, [...casual, ...tries, ...league, noted, crashed]);
  const printed = [
    { ...crashed, fault_output: TRACEBACK },
    { ...noted, output: noted.notes },
    ...league.slice(0, 90),
  ];
  return {
    key: /,(uttt_\w+)/.exec(keys)[1],
    file: await saveRecords(server, printed, "week-seven-tournament.jsonl"),
  };
}

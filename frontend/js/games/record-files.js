// Files of records, in and out. Whether a record is a possible game is for the server to say.

import { api } from "../lib/api.js";

/** @import { GameRecord } from "../lib/protocol.js" */

/** @typedef {{records: GameRecord[], problems: string[]}} FoundRecords */

/** Browsers cannot hold a string of much more than twice this. */
const MAX_FILE_MB = 256;
/** The most that the server takes in one request. */
const MAX_LOG_KB = 64;
const SQLITE_MAGIC = "SQLite format 3\0";

const EXCERPT_BYTES = 16 * 1024;

/** The detector judges a letter by those before it too. */
const EXCERPT_LEAD_BYTES = 64;

/** @type {(records: GameRecord[], name: string) => void} */
export function downloadRecords(records, name) {
  const lines = records.map((record) => `${JSON.stringify(record)}\n`);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  anchor.download = `${name}.jsonl`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/**
 * The text of a file. The server's detector names the encoding, from an excerpt where the file stops being
 * plain ASCII.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function decode(bytes) {
  const firstUnusual = bytes.findIndex((byte) => byte === 0 || byte > 127);
  // An even offset keeps UTF-16 aligned.
  const start = Math.max(0, firstUnusual - EXCERPT_LEAD_BYTES) & ~1;
  const body = bytes.subarray(start, start + EXCERPT_BYTES);
  const { encoding } = await api("encoding", {}, { method: "POST", body });
  return new TextDecoder(encoding).decode(bytes);
}

/**
 * The first field that keeps `value` from being listed as a game.
 * @param {any} value
 */
function faultyField(value) {
  const checks = {
    moves: Array.isArray(value?.moves),
    variant: typeof value?.variant === "string",
    players: typeof value?.players?.[1] === "string" && typeof value.players[2] === "string",
    winner: [0, 1, 2, null].includes(value?.winner ?? null),
    reason: typeof value?.reason === "string",
  };
  return Object.entries(checks).find(([, good]) => !good)?.[0];
}

/** @type {(text: string) => unknown} */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * What stands in JSON Lines, in `jq`'s indented records, or in a list of records or a page of `/api/games`.
 * @type {(text: string) => [place: string, value: any][]}
 */
function entriesIn(text) {
  /** @type {any} */
  const whole = parsed(text) ?? parsed(`[${text.replace(/^\}(?=\s*^\{)/gm, "},")}]`);
  return whole
    ? [whole]
        .flat()
        .flatMap((value) => value?.games ?? [value])
        .map((value, index) => [`Record ${index + 1}`, value])
    : text
        .split(/\r\n?|\n/)
        .flatMap((line, index) => (line.trim() ? [[`Line ${index + 1}`, parsed(line.trim())]] : []));
}

/** @type {(file: File, bytes: Uint8Array<ArrayBuffer>) => Promise<GameRecord[]>} A log takes the rules to read. */
async function gamesOfLog({ name }, bytes) {
  if (bytes.length > MAX_LOG_KB * 1024) {
    const how = "add it to this server's games with uttt import";
    throw new Error(`${name} holds no records. If it is a terminal log, it is over ${MAX_LOG_KB} KB: ${how}.`);
  }
  return (await api("records", {}, { method: "POST", body: bytes })).games;
}

/**
 * The games in a file of records or a terminal log, and what is wrong with any other part of it.
 * @type {(file: File) => Promise<FoundRecords>}
 */
export async function readRecords(file) {
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`${file.name} is over ${MAX_FILE_MB} MB. Split it by lines.`);
  if ((await file.slice(0, SQLITE_MAGIC.length).text()) === SQLITE_MAGIC)
    throw new Error(`${file.name} is a database. To browse its games, start uttt serve with it as --db.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = await decode(bytes);
  if (!/^\s*[[{]/m.test(text)) return { records: await gamesOfLog(file, bytes), problems: [] };
  /** @type {FoundRecords} */
  const found = { records: [], problems: [] };
  for (const [place, value] of entriesIn(text)) {
    const field = faultyField(value);
    if (value === undefined) found.problems.push(`${place} is not JSON.`);
    else if (field) found.problems.push(`${place} is not a game record: "${field}" is missing or wrong.`);
    else found.records.push({ ...value, winner: value.winner ?? null });
  }
  return found;
}

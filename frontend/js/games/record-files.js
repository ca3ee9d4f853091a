// Files of records, in and out. Whether a record is a possible game is for the server to say.

import { api } from "../lib/api.js";

/** @import { GameRecord } from "../lib/protocol.js" */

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
 * Reads JSON Lines, or one JSON document: a record, a list of them, or a page of `/api/games`.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function readRecords(bytes) {
  const text = await decode(bytes);
  /** @type {any} */
  const whole = parsed(text);
  /** @type {[place: string, value: any][]} */
  const entries = whole
    ? [whole.games ?? whole].flat().map((value, index) => [`Record ${index + 1}`, value])
    : text
        .split(/\r\n?|\n/)
        .flatMap((line, index) => (line.trim() ? [[`Line ${index + 1}`, parsed(line.trim())]] : []));
  /** @type {{records: GameRecord[], problems: string[]}} */
  const found = { records: [], problems: [] };
  for (const [place, value] of entries) {
    const field = faultyField(value);
    if (value === undefined) found.problems.push(`${place} is not JSON.`);
    else if (field) found.problems.push(`${place} is not a game record: "${field}" is missing or wrong.`);
    else found.records.push({ ...value, winner: value.winner ?? null });
  }
  return found;
}

// Files of records, in and out. Whether a record is a possible game is for the server to say.

/** @import { GameRecord } from "../lib/protocol.js" */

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
 * PowerShell's `>` writes UTF-16, and older Windows editors their own code page.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    // Streaming lets a last character be cut short, as it is in a file still being written.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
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
 * @param {Uint8Array} bytes
 */
export function readRecords(bytes) {
  const text = decode(bytes);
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

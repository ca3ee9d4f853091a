// Files of records, in and out. The server reads them, as the commands do, and keeps nothing.

import { get } from "../data/requests.js";

/** @import { GameRecord } from "../lib/protocol.js" */

/** @typedef {{records: GameRecord[], problems: string[]}} FoundRecords */

/** The most that the server takes, and how long it waits for it. */
const MAX_FILE_MB = 64;
const TIMEOUT_MS = 120_000;
const SQLITE_MAGIC = "SQLite format 3\0";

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
 * The games in a file of records or a terminal log, and what is wrong with any other part of it.
 * @type {(file: File) => Promise<FoundRecords>}
 */
export async function readRecords(file) {
  // A database holds its leagues' secrets, so it is not even sent.
  if ((await file.slice(0, SQLITE_MAGIC.length).text()) === SQLITE_MAGIC)
    throw new Error(`${file.name} is a database. To browse its games, start uttt serve with it as --db.`);
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`${file.name} is over ${MAX_FILE_MB} MB. Split it by lines.`);
  // A file that changes while it is sent fails as a dead link does, and would be sent again for ever.
  const body = await file.arrayBuffer();
  const { games, problems } = await get("records", {}, { method: "POST", body, timeoutMs: TIMEOUT_MS });
  return { records: games, problems };
}

// Gives Node the global functions that CodinGame's JavaScript bots use. The arena loads it with --require.

const { readSync } = require("node:fs");

const chunk = Buffer.alloc(4096);
let pending = "";

/**
 * The next line of standard input. The program ends with its input.
 * @returns {string}
 */
function readline() {
  while (!pending.includes("\n")) {
    const length = readSync(0, chunk);
    if (length === 0) process.exit(0);
    pending += chunk.toString("latin1", 0, length);
  }
  const end = pending.indexOf("\n");
  const line = pending.slice(0, end);
  pending = pending.slice(end + 1);
  return line;
}

/** @param {unknown[]} values */
const print = (...values) => console.log(...values);
/** @param {unknown[]} values */
const printErr = (...values) => console.error(...values);

Object.assign(globalThis, { readline, print, printErr });

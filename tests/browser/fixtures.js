// Every test gets a server of its own, and fails on any error in the console.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { test as base, expect } from "@playwright/test";

export { expect };

export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export class Server {
  #children = [];
  #process;
  /** Where else a test's tabs may go. */
  otherUrls = [];

  constructor(folder, flags) {
    this.folder = folder;
    this.flags = ["--db", join(folder, "games.db"), ...flags];
  }

  #run(binary, args) {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("UTTT_")));
    const child = spawn(repository(`target/debug/${binary}`), args, { env });
    child.output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (child.output += text));
    child.stdoutText = "";
    child.stdout.on("data", (text) => (child.stdoutText += text));
    child.ended = once(child, "close").catch(
      (error) => (child.output += `${error}: run cargo build --workspace`),
    );
    this.#children.push(child);
    return child;
  }

  /** A second start takes the same port. */
  async start() {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = (this.#process = this.#run("uttt", ["serve", "--listen", address, ...this.flags]));
    await expect.poll(() => child.output, { intervals: [10] }).toMatch(/listening on \S+\n/);
    this.url = /listening on (\S+)/.exec(child.output)[1];
  }

  async stop() {
    this.#process.kill();
    await this.#process.ended;
  }

  /** Sends the server a signal, such as SIGSTOP. */
  signal(name) {
    this.#process.kill(name);
  }

  /** Starts a random bot. `options` are those of the protocol's URL. */
  dummy(options = {}, delayMs = 0) {
    return this.agent(`${this.url.replace("http", "ws")}/?${new URLSearchParams(options)}`, delayMs);
  }

  /** Starts a random bot that connects to `url`. */
  agent(url, delayMs) {
    return this.#run("dummy", ["--server", url, "--delay-ms", `${delayMs}`]);
  }

  /** Has two random bots play a series to its end. */
  async playSeries(names, options) {
    await Promise.all(names.map((name) => this.dummy({ name, pause_ms: 0, ...options }).ended));
  }

  /** Starts `uttt` with other arguments. */
  uttt(...args) {
    return this.#run("uttt", args);
  }

  async get(path) {
    return (await fetch(`${this.url}/api/${path}`)).json();
  }

  async close() {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.ended));
  }
}

export const test = base.extend({
  serverFlags: [[], { option: true }],

  server: async ({ serverFlags }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "uttt-page-"));
    const server = new Server(folder, serverFlags);
    try {
      await server.start();
      await use(server);
    } finally {
      await server.close();
      await rm(folder, { recursive: true });
    }
  },

  // A new window costs Chromium a second, so a worker keeps one. Each server's port is an origin of its own.
  window: [
    async ({ browser }, use, { project }) => {
      const { viewport, colorScheme, deviceScaleFactor, hasTouch, isMobile, reducedMotion, actionTimeout } =
        project.use;
      const context = await browser.newContext({
        viewport,
        colorScheme,
        deviceScaleFactor,
        hasTouch,
        isMobile,
        reducedMotion,
      });
      context.setDefaultTimeout(actionTimeout);
      await context.newPage();
      await use(context);
      await context.close();
    },
    { scope: "worker" },
  ],

  /** Opens a tab, whose `goto` takes a path on the server. */
  newTab: async ({ window, server }, use) => {
    const tabs = [];
    await use(async () => {
      const tab = await window.newPage();
      const goto = tab.goto.bind(tab);
      tab.goto = (path) => goto(new URL(path, server.url).href);
      tabs.push(tab);
      return tab;
    });
    // A later server may be given the same port.
    await tabs[0]?.evaluate(() => location.origin === "null" || localStorage.clear());
    for (const tab of tabs) await tab.close();
  },

  page: async ({ newTab }, use) => use(await newTab()),

  /** A test that provokes errors lists here what they look like. */
  expectedErrors: [
    async ({ window: context, server }, use) => {
      const errors = [];
      const expected = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("dialog", (dialog) => errors.push(`A script opened a dialog: ${dialog.message()}`));
      const isOurs = (url) => [server.url, ...server.otherUrls].some((own) => url.includes(own));
      context.on(
        "request",
        (request) => isOurs(request.url()) || errors.push(`Left the host: ${request.url()}`),
      );
      await use(expected);
      for (const event of ["console", "weberror", "dialog", "request"]) context.removeAllListeners(event);
      expect(errors.filter((text) => !expected.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

function findChromium() {
  const name = process.env.CHROMIUM ?? "chromium";
  const found = ["", ...process.env.PATH.split(delimiter)].map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`Cannot find ${name}. Run scripts/test page, or give Chromium's path in CHROMIUM.`);
  return found;
}

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export default defineConfig({
  outputDir: "../../target/browser-tests",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // Generous, since they bind only when something is broken or the machine is loaded.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium(), args: QUIET },
    actionTimeout: 20_000,
    reducedMotion: "reduce",
  },
  projects: [
    { name: "desktop", use: { viewport: { width: 1280, height: 720 }, colorScheme: "light" } },
    {
      name: "phone",
      grep: /@phone/,
      use: {
        viewport: { width: 360, height: 740 },
        colorScheme: "dark",
        deviceScaleFactor: 2,
        hasTouch: true,
        isMobile: true,
      },
    },
  ],
});

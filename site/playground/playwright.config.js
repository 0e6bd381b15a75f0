import { defineConfig } from "@playwright/test";
import { launchOptions } from "./test/browser.js";

const FULL = process.env.EBB_TEST_FULL === "1";

export default defineConfig({
  testDir: "test",
  // The slower tests of each feature are left to `make test-full`, whose large drawings need both cores.
  grepInvert: FULL ? undefined : /@full/,
  workers: FULL ? 1 : 2,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { launchOptions: launchOptions() },
});

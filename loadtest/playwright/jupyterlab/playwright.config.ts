import { defineConfig } from "@playwright/test";
import { settings } from "../settings";

export default defineConfig(settings, {
  timeout: 120_000,
  expect: { timeout: 10_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 10_000,
    extraHTTPHeaders: { Authorization: "token reprise-test" },
    launchOptions: { ...settings.use?.launchOptions, args: ["--disable-gpu", "--disable-quic"] },
  },
});

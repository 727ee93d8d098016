import type { PlaywrightTestConfig } from "@playwright/test";

/** The terms of the comparison. Reprise runs on the same ones. */
export const settings: PlaywrightTestConfig = {
  fullyParallel: true,
  workers: 2,
  retries: 0,
  outputDir: "test-results",
  use: {
    baseURL: required("BASE_URL"),
    launchOptions: { executablePath: required("CHROMIUM") },
  },
};

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set the environment variable ${name}.`);
  return value;
}

import { randomBytes } from "node:crypto";
import { test as base } from "@playwright/test";

export { expect } from "@playwright/test";

export const test = base.extend<{
  /** The counterpart of Reprise's `{{unique}}`. */
  unique: string;
}>({
  // Playwright reads a fixture's dependencies from this pattern, so it must be there even when empty.
  unique: async ({}, use) => {
    await use(randomBytes(4).toString("hex"));
  },
});

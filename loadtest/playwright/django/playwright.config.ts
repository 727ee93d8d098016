import { defineConfig } from "@playwright/test";
import { settings } from "../settings";

export default defineConfig(settings, {
  projects: [
    { name: "login", testMatch: "login.setup.ts" },
    { name: "admin", dependencies: ["login"] },
  ],
});

import { defineConfig } from "@playwright/test";
import { settings } from "../settings";

// There are no specs here because `reprise-loadtest speed` generates them beside a copy of this file.
export default defineConfig(settings);

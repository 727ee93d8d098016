// Tells the engine about requests through the console, which reaches it even if the document is about to go.

import { toJson } from "./json";
import type { RequestNote } from "./protocol";

const log = console.debug.bind(console);

export function tellOfRequest(note: RequestNote): void {
  log(`reprise-request ${toJson(note)}`);
}

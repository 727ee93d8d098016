// Stops this script's own reading of a page before the engine could take it for a page that hangs.

import { realNow } from "./clock";

const LONGEST_READING = 10_000;
/** The clock is read once for so many units of work. */
const UNITS = 1024;

let began = 0;
let spent = 0;

export function beginReading(): void {
  began = realNow();
}

export function spend(): void {
  if (++spent % UNITS === 0 && realNow() - began > LONGEST_READING)
    throw new Error("Reprise gave up reading this large page after 10 s. Name a row or a section, or use rarer words");
}

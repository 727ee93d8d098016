/** Writes the trials as a Reprise project, and runs the binary on it once. */
import { spawn } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import type { Options } from "./options.js";
import { testId, type Trial } from "./trial.js";
import { VIEWPORT } from "./viewport.js";

/** The parts of `reprise run --json` that the oracle reads. */
export interface TestResult {
  id: string;
  status: string;
  reason: string | null;
  attempts: { steps: StepResult[] }[];
}

export interface StepResult {
  number: number;
  text: string;
  status: string;
  error: string | null;
}

/** Most of a trial is waiting, so there are more workers than a small machine has cores. `REPRISE_WORKERS` overrides it. */
const WORKERS = "4";

export async function writeProject(folder: string, origin: string, trials: Trial[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  const settings = `project: oracle
environments:
  local:
    base_url: ${origin}
    browser: {viewport: ${String(VIEWPORT.width)}x${String(VIEWPORT.height)}}
`;
  await writeFile(path.join(folder, "reprise.yaml"), settings);
  for (const trial of trials) await writeFile(path.join(folder, `${testId(trial)}.test.yaml`), testFile(trial));
}

/** Returns the results by test id. */
export async function runReprise(options: Options, project: string): Promise<Map<string, TestResult>> {
  const child = spawn(options.reprise, ["run", "--json", "--no-reruns", ...options.runArguments], {
    cwd: project,
    env: { REPRISE_WORKERS: WORKERS, ...process.env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = new Promise<number | null>((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [code, report, progress] = await Promise.all([exited, text(child.stdout), text(child.stderr)]);
  await writeFile(path.join(project, "report.json"), report);

  // Most trials are meant to fail, so an exit code of 1 is the usual one.
  if (code !== 0 && code !== 1) throw new Error(`Reprise exited with ${String(code)}:\n${progress.slice(-2000)}`);
  const { tests } = JSON.parse(report) as { tests: TestResult[] };
  return new Map(tests.map((test) => [test.id, test]));
}

function testFile({ page, leadUp, check, timeout }: Trial): string {
  const lines = [`# ${page.ingredients.join(", ")}`, "steps:", ...leadUp.map((step) => `  - ${step}`), `  - then: ${check}`];
  if (timeout) lines.push(`    timeout: ${timeout}`);
  return `${lines.join("\n")}\n`;
}

/**
 * Tests Reprise's `I see` and `I do not see` against an oracle that knows nothing of its engine. It generates pages,
 * finds out with Playwright what each one shows, runs Reprise on them, and exits with 1 if the two disagree.
 */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Browser } from "@playwright/test";
import { withBrowser } from "../heal/browser.js";
import { correspondents } from "./late/correspondents.js";
import { latePage, type LatePage } from "./late/page.js";
import { observeAnswers } from "./late/truth.js";
import { readOptions, USAGE, type Options } from "./options.js";
import { report } from "./report.js";
import { runReprise, writeProject } from "./reprise.js";
import { Site } from "./site.js";
import { lateTrials, testId, visibilityTrials, type Trial } from "./trial.js";
import { judge, type Verdict } from "./verdict.js";
import { visibilityPage, type VisibilityPage } from "./visibility/page.js";
import { COARSE_STEPS, FINE_STEPS, observeVisibility } from "./visibility/truth.js";

const options = optionsOrExit();
const site = await Site.start();
const visibilityPages = options.visibilityIds.map((id) => visibilityPage(options.seed, id, site.otherOrigin));
const latePages = options.lateIds.map((id) => latePage(options.seed, id));
site.add(correspondents);
for (const page of [...visibilityPages, ...latePages]) site.add(page.documents);

const folder = options.keep ?? (await mkdtemp(path.join(tmpdir(), "reprise-oracle-")));
const project = path.join(folder, "oracle-project");
const savedPages = path.join(folder, "oracle-pages");
try {
  // What an earlier run left would be run again, and its recordings would change the checks.
  await rm(project, { recursive: true, force: true });
  await rm(savedPages, { recursive: true, force: true });
  if (options.keep) await site.saveTo(savedPages);

  await withBrowser(options.chromium, async (browser) => {
    const trials = await planTrials(browser, visibilityPages, latePages);
    const verdicts = await withoutDoubtfulHidden(browser, await runTrials(trials));
    process.exitCode = report(options, verdicts) ? 0 : 1;
  });
} finally {
  if (!options.keep) await rm(folder, { recursive: true });
}
if (options.serve) console.error(`Serving ${site.origin}/ID.html until Ctrl-C.`);
else site.stop();

function optionsOrExit(): Options {
  try {
    return readOptions();
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: ${USAGE}`);
    process.exit(2);
  }
}

async function planTrials(browser: Browser, drawn: VisibilityPage[], watched: LatePage[]): Promise<Trial[]> {
  const visibility = await timed(`Drawing ${String(drawn.length)} pages`, () => observeVisibility(browser, site.origin, drawn, COARSE_STEPS));
  const answers = await timed(`Watching ${String(watched.length)} late pages`, () => observeAnswers(browser, site.origin, watched));
  return [
    ...drawn.flatMap((page) => visibilityTrials(page, visibility.get(page.id))),
    ...watched.flatMap((page) => lateTrials(page, answers.get(page.id))),
  ];
}

async function runTrials(trials: Trial[]): Promise<Verdict[]> {
  if (trials.length === 0) return [];
  await writeProject(project, site.origin, trials);
  const results = await timed(`Running ${String(trials.length)} tests`, () => runReprise(options, project));
  return trials.map((trial) => judge(trial, results.get(testId(trial))));
}

/** Text may show only between two scroll positions, so a hidden page is drawn at many more before it counts against Reprise. */
async function withoutDoubtfulHidden(browser: Browser, verdicts: Verdict[]): Promise<Verdict[]> {
  const disputed = new Set(verdicts.filter(({ trial, outcome }) => trial.kind === "hidden" && outcome === "disagreed").map(({ trial }) => trial.page.id));
  if (disputed.size === 0) return verdicts;
  const pages = visibilityPages.filter((page) => disputed.has(page.id));
  const truths = await timed(`Drawing ${String(pages.length)} disputed pages again`, () => observeVisibility(browser, site.origin, pages, FINE_STEPS));
  return verdicts.filter(({ trial }) => !disputed.has(trial.page.id) || truths.get(trial.page.id) === "hidden");
}

async function timed<T>(task: string, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  process.stderr.write(`${task}... `);
  const result = await work();
  process.stderr.write(`${((performance.now() - start) / 1000).toFixed(1)} s\n`);
  return result;
}

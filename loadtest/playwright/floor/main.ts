/**
 * Runs an application's floor: the actions and checks of its tests from a bare protocol script, which keeps no evidence.
 * Prints `{"passed":N}`, and exits with 1 if a flow failed.
 *
 *     npx tsc --project floor --noCheck
 *     BASE_URL=http://127.0.0.1:8000 CHROMIUM=chromium-headless-shell WORKERS=2 node floor/.build/floor/main.js django
 */
import { Browser } from "./browser.js";
import { django } from "./django.js";
import { jupyterlab } from "./jupyterlab.js";
import { runFlows, selectFlows } from "./suite.js";

const USAGE = "usage: BASE_URL=URL CHROMIUM=PATH [WORKERS=2] node main.js django|jupyterlab [FLOW...]";
const SUITES = new Map(Object.entries({ django, jupyterlab }));

const [application, ...names] = process.argv.slice(2);
const suite = SUITES.get(application);
const baseUrl = process.env.BASE_URL;
const executable = process.env.CHROMIUM;
const workers = Number(process.env.WORKERS ?? 2);
if (!suite || !baseUrl || !executable || !Number.isInteger(workers) || workers < 1) {
  console.error(USAGE);
  process.exit(2);
}

const flows = selectFlows(suite, names);
const browser = await Browser.launch(executable);
const passed = await runFlows(browser, suite, flows, { baseUrl, workers });
await browser.close();
console.log(JSON.stringify({ passed }));
process.exitCode = passed === flows.length ? 0 : 1;

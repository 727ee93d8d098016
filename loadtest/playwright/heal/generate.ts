/** Writes a half's cases into a folder: `cases.json`, and under `site/` each page unchanged and changed. */
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Browser } from "@playwright/test";
import { share, withBrowser } from "./browser.js";
import type { Cases } from "./case.js";
import type { Half, Source } from "./catalogue.js";
import { fetchAdminPage } from "./django.js";
import { plan } from "./plan.js";
import { openWorkbench, prepare } from "./prepare.js";
import { withWitness } from "./witness.js";

const ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="7"/></svg>';

const [chromium, folder, sources, halfName, seed, only, django] = process.argv.slice(2);
const site = path.join(folder, "site");
const { half } = (await import(`./${halfName}/half.js`)) as { half: Half };
const planned = [...plan(half, seed).entries()].filter(([, { name }]) => name.includes(only));
const result: Cases = { cases: [], dropped: [] };

await withBrowser(chromium, async (browser) => {
  const pages = new Map<Source, Promise<string>>();
  await share(planned, async (queue) => {
    const workbench = await openWorkbench(browser, django);
    for (const [number, next] of queue) {
      const markup = pages.get(next.source) ?? load(browser, next.source);
      pages.set(next.source, markup);
      const prepared = await prepare(workbench, await markup, next, number);
      if ("dropped" in prepared) {
        result.dropped.push({ name: next.name, reason: prepared.dropped });
        continue;
      }
      result.cases.push(prepared.entry);
      await save(`unchanged/${String(number)}.html`, withWitness(prepared.unchanged));
      await save(`changed/${String(number)}.html`, withWitness(prepared.changed));
    }
  });
});
for (const { icon } of half.pages.flatMap((source) => source.targets)) if (icon) await save(`icons/${icon}.svg`, ICON);
result.cases.sort((a, b) => a.number - b.number);
await writeFile(path.join(folder, "cases.json"), JSON.stringify(result, null, 2));

async function load(browser: Browser, source: Source): Promise<string> {
  if (source.django) return fetchAdminPage(browser, django, source.django, site);
  const style = await readFile(path.join(sources, "base.css"), "utf8");
  return `<style>${style}</style>${await readFile(path.join(sources, halfName, `${source.name}.html`), "utf8")}`;
}

async function save(name: string, text: string): Promise<void> {
  const file = path.join(site, name);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, text);
}

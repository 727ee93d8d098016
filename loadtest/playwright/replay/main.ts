/**
 * Compares each step's snapshot, as the web app's replay draws it, with the picture that the browser took of that step.
 *
 *     reprise run --evidence all --json > run.json
 *     reprise ui
 *     CHROMIUM=PATH npm run replay -- ADDRESS-WITH-TOKEN /path/to/run.json [FOLDER-FOR-MISMATCHES]
 */
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Page } from "@playwright/test";
import { withBrowser } from "../heal/browser.js";

interface Run {
  run: string;
  tests: { id: string; attempts: { steps: { number: number; screenshot?: string; snapshot?: string }[] }[] }[];
}

/** The pictures match if at most this share of the pixels that are not background in either of them differ. */
const MOST_DIFFERENT = 0.15;

const [address, file, folder] = process.argv.slice(2) as [string, string, string?];
const { run, tests } = JSON.parse(await readFile(file, "utf8")) as Run;
const { origin } = new URL(address);

await withBrowser(process.env.CHROMIUM ?? "", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 1800, height: 1200 } });
  const blank = await browser.newPage();
  await page.goto(address);
  const compare = (...pictures: Buffer[]): Promise<number> =>
    blank.evaluate(difference, pictures.map((bytes) => bytes.toString("base64")));
  const counts = { compared: 0, matched: 0, controls: 0, matchedControls: 0 };
  for (const { id, attempts } of tests) {
    let earlier: Buffer | undefined;
    const seen = new Set<string>();
    for (const { number, screenshot, snapshot } of attempts.at(0)?.steps ?? []) {
      // An action and its check may share a snapshot, which counts once. A picture with no snapshot is a mismatch.
      if (!screenshot || (snapshot && seen.has(snapshot))) continue;
      counts.compared++;
      if (!snapshot) continue;
      seen.add(snapshot);
      const query = new URLSearchParams({ test: id, attempt: "1", step: String(number), view: "snapshot" });
      const drawn = await draw(page, `${origin}/runs/${run}/replay?${query.toString()}`);
      const taken = await (await page.request.get(origin + screenshot.replace(/^.*(?=\/evidence\/)/, ""))).body();
      const share = await compare(drawn, taken);
      if (share <= MOST_DIFFERENT) counts.matched++;
      else console.log(`${id}, step ${String(number)}: ${(share * 100).toFixed(0)}% differs`);
      const name = folder && share > MOST_DIFFERENT && path.join(folder, `${id.replace("/", "-")}-${String(number)}`);
      if (name) await Promise.all([writeFile(`${name}.png`, drawn), writeFile(`${name}.jpg`, taken)]);
      // The picture of the step before shows how small a change the comparison can tell.
      if (earlier && !earlier.equals(taken)) {
        counts.controls++;
        if ((await compare(drawn, earlier)) <= MOST_DIFFERENT) counts.matchedControls++;
      }
      earlier = taken;
    }
  }
  console.log(`${String(counts.matched)} of ${String(counts.compared)} snapshots match.`);
  console.log(`${String(counts.matchedControls)} of ${String(counts.controls)} also match the different picture before theirs.`);
});

/** Returns a picture of the replay's frame at its own size, without the outline that the replay adds. */
async function draw(page: Page, replay: string): Promise<Buffer> {
  await page.goto(replay);
  const frame = page.locator("#live .screen iframe").last();
  await frame.evaluate(async (element: HTMLIFrameElement) => {
    element.style.cssText = "position: fixed; z-index: 9; transform: none; background: white";
    const withShadows = (root: ParentNode): HTMLElement[] =>
      [...root.querySelectorAll<HTMLElement>("*")].flatMap((own) => [own, ...(own.shadowRoot ? withShadows(own.shadowRoot) : [])]);
    for (const own of withShadows(element.contentDocument as Document))
      if (own.hasAttribute("data-reprise-acted")) own.style.removeProperty("outline");
    await element.contentDocument?.fonts.ready;
  });
  return frame.screenshot();
}

/**
 * Runs in a browser. A step's picture is smaller than its page, so the drawing is first scaled to the same size, as
 * Chromium scaled that. Both then go to a width of 320 pixels, which evens out their compression.
 */
async function difference(pictures: string[]): Promise<number> {
  const decode = async (base64: string): Promise<ImageBitmap> =>
    createImageBitmap(await (await fetch(`data:;base64,${base64}`)).blob());
  const images = await Promise.all(pictures.map(decode));
  const shrink = async (image: ImageBitmap): Promise<Uint8ClampedArray> => {
    const { width, height } = images[1];
    const alike = await createImageBitmap(image, { resizeWidth: width, resizeHeight: height, resizeQuality: "low" });
    const small = await createImageBitmap(alike, { resizeWidth: 320, resizeHeight: 180, resizeQuality: "high" });
    const context = new OffscreenCanvas(320, 180).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.drawImage(small, 0, 0);
    return context.getImageData(0, 0, 320, 180).data;
  };
  const [drawn, taken] = await Promise.all(images.map(shrink));
  const grey = (data: Uint8ClampedArray): number[] =>
    Array.from({ length: data.length / 4 }, (_, at) => (data[at * 4] + data[at * 4 + 1] + data[at * 4 + 2]) / 3);
  const [ours, real] = [grey(drawn), grey(taken)];
  const background = [...real].sort((one, other) => one - other)[real.length / 2];
  const differ = (one: number, other: number): boolean => Math.abs(one - other) > 24;
  const ink = real.filter((shade, at) => differ(shade, background) || differ(ours[at], background)).length;
  return real.filter((shade, at) => differ(shade, ours[at])).length / Math.max(ink, 1);
}

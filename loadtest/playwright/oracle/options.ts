/** Reads the command line. */
import { existsSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

export const USAGE = `npm run oracle -- --reprise PATH --pages N --late M --seed S
    [--browser firefox] [--driver webdriver] [--keep FOLDER] [--only ID,...] [--serve]`;

export interface Options {
  reprise: string;
  /** What `reprise run` is told about the browser and the driver. */
  runArguments: string[];
  /** The browser that Playwright finds the truth in, whichever one Reprise uses. */
  chromium: string;
  seed: string;
  visibilityIds: string[];
  lateIds: string[];
  keep: string | undefined;
  /** Whether to go on serving the pages after the report, so that a kept project can be run again. */
  serve: boolean;
}

export function readOptions(): Options {
  const { values } = parseArgs({
    options: {
      reprise: { type: "string" },
      pages: { type: "string", default: "0" },
      late: { type: "string", default: "0" },
      seed: { type: "string", default: "1" },
      browser: { type: "string" },
      driver: { type: "string" },
      keep: { type: "string" },
      only: { type: "string" },
      serve: { type: "boolean", default: false },
    },
  });
  if (!values.reprise) throw new Error("Give the path of a Reprise binary with --reprise.");
  const reprise = fromCallersFolder(values.reprise);
  if (!existsSync(reprise)) throw new Error(`There is no file ${reprise}.`);

  const ids = values.only ? listedIds(values.only) : [...numberedIds("v", values.pages), ...numberedIds("l", values.late)];
  return {
    reprise,
    runArguments: [...(values.browser ? ["--browser", values.browser] : []), ...(values.driver ? ["--driver", values.driver] : [])],
    chromium: findChromium(),
    seed: values.seed,
    visibilityIds: ids.filter((id) => id.startsWith("v")),
    lateIds: ids.filter((id) => id.startsWith("l")),
    keep: values.keep && fromCallersFolder(values.keep),
    serve: values.serve,
  };
}

/** npm runs a script in the package's folder, and says in `INIT_CWD` where it was called from. */
function fromCallersFolder(file: string): string {
  return path.resolve(process.env.INIT_CWD ?? ".", file);
}

function numberedIds(prefix: string, count: string): string[] {
  if (!/^\d+$/.test(count)) throw new Error(`"${count}" is not a number of pages.`);
  return Array.from({ length: Number(count) }, (_, index) => `${prefix}${String(index + 1)}`);
}

function listedIds(list: string): string[] {
  const ids = list.split(",");
  const wrong = ids.find((id) => !/^[vl][1-9]\d*$/.test(id));
  if (wrong !== undefined) throw new Error(`"${wrong}" is not a page's id, such as v12 or l3.`);
  return [...new Set(ids)];
}

function findChromium(): string {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, "chromium-headless-shell")).find((file) => existsSync(file));
  if (!found) throw new Error("chromium-headless-shell is not on PATH. Install that package, or set CHROMIUM.");
  return found;
}

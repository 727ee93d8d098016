/** The flows of `tests/apps/jupyterlab/project`. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { TIMEOUT } from "./deadline.js";
import type { Target } from "./in-page.js";
import type { Page } from "./page.js";
import type { Flows, Suite } from "./suite.js";

const FIRST_LOAD_TIMEOUT = 60_000;
const KERNEL_TIMEOUT = 40_000;
const FRAME_MILLISECONDS = 16;
/** The path starts from the compiled file, in `floor/.build/floor`. */
const HELLO = fileURLToPath(new URL("../../../jupyterlab/hello.txt", import.meta.url));

const EDITOR = "#jp-main-dock-panel .cm-content";
const DIALOG = ".jp-Dialog-content";

const file = (text: string): Target => ({ css: ".jp-DirListing-itemText", text });
const menu = (text: string): Target => ({ css: ".lm-MenuBar-itemLabel", text });
const menuItem = (text: string): Target => ({ css: ".lm-Menu-itemLabel", text });
const dialogButton = (text: string): Target => ({ css: ".jp-Dialog-button", text });
const heading = (containing: string): Target => ({ css: ".jp-RenderedMarkdown h1", containing });

/** Makes a folder of the flow's own with two files and a subfolder, and opens it in a new workspace. */
async function openLab(page: Page, unique: string): Promise<void> {
  const folder = `/api/contents/${unique}`;
  await page.request("PUT", folder, { type: "directory" });
  await page.request("PUT", `${folder}/archive`, { type: "directory" });
  await page.request("PUT", `${folder}/notes.txt`, { type: "file", format: "text", content: "apple pear apple" });
  const last = await page.request("PUT", `${folder}/readme.md`, { type: "file", format: "text", content: "# Quarterly report" });
  assert.equal(last.status, 201);
  await page.open(`/lab/workspaces/${unique}/tree/${unique}`, FIRST_LOAD_TIMEOUT);
  await page.see(file("notes.txt"), FIRST_LOAD_TIMEOUT);
}

/** The fields of the API's answers that the flows check. */
interface Saved {
  content?: string;
  settings?: { showFileSizeColumn?: boolean };
}

/** Reads `path` about once a frame until the server has what the page saves. */
async function awaitSaved(page: Page, path: string, isSaved: (saved: Saved) => boolean): Promise<void> {
  const deadline = Date.now() + TIMEOUT;
  for (;;) {
    const { body } = await page.request("GET", path);
    if (isSaved(JSON.parse(body) as Saved)) return;
    assert(Date.now() < deadline, `${path} was not saved.`);
    await sleep(FRAME_MILLISECONDS);
  }
}

const anonymous: Flows = {
  async "command-palette"(page, unique) {
    await openLab(page, unique);
    await page.press("C", "Control", "Shift");
    await page.fill(".lm-CommandPalette-input", "about");
    await page.click({ css: ".lm-CommandPalette-itemLabel:has(mark)", text: "About JupyterLab" });
    await page.see({ css: DIALOG, containing: "Version 4.4.10" });
    await page.click(dialogButton("Close"));
    await page.seeNo(DIALOG);
  },

  async "delete-file"(page, unique) {
    await openLab(page, unique);
    await page.click(file("notes.txt"), "right");
    await page.click(menuItem("Delete"));
    await page.see({ css: DIALOG, containing: "Are you sure you want to permanently delete" });
    await page.click(dialogButton("Delete"));
    await page.seeNo(file("notes.txt"));
    await page.see(file("readme.md"));
  },

  async "drag-file"(page, unique) {
    await openLab(page, unique);
    await page.drag(file("notes.txt"), file("archive"));
    await page.seeNo(file("notes.txt"));
    await page.click(file("archive"), "left", 2);
    await page.see(file("notes.txt"));
  },

  async "edit-file"(page, unique) {
    await openLab(page, unique);
    await page.click(file("notes.txt"), "left", 2);
    await page.see({ css: EDITOR, text: "apple pear apple" });
    await page.fill(EDITOR, `plum ${unique}`);
    await page.press("s", "Control");
    await awaitSaved(page, `/api/contents/${unique}/notes.txt`, ({ content }) => content === `plum ${unique}`);
  },

  async "filter-files"(page, unique) {
    await openLab(page, unique);
    await page.click("[data-command='filebrowser:toggle-file-filter']");
    await page.fill("#filebrowser jp-search", "read");
    await page.seeNo(file("notes.txt"));
    await page.see(file("readme.md"));
  },

  async "find-in-file"(page, unique) {
    await openLab(page, unique);
    await page.click(file("notes.txt"), "left", 2);
    await page.see(`${EDITOR}:focus`);
    await page.press("f", "Control");
    await page.fill("[placeholder=Find]", "apple");
    await page.see({ css: ".jp-DocumentSearch-index-counter", text: "1/2" });
  },

  async "markdown-cell"(page, unique) {
    await openLab(page, unique);
    await page.click(menu("File"));
    await page.click(menuItem("New"));
    await page.click(menuItem("Notebook"));
    await page.click(dialogButton("Select"));
    await page.select(".jp-Notebook-toolbarCellTypeDropdown select", "Markdown");
    await page.fill(".jp-MarkdownCell .cm-content", "# Findings");
    await page.press("Enter", "Shift");
    await page.see(heading("Findings"));
  },

  async "markdown-preview"(page, unique) {
    await openLab(page, unique);
    await page.click(file("readme.md"), "right");
    await page.hover(menuItem("Open With"));
    await page.click(menuItem("Markdown Preview"));
    await page.see(heading("Quarterly report"));
    await page.click("#jp-main-dock-panel .lm-mod-current .lm-TabBar-tabCloseIcon[title*='readme.md']");
    await page.seeNo(heading("Quarterly report"));
  },

  async "rename-file"(page, unique) {
    await openLab(page, unique);
    await page.click(file("notes.txt"), "right");
    await page.click(menuItem("Rename"));
    await page.fill(".jp-DirListing-editor", "todo.txt");
    await page.press("Enter");
    await page.see(file("todo.txt"));
    await page.seeNo(file("notes.txt"));
  },

  async "run-cell"(page, unique) {
    await openLab(page, unique);
    await page.click(".jp-LauncherCard[data-category=Notebook]");
    await page.see({ css: ".jp-StatusBar-TextItem", text: "Python 3 (ipykernel) | Idle" }, KERNEL_TIMEOUT);
    await page.fill(EDITOR, "print(1234 * 2)");
    await page.press("Enter", "Shift");
    await page.see({ css: ".jp-OutputArea-output", text: "2468" });
  },

  async settings(page, unique) {
    const path = "/lab/api/settings/@jupyterlab/filebrowser-extension:browser";
    const checkbox = "input[id$=showFileSizeColumn]";
    await page.request("PUT", path, { raw: "{}" });
    try {
      await openLab(page, unique);
      await page.click(menu("Settings"));
      await page.click(menuItem("Settings Editor"));
      await page.fill(".jp-PluginList jp-search", "file size");
      await page.click({ css: ".jp-PluginList-entry:has(li) .jp-PluginList-entry-label-text", text: "File Browser" });
      await page.click(checkbox);
      await page.see(`${checkbox}:checked`);
      await page.see({ css: "button", text: "Restore to Defaults" });
      await awaitSaved(page, path, ({ settings }) => settings?.showFileSizeColumn === true);
    } finally {
      await page.request("PUT", path, { raw: "{}" });
    }
  },

  async "upload-download"(page, unique) {
    await openLab(page, unique);
    await page.upload("[title='Upload Files']", HELLO);
    await page.see(file("hello.txt"));
    await page.click(file("hello.txt"), "right");
    assert.equal(await page.download(menuItem("Download")), "hello.txt");
  },
};

export const jupyterlab: Suite = { headers: { Authorization: "token reprise-test" }, anonymous };

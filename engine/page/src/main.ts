// Runs in every document before the page's own scripts, and answers the engine's calls.

import { runAhead } from "./ahead";
import { aim, aimThrough, guardInput, landed, rowBox, stoppedInput } from "./aim";
import { loaded, nextChange, state, trackLoading } from "./quiescence";
import { beginReading } from "./budget";
import { trackCanvases } from "./canvas";
import { afterPaint, afterQueuedTasks, watch } from "./change";
import { trackChannels } from "./channels";
import { isolateClipboard, paste, pasteUnrecorded, setClipboard } from "./clipboard";
import { trackScenery } from "./scenery";
import { trackClocks } from "./clock";
import { giveBackLead, trackLead } from "./lead";
import { finishDrag, trackDrags } from "./drag";
import {
  afterKey,
  beginKeys,
  choose,
  focus,
  options,
  placeOnTrack,
  focusedField,
  segments,
  selectIfGarbled,
  values,
  readBack,
  setPicker,
  startTyping,
  toggleState,
  trackFields,
} from "./fields";
import { expectChooser, upload } from "./files";
import { elementOf } from "./handles";
import { elementAtIndex, placeToHover } from "./hidden";
import { beginOpening, isOpen, scrollOptions, searchFieldOf } from "./options";
import { scroll } from "./paging";
import { hasTextCome, isShown, noteShownText, partOf } from "./parts";
import { possibleHosts } from "./hosts";
import { trackBrowserJobs } from "./jobs";
import { toJson } from "./json";
import { forgetFilled, guardKeys } from "./keys";
import { trackListeners } from "./listeners";
import { address, observe } from "./observe";
import type { Arrival, PageCalls } from "./protocol";
import { trackRequests } from "./requests";
import { hideOwnScrolling } from "./scrolling";
import { examineElement, examineText, examineThrough } from "./seen";
import { sharedSheet, trackSheets } from "./sheets";
import { afterAnimations, blot, boxes, outline, snapshot, texts } from "./snapshot";
import { restoreStorage, saveStorage } from "./storage";
import { endSweep, sweepOn } from "./sweep";
import { trackTimers } from "./timers";
import { adoptShadowRoot, trackShadowRoots } from "./tree";
import { beginAction } from "./work";

/** Ends an action: waits a moment for a new document to load. */
async function arrive(limit: number): Promise<Arrival> {
  await loaded(limit);
  watch(document);
  const { loading, leaving, version } = state("written", 0);
  return { version, url: address(), has_arrived: !loading && !leaving };
}

const insertText = (text: string): boolean => document.execCommand("insertText", false, text);
const travel = (steps: number): void => history.go(steps);

const methods: PageCalls = {
  afterAnimations,
  afterKey,
  afterQueuedTasks,
  aim,
  aimThrough,
  arrive,
  blot,
  boxes,
  changed: nextChange,
  choose,
  endSweep,
  examineElement,
  giveBackLead,
  examineText,
  examineThrough,
  expectChooser,
  focus,
  forgetFilled,
  insertText,
  landed,
  observe,
  outline,
  options,
  beginOpening,
  elementAtIndex,
  focusedField,
  isOpen,
  isShown,
  partOf,
  paste,
  pasteUnrecorded,
  placeOnTrack,
  placeToHover,
  rowBox,
  runAhead,
  scroll,
  scrollOptions,
  searchFieldOf,
  segments,
  selectIfGarbled,
  values,
  beginKeys,
  afterPaint,
  finishDrag,
  readBack,
  restoreStorage,
  saveStorage,
  setClipboard,
  setPicker,
  sharedSheet,
  snapshot,
  startTyping,
  stoppedInput,
  sweepOn,
  texts,
  hasTextCome,
  noteShownText,
  toggleState,
  travel,
  upload,
};

async function call(method: keyof PageCalls, args: never[]): Promise<string> {
  beginReading();
  const run: (...args: never[]) => unknown = methods[method];
  const json = toJson((await run(...args)) ?? null);
  // Replace any unpaired surrogate, which is legal in a page's text but not in a Rust string.
  return json.includes("\\ud")
    ? json.replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape.length > 2 ? "\ufffd" : escape))
    : json;
}

Object.defineProperty(window, Symbol.for("reprise"), {
  value: { document, call, beginAction, elementOf, adoptShadowRoot, possibleHosts },
  configurable: true,
});
trackClocks();
trackTimers();
trackRequests();
trackChannels();
trackLead();
trackBrowserJobs();
trackListeners();
trackShadowRoots();
trackCanvases();
trackSheets();
trackScenery();
trackLoading();
trackFields();
trackDrags();
guardInput();
guardKeys();
hideOwnScrolling();
isolateClipboard();

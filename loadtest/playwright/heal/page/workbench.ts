/** Makes both versions of a page ahead of time, so that no trace of the editing reaches the tools. */
import type { Edit } from "../edit.js";
import type { Step } from "../step.js";
import { iconify, rename, restyle, swapKind } from "./appearance.js";
import { CONTAINERS, CONTROLS, find, unitOf } from "./controls.js";
import { move } from "./move.js";
import { rebuild } from "./rebuild.js";
import { changeData, replace, split } from "./substitution.js";

export interface Version {
  markup: string;
  /** The step's control among all the controls, or null if it is gone. */
  control: number | null;
  /** Another link to the same address would make it unclear which element is right. */
  hasAlias: boolean;
}

const MARK = "data-workbench-mark";

/** Leaves the result in the document, for Playwright to examine. */
export function build(markup: string, step: Step, edits: Edit[]): Version {
  const root = document.documentElement;
  root.innerHTML = markup;
  const { target, twins } = find(step);
  const address = target.getAttribute("href");
  const hasAlias = [...document.links].some((link) => link !== target && link.getAttribute("href") === address);

  let controls = [target, ...twins];
  for (const edit of edits) controls = apply(edit, controls, step);
  controls.at(0)?.setAttribute(MARK, "");

  // Parsing can reshape edited markup, and the control must be counted in the tree that the tools will get.
  const edited = root.innerHTML;
  root.innerHTML = edited;
  const marked = document.querySelector(`[${MARK}]`);
  marked?.removeAttribute(MARK);
  const control = marked && [...document.querySelectorAll(CONTROLS)].indexOf(marked);
  return { markup: root.innerHTML, control, hasAlias };
}

/**
 * Gives what the target, which is first, and its twins became. A redesign edits the template, so it reaches the twins
 * too. The edits that end a control leave them as they were, as bait.
 */
function apply(edit: Edit, controls: HTMLElement[], step: Step): HTMLElement[] {
  const [target] = controls;
  switch (edit.type) {
    case "rename":
      for (const control of controls) rename(control, step.name, edit.to);
      return controls;
    case "restyle":
      for (const control of controls) restyle(control, edit.salt);
      return controls;
    case "move":
      for (const control of controls) move(control, step.scope, edit.salt);
      return controls;
    case "rebuild":
      rebuild(edit);
      return controls;
    case "iconify":
      return controls.map((control) => iconify(control, edit));
    case "swap kind":
      return controls.map(swapKind);
    case "remove":
      for (const part of unitOf(target)) part.remove();
      return [];
    case "remove scope":
      if (step.scope) target.closest(CONTAINERS[step.scope.kind])?.remove();
      return [];
    case "replace":
      replace(target, step.name, edit);
      return [];
    case "turn":
      rename(target, step.name, edit.to);
      return [];
    case "change data":
      changeData(target, step.name, edit.to);
      return [];
    case "split":
      split(target, step.name, edit.into);
      return [];
  }
}

import type { Locator, Page } from "@playwright/test";
import { isClicked, type Kind, type Scope } from "./catalogue.js";
import { CONTAINERS } from "./page/controls.js";
import type { Step } from "./step.js";

type Role = Parameters<Page["getByRole"]>[0];

const ROLES: Record<Kind, Role[]> = {
  button: ["button"],
  link: ["link"],
  tab: ["tab"],
  field: ["textbox", "searchbox", "spinbutton"],
  checkbox: ["checkbox"],
  list: ["combobox"],
};

/** The locator that a Playwright user would write. Unless `exact`, it matches a part of the name. */
export function byRole(page: Page, step: Step, exact: boolean): Locator {
  const name = exact ? whole(step.name) : step.name;
  return union(ROLES[step.kind].map((role) => within(page, step.scope).getByRole(role, { name })));
}

/** The visible controls that have the step's words as any one of their names. */
export function controlsNamed(page: Page, step: Step): Locator {
  const [root, name] = [within(page, step.scope), whole(step.name)];
  const anyClicked = isClicked(step.kind) && !step.namesKind;
  const roles = anyClicked ? Object.values(ROLES).flat() : ROLES[step.kind];
  const otherNames = union([root.getByLabel(name), root.getByPlaceholder(name), root.getByTitle(name)]);
  const ofKind = union(roles.map((role) => root.getByRole(role)));
  const byName = roles.map((role) => root.getByRole(role, { name }));
  return union([...byName, ofKind.and(otherNames), ofKind.filter({ hasText: name })]).filter({ visible: true });
}

/** Also plain text, which a click that names no kind may land on. */
export function anythingNamed(page: Page, step: Step): Locator {
  const controls = controlsNamed(page, step);
  if (step.namesKind || !isClicked(step.kind)) return controls;
  const [root, name] = [within(page, step.scope), whole(step.name)];
  return union([controls, root.getByText(name), root.getByAltText(name)]).filter({ visible: true });
}

function within(page: Page, scope: Scope | undefined): Locator {
  if (!scope) return page.locator("body");
  // The last is the innermost when containers nest.
  return page.locator(CONTAINERS[scope.kind], { has: page.getByText(whole(scope.name)) }).last();
}

function whole(name: string): RegExp {
  const escaped = name.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");
  return new RegExp(`^\\s*${escaped}[\\s:*]*$`, "i");
}

function union(locators: Locator[]): Locator {
  return locators.reduce((all, next) => all.or(next));
}

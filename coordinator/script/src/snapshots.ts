// Puts back in a snapshot what its markup cannot say. No script of the tested page is in it, and none can run there.

const OUTLINE = "3px solid #e8590c";
/** The browser's own ring. The first layer gives way to every rule of the page. */
const FOCUS_RING = "@layer { :focus-visible { outline: auto 1px -webkit-focus-ring-color } }";
/** A colon after a backslash is part of a class's name. */
const PSEUDO_CLASS = /(?<!\\):(hover|focus|focus-visible|focus-within)(?![\w-])/g;

/** Restores the snapshot in a frame whenever that has loaded. */
export function restoreOnLoad(frame: HTMLIFrameElement): void {
  const restoreFrame = (): void => {
    const focused = document.activeElement as HTMLElement | null;
    if (frame.contentDocument) restore(frame.contentDocument, frame.hasAttribute("data-outline"));
    // A dialog takes the focus as it opens.
    if (document.activeElement !== frame || focused === frame) return;
    frame.blur();
    focused?.focus({ preventScroll: true });
  };
  frame.addEventListener("load", restoreFrame);
  if (frame.contentDocument?.readyState === "complete") restoreFrame();
}

function restore(snapshot: Document, isOutlined: boolean): void {
  const all = elementsOf(snapshot);
  const marked = (name: string): HTMLElement[] => all.filter((element) => element.hasAttribute(`data-reprise-${name}`));
  for (const dialog of marked("modal") as HTMLDialogElement[]) {
    if (dialog.matches(":modal")) continue;
    dialog.removeAttribute("open");
    dialog.showModal();
  }
  for (const popover of marked("popover")) popover.togglePopover(true);
  snapshot.head?.prepend(Object.assign(snapshot.createElement("style"), { textContent: FOCUS_RING }));
  const roots = [snapshot, ...all.flatMap((element) => element.shadowRoot ?? [])];
  for (const sheet of roots.flatMap((root) => [...root.styleSheets])) followMarks(sheet.cssRules);
  // An animation would start again from its beginning, which is often an invisible one.
  for (const animation of roots.flatMap((root) => root.getAnimations()))
    if (Number(animation.effect?.getComputedTiming().endTime) < Infinity) animation.finish();
  for (const scroller of marked("scroll")) {
    const [left, top] = scroller.getAttribute("data-reprise-scroll")!.split(" ").map(Number);
    scroller.scrollTo({ left, top, behavior: "instant" });
  }
  for (const element of isOutlined ? marked("acted") : []) element.style.setProperty("outline", OUTLINE, "important");
  for (const { contentDocument } of all.filter((element) => element.localName === "iframe") as HTMLIFrameElement[])
    if (contentDocument) restore(contentDocument, isOutlined);
}

/** Makes the rules for `:hover` and `:focus` follow the test's pointer and focus, and not the viewer's. */
function followMarks(rules: CSSRuleList): void {
  for (const rule of [...rules] as Partial<CSSStyleRule>[]) {
    const selector = rule.selectorText?.replace(PSEUDO_CLASS, '[data-reprise-is~="$1"]');
    if (selector !== rule.selectorText) rule.selectorText = selector;
    if (rule.cssRules) followMarks(rule.cssRules);
  }
}

function elementsOf(root: Document | ShadowRoot): HTMLElement[] {
  const withShadow = (element: HTMLElement): HTMLElement[] =>
    element.shadowRoot ? [element, ...elementsOf(element.shadowRoot)] : [element];
  return [...root.querySelectorAll<HTMLElement>("*")].flatMap(withShadow);
}

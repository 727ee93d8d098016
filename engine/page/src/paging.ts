// Scrolls as a step asks: by pages, or to an end.
import { beginInput } from "./aim";
import { elementOf } from "./handles";
import { lengthOf, offsetOf, windowOf } from "./lists";
import { around, type Box, contains, type Scan, scan } from "./scan";
import { canScroll, rootScroller } from "./scrolling";
import { drawn, moveTo } from "./sweep";

/** A page's worth of scrolling leaves some of the last page in view, as the Page Down key does. */
const PAGE = 0.875;

export async function scroll(handle: number, pages: number): Promise<void> {
  const page = scan();
  const target = page.byElement.get(elementOf(handle)!);
  const list = {
    scroller: (target ? scrollerOf(page, target) : mainScroller(page)) ?? rootScroller(),
    axis: "Y",
  } as const;
  beginInput();
  await moveTo(list, Math.max(0, Math.min(lengthOf(list), offsetOf(list) + pages * PAGE * windowOf(list))));
  await drawn();
  await drawn();
}

function largestScrollerIn(page: Scan, outer: Box): Box | undefined {
  const area = ({ rect }: Box): number => rect.width * rect.height;
  const scrollers = page.scrollers.filter((box) => box.visible && contains(outer, box) && canScroll(box.element, "Y"));
  return scrollers.sort((one, other) => area(other) - area(one))[0];
}

/** A target may be the scroller, hold it, lie in it, or be the title above it. */
function scrollerOf(page: Scan, target: Box): Element | undefined {
  const titled = [target.parent, target.parent?.parent].flatMap(
    (outer) => (outer && largestScrollerIn(page, outer)) ?? [],
  );
  const below = titled.find(({ rect }) => rect.top >= target.rect.bottom - 4 && rect.top - target.rect.bottom < 80);
  const outer = around(target, (box) => page.scrollers.includes(box) && canScroll(box.element, "Y"));
  return (largestScrollerIn(page, target) ?? below ?? outer)?.element;
}

/** An application that fills the window scrolls one of its panels, and an open dialog scrolls in place of the page. */
function mainScroller(page: Scan): Element | undefined {
  const dialog = page.boxes.findLast((box) => box.role === "dialog" && box.visible);
  const inDialog = dialog && largestScrollerIn(page, dialog);
  return (inDialog ?? (canScroll(rootScroller(), "Y") ? undefined : largestScrollerIn(page, page.boxes[0])))?.element;
}

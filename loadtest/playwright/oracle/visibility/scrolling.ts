/** Runs inside each document that the oracle draws, and finds and moves what a person could scroll there. */

/** One direction in which one box, or the window, can be scrolled. */
export interface Axis {
  isWindow: boolean;
  least: number;
  most: number;
  /** The length that shows at one time. */
  port: number;
}

declare global {
  interface Window {
    scrolling: {
      findAxes(windowIsLocked: boolean): Axis[];
      /** Takes one offset for each of the axes that were found. */
      moveTo(offsets: number[]): void;
    };
  }
}

/** Playwright sends this function to the page as source text, so it can use nothing from outside itself. */
export function installScrolling(): void {
  const movers: ((offset: number) => void)[] = [];

  // A person can scroll a box in a closed shadow root, so both kinds of closed root are noted as they are made.
  const attached = new WeakMap<Element, ShadowRoot>();
  const declared = new WeakMap<Element, ElementInternals>();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its element below.
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options: ShadowRootInit): ShadowRoot {
    const root = attachShadow.call(this, options);
    attached.set(this, root);
    return root;
  };
  class DeclaredBox extends HTMLElement {
    constructor() {
      super();
      declared.set(this, this.attachInternals());
    }
  }
  customElements.define("declared-box", DeclaredBox);

  function elementsIn(root: Element | ShadowRoot): Element[] {
    return [...root.querySelectorAll("*")].flatMap((element) => {
      const shadow = element.shadowRoot ?? attached.get(element) ?? declared.get(element)?.shadowRoot;
      return shadow ? [element, ...elementsIn(shadow)] : [element];
    });
  }

  /** The ends are found by scrolling to them, because a reversed box has negative offsets. */
  function axisOf(element: Element, side: "left" | "top"): Axis[] {
    const move = (offset: number): void => {
      element.scrollTo({ [side]: offset, behavior: "instant" });
    };
    const read = (): number => (side === "left" ? element.scrollLeft : element.scrollTop);
    move(1e6);
    const most = read();
    move(-1e6);
    const least = read();
    const port = side === "left" ? element.clientWidth : element.clientHeight;
    if (most === least || port === 0) return [];
    movers.push(move);
    return [{ isWindow: element === document.documentElement, least, most, port }];
  }

  function axesOf(element: Element, style: CSSStyleDeclaration, scrollable: string[]): Axis[] {
    const across = scrollable.includes(style.overflowX) ? axisOf(element, "left") : [];
    const down = scrollable.includes(style.overflowY) ? axisOf(element, "top") : [];
    return [...across, ...down];
  }

  window.scrolling = {
    findAxes(windowIsLocked) {
      // The window takes its overflow from the root element or, if that has none, from the body.
      const rootStyle = getComputedStyle(document.documentElement);
      const windowStyle = rootStyle.overflow === "visible" ? getComputedStyle(document.body) : rootStyle;
      const ofWindow = windowIsLocked ? [] : axesOf(document.documentElement, windowStyle, ["visible", "auto", "scroll"]);
      const ofBoxes = elementsIn(document.body).flatMap((element) => axesOf(element, getComputedStyle(element), ["auto", "scroll"]));
      return [...ofWindow, ...ofBoxes];
    },
    moveTo(offsets) {
      offsets.forEach((offset, index) => {
        movers[index](offset);
      });
    },
  };
}

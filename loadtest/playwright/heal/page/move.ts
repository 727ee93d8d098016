import type { Scope } from "../catalogue.js";
import { CONTAINERS, CONTROLS, FIELDS, unitOf, visible } from "./controls.js";

const REGIONS = "form, nav, header, footer, aside, section, dialog, [role=dialog], main, body";

/** A control never leaves its scope or its form, where it would become another control. */
export function move(control: HTMLElement, scope: Scope | undefined, salt: number): void {
  const region = control.closest(scope ? CONTAINERS[scope.kind] : REGIONS) ?? document.body;
  const unit = unitOf(control);
  const isField = control.matches(FIELDS);
  // A peer in several parts shares its wrapper with other controls, and landing beside it would cut a widget in two.
  const peers = visible(isField ? region : (unit[0].parentElement ?? region), CONTROLS).filter(
    (other) => other !== control && other.matches(FIELDS) === isField && unitOf(other).length === 1,
  );
  const staysAmongPeers = isField || scope !== undefined || control.matches("[role=tab], li *") || salt % 2 === 0;

  if (peers.length > 0 && staysAmongPeers) {
    const peer = peers[Math.floor(salt / 2) % peers.length];
    const other = unitOf(peer);
    if (peer.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING) other[0].before(...unit);
    else other[other.length - 1].after(...unit);
  } else if (region instanceof HTMLTableRowElement) {
    region.prepend(control.closest("td") ?? control);
  } else {
    const bar = document.createElement("div");
    const isNearTop = visible(region, CONTROLS)[0] === control && !scope;
    const heading = region.querySelector(":scope > :is(h1, h2, h3, legend)");
    if (isNearTop) region.append(bar);
    else if (heading) heading.after(bar);
    else region.prepend(bar);
    bar.append(...(isField ? unit : [control]));
  }
}

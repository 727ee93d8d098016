// The page's clocks. They jump forward when a timer is run ahead of its time, so that its code sees the delay pass.

import { hook } from "./hook";

export const realNow = performance.now.bind(performance);
/** How many milliseconds this document's clocks are ahead of the real ones. */
export const clock = { ahead: 0 };

export function now(): number {
  return realNow() + clock.ahead;
}

export function trackClocks(): void {
  const NativeDate = Date;
  const wallClock = Date.now;
  const shifted = (native: (this: unknown) => unknown, self: unknown): number =>
    (native.call(self) as number) + clock.ahead;
  hook(Date, "now", shifted);
  hook(Performance.prototype, "now", shifted);
  const timeStamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp")!;
  hook(timeStamp, "get", shifted);
  Object.defineProperty(Event.prototype, "timeStamp", timeStamp);
  const construct = (_: unknown, args: unknown[], subclass: DateConstructor): object =>
    Reflect.construct(
      NativeDate,
      args.length ? args : [wallClock() + clock.ahead],
      subclass === shiftedDate ? NativeDate : subclass,
    );
  const shiftedDate: DateConstructor = new Proxy(NativeDate, { construct } as never);
  window.Date = NativeDate.prototype.constructor = shiftedDate;
}

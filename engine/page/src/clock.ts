// The page's clocks. They jump forward when a timer is run ahead of its time, so that its code sees the delay pass.

import { hook, hookProperty } from "./hook";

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
  shiftProperty(Event.prototype, "timeStamp");
  shiftProperty(AnimationTimeline.prototype, "currentTime");
  shiftProperty(Animation.prototype, "startTime");
  const construct = (_: unknown, args: unknown[], subclass: DateConstructor): object =>
    Reflect.construct(
      NativeDate,
      args.length ? args : [wallClock() + clock.ahead],
      subclass === shiftedDate ? NativeDate : subclass,
    );
  const shiftedDate: DateConstructor = new Proxy(NativeDate, { construct } as never);
  window.Date = NativeDate.prototype.constructor = shiftedDate;
}

/** Shifts a property that is a time on the clock of `performance.now`, whenever it is a number. */
function shiftProperty(prototype: object, name: string): void {
  const shift = (time: unknown, by: number): unknown => (typeof time === "number" ? time + by : time);
  hookProperty(prototype, name, (property) => {
    hook(property, "get", (native, self) => shift(native.call(self), clock.ahead));
    hook(property, "set", (native, self, [time]) => native.call(self, shift(time, -clock.ahead)));
  });
}

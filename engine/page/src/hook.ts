// Wraps the browser's own functions, in a way that still looks native to a page that inspects them.

export type Callback = (this: unknown, ...args: unknown[]) => unknown;

/** Replaces a method, if this browser has it. */
export function hook<T extends object>(
  owner: T | undefined,
  name: keyof T,
  call: (native: Callback, self: never, args: never[]) => unknown,
): void {
  if (owner?.[name]) owner[name] = new Proxy(owner[name] as Callback, { apply: call as never }) as never;
}

/** Calls `then` with the result of each call of a method, and leaves that result as it is. */
export function afterCall<T extends object>(
  owner: T | undefined,
  name: keyof T,
  then: (result: never, self: never, args: never[]) => void,
): void {
  hook(owner, name, (native, self, args) => {
    const result = native.apply(self, args);
    then(result as never, self, args);
    return result;
  });
}

/** Lets `change` hook the `get` and the `set` of a property. */
export function hookProperty(owner: object, name: string, change: (accessors: PropertyDescriptor) => void): void {
  const accessors = Object.getOwnPropertyDescriptor(owner, name)!;
  change(accessors);
  Object.defineProperty(owner, name, accessors);
}

/** Calls `then` after each read, or each write, of a property. */
export function afterAccess(
  owner: object,
  name: string,
  access: "get" | "set",
  then: (value: never, self: never) => void,
): void {
  hookProperty(owner, name, (accessors) => afterCall(accessors, access, then));
}

/** Calls `then` with each new instance of a global class, if this browser has the class. */
export function afterConstruction(name: string, then: (instance: never) => void): void {
  const construct = (target: never, args: unknown[], subclass: never): object => {
    const instance: object = Reflect.construct(target, args, subclass);
    then(instance as never);
    return instance;
  };
  const globals = window as unknown as Record<string, object | undefined>;
  const native = globals[name];
  if (native) globals[name] = new Proxy(native, { construct } as never);
}

const toSource = Function.prototype.toString;

export function sourceOf(callback: unknown): string {
  return toSource.call(callback);
}

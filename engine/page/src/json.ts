// Writes JSON in a page that may have changed how JSON is written.

const stringify = JSON.stringify;
const { defineProperty, getOwnPropertyDescriptor } = Object;
const PROTOTYPES = [Array.prototype, Object.prototype];

/** Some libraries give every array a `toJSON`, which would turn it into a string. It is taken away for the moment. */
export function toJson(value: unknown): string {
  const given = PROTOTYPES.map((prototype) => getOwnPropertyDescriptor(prototype, "toJSON"));
  PROTOTYPES.forEach((prototype, at) => given[at] && Reflect.deleteProperty(prototype, "toJSON"));
  try {
    return stringify(value);
  } finally {
    PROTOTYPES.forEach((prototype, at) => given[at] && defineProperty(prototype, "toJSON", given[at]));
  }
}

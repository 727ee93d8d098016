import { createHash } from "node:crypto";

/** Choices that depend on the key alone, so that one case's choices do not shift with the others. */
export class Random {
  private draws = 0;

  constructor(private readonly key: string) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.draws += 1;
    return createHash("sha256").update(`${this.key}/${String(this.draws)}`).digest().readUInt32BE() % limit;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new Error(`Nothing to pick from for ${this.key}.`);
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.below(rest.length), 1));
  }
}

// Keeps what has been worked out from the markup of a long list's rows, until a mutation touches the row.

/** A shorter list is read whole each time. */
export const LONG_LIST = 300;

const memos: WeakMap<Node, unknown>[] = [];
let isInUse = false;

export class RowMemo<T> {
  private readonly known = new WeakMap<Node, T>();

  constructor() {
    memos.push(this.known);
  }

  get(row: Node): T | undefined {
    return this.known.get(row);
  }

  set(row: Node, value: T): T {
    isInUse = true;
    this.known.set(row, value);
    return value;
  }
}

/** Forgets what is known of a node that has changed, and of every row that holds it. */
export function forgetAround(changed: Node): void {
  if (!isInUse) return;
  for (let node: Node | null = changed; node; node = node.parentNode) for (const memo of memos) memo.delete(node);
}

export function forgetInside(added: Node): void {
  if (!isInUse || !(added instanceof Element)) return;
  for (const node of [added, ...added.querySelectorAll("*")]) for (const memo of memos) memo.delete(node);
}

/** The milliseconds that a command or a check may take, unless a flow gives it longer. */
export const TIMEOUT = 10_000;

/** Settles as `work` does, or rejects after `timeout` milliseconds. */
export function within<T>(timeout: number, what: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`Waited ${String(timeout)} ms for ${what}.`));
    }, timeout);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
    });
    // A wait that a failed flow left behind must not keep the process alive.
    timer.unref();
  });
}

import { memoized } from "./memoized.js";

const FREE = Promise.resolve();

/** Runs work one piece at a time, in the order in which it was asked for. */
export class Mutex {
  #tail: Promise<void> = FREE;
  #claims = 0;

  /** Whether nobody holds the mutex or waits for it. */
  get isIdle(): boolean {
    return this.#claims === 0;
  }

  /** Joins the queue. `granted` resolves once every earlier claim is released. Releasing a claim early gives it up. */
  claim(): { readonly granted: Promise<void>; readonly release: () => void } {
    const granted = this.#tail;
    let isReleased = false;
    let pass = (): void => {};
    const released = new Promise<void>((resolve) => (pass = resolve));
    this.#tail = granted.then(() => released);
    this.#claims++;
    return {
      granted,
      release: () => {
        if (!isReleased) this.#claims--;
        // Before Node 24 a promise keeps its async context alive, and with that the whole run that last claimed.
        if (this.isIdle) this.#tail = FREE;
        isReleased = true;
        pass();
      },
    };
  }

  /** Runs `work` under the mutex. Its failure is the caller's alone: the next in the queue still runs. */
  async run<T>(work: () => T | Promise<T>): Promise<T> {
    const { granted, release } = this.claim();
    try {
      await granted;
      return await work();
    } finally {
      release();
    }
  }

  /** Resolves once all that is queued now has finished. */
  drained(): Promise<void> {
    return this.#tail;
  }
}

/** A mutex for each key that is in use. */
export class KeyedMutex {
  readonly #mutexes = new Map<string, Mutex>();

  claim(key: string): ReturnType<Mutex["claim"]> {
    const mutex = memoized(this.#mutexes, key, () => new Mutex());
    const { granted, release } = mutex.claim();
    return {
      granted,
      release: () => {
        release();
        if (mutex.isIdle) this.#mutexes.delete(key);
      },
    };
  }

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const { granted, release } = this.claim(key);
    return granted.then(work).finally(release);
  }
}

import { memoized, Mutex } from "../../base/index.js";
import type { StoreCore } from "../core.js";

/** The lock is released after this long, since its holder may have a long document or a verifier that hangs. */
const MAX_HOLD_MS = 90_000;

const mutexes = new WeakMap<StoreCore, Map<unknown, Mutex>>();

/**
 * An in-process mutex on `subject`, such as a type's name. Without it, N runs that each want a change write N drafts,
 * of which one wins, then N - 1, and so on. It only saves work: the store's compare-and-swap keeps changes safe.
 */
export async function oneAtATime<T>(
  core: StoreCore,
  subject: unknown,
  work: () => Promise<T>,
  wait = (granted: Promise<void>): Promise<void> => granted,
): Promise<T> {
  const bySubject = memoized(mutexes, core, () => new Map<unknown, Mutex>());
  const mutex = memoized(bySubject, subject, () => new Mutex());
  const { isIdle } = mutex;
  const { granted, release } = mutex.claim();
  let timer: NodeJS.Timeout | undefined;
  try {
    if (!isIdle) await wait(granted);
    timer = setTimeout(release, MAX_HOLD_MS);
    return await work();
  } finally {
    clearTimeout(timer);
    release();
    if (mutex.isIdle && bySubject.get(subject) === mutex) bySubject.delete(subject);
  }
}

import type { LoadedVersion } from "./modules/load-version.js";
import { FoldCache } from "./records/fold.js";

const MAX_WARM_STORES = 100;

interface Caches {
  readonly loaded: Map<string, LoadedVersion>;
  readonly folds: FoldCache;
}

/** The least recently used first. */
const warm = new Set<Caches>();

/**
 * A store's loaded modules and its fold. Only the stores that were used last keep theirs, so that a process with a
 * store for each tenant has bounded memory. The others' go to the garbage collector, and are made again on demand.
 */
export class RecentCaches {
  #caches: WeakRef<Caches> | undefined;

  get(): Caches {
    let caches = this.#caches?.deref();
    if (caches === undefined)
      this.#caches = new WeakRef((caches = { loaded: new Map(), folds: new FoldCache() }));
    warm.delete(caches);
    warm.add(caches);
    if (warm.size > MAX_WARM_STORES) warm.delete(warm.values().next().value!);
    return caches;
  }

  release(): void {
    warm.delete(this.#caches?.deref() as Caches);
  }
}

import { GedankenError } from "../base/index.js";
import type { Backend } from "./backends/backend.js";
import type { Query } from "./backends/postgres/database.js";
import type { ModuleCache } from "./modules/load-version.js";
import { FoldCache } from "./records/fold.js";
import type { Store } from "./store.js";

/** What the store's rules work on. The rest of gedanken reaches it through `coreOf`; users see only `Store`. */
export interface StoreCore extends ModuleCache {
  readonly backend: Backend;
  readonly folds: FoldCache;
  /** For messages; never holds a password. */
  readonly location: string;
  /** Where the modules are, for a store that keeps code. */
  readonly folder: string | undefined;
  readonly isReadOnly: boolean;
}

const cores = new WeakMap<Store, StoreCore>();

export function registerCore(store: Store, core: StoreCore): Store {
  cores.set(store, core);
  return store;
}

/** Takes the lock on one input file, unless another run has it, and gives the function that releases it. */
export function lockFile({ backend }: StoreCore, file: string): Promise<(() => Promise<void>) | undefined> {
  return backend.tryLock(`file ${file}`);
}

/** Runs SQL in the database of a writable store in Postgres. Undefined for any other store. */
export function queryOf({ backend }: StoreCore): Query | undefined {
  return backend.database?.query;
}

/** Throws what a write would, such as `store_unavailable`, and changes no record or version. */
export function requireWritable({ backend }: StoreCore): Promise<void> {
  return backend.write(async () => {});
}

export function coreOf(store: Store): StoreCore {
  const core = cores.get(store);
  if (core !== undefined) return core;
  throw new GedankenError("invalid_option", "That is not a store. Pass what openStore(folderOrUrl) returns.");
}

import { openStore } from "../store/open-store.js";
import type { Store } from "../store/store.js";

export async function withStore<T>(location: string, work: (store: Store) => Promise<T>): Promise<T> {
  const store = openStore(location);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

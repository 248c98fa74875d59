import { TwinDigests } from "../../store/index.js";
import type { Doubt } from "./doubt.js";

export interface Twin {
  readonly id: string;
  readonly source: string | undefined;
  /** Undefined for a record that is no other's duplicate, whatever comes. */
  readonly digest: number | undefined;
}

/** The records that share a key or their values. */
export class TwinIndex {
  readonly digests: TwinDigests;
  /** Nearly every record is alone, and then needs no set. */
  readonly #groups = new Map<number, Twin | Set<Twin>>();
  #count = 0;
  #isEqualByChance = false;

  constructor(key: readonly string[] | undefined) {
    this.digests = new TwinDigests(key);
  }

  add(twin: Twin): void {
    if (twin.digest === undefined) return;
    const group = this.#groups.get(twin.digest);
    this.#groups.set(
      twin.digest,
      group === undefined ? twin : (group instanceof Set ? group : new Set([group])).add(twin),
    );
    this.#count++;
  }

  remove(twin: Twin): void {
    if (twin.digest === undefined) return;
    this.#count--;
    const group = this.#groups.get(twin.digest);
    if (group instanceof Set && group.delete(twin) && group.size > 0) return;
    this.#groups.delete(twin.digest);
    this.digests.forget(twin.digest);
  }

  learn(): void {
    this.#isEqualByChance = this.digests.isEqualByChance(this.#count);
  }

  /** The records with this digest, oldest first. */
  groupOf(digest: number | undefined): Iterable<Twin> {
    const group = digest === undefined ? undefined : this.#groups.get(digest);
    return group instanceof Set ? group : group ? [group] : [];
  }

  twinOf({ id, source, digest = 0 }: Twin): Doubt["twin"] {
    const by = digest < 0 ? "key" : "values";
    if (by === "values" && this.#isEqualByChance) return undefined;
    for (const other of this.groupOf(digest))
      if ((other.source ?? other.id) !== (source ?? id)) return { id: other.id, source: other.source, by };
    return undefined;
  }
}

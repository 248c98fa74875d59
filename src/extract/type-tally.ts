import { memoized } from "../base/index.js";
import { type OutcomeSummary, pendingDraft, type Snapshot } from "../store/index.js";
import { latestActivated, stampedVersion } from "../store/versions/index.js";
import type { ExtractedType } from "./extract-result.js";
import { isOutdated } from "./sync/plan-document.js";

type Versions = OutcomeSummary["traits"]["versions"];

/** Counts a run's documents by the versions of their records. */
export class TypeTally {
  readonly #counts = new Map<string, { readonly version: Versions[number]; documents: number }>();

  /** The versions of the last document, which the rows of a table share, and their counts. */
  #last: { versions: Versions; counts: { documents: number }[] } | undefined;

  add(versions: Versions, documents: number): void {
    if (this.#last?.versions !== versions) this.#last = { versions, counts: this.#countsOf(versions) };
    for (const count of this.#last.counts) count.documents += documents;
  }

  #countsOf(versions: Versions): { documents: number }[] {
    // A document counts once for a type, under the version that asked it the least.
    const newestFirst = versions.toSorted((a, b) => (b.asked ?? b).version - (a.asked ?? a).version);
    return Array.from(new Map(newestFirst.map((each) => [each.name, each])).values(), (version) => {
      return memoized(this.#counts, JSON.stringify(version), () => ({ version, documents: 0 }));
    });
  }

  async summarize(snapshot: Snapshot): Promise<ExtractedType[]> {
    const { manifest } = snapshot;
    const types = new Map<
      string,
      { documents: number; awaitingReview: number; drafts: number[]; outdated: number }
    >();
    for (const { version: stamp, documents } of this.#counts.values()) {
      const now = stampedVersion(manifest, stamp);
      const version = now ?? stamp;
      const type = types.get(version.name) ?? { documents: 0, awaitingReview: 0, drafts: [], outdated: 0 };
      types.set(version.name, type);
      type.documents += documents;
      if (now?.status === "draft") {
        type.awaitingReview += documents;
        const draft = (pendingDraft(manifest, version.name) ?? version).version;
        if (!type.drafts.includes(draft)) type.drafts.push(draft);
      } else if (await isOutdated(snapshot, [stamp])) {
        type.outdated += documents;
      }
    }
    return [...types]
      .map(([name, type]) => ({ name, version: latestActivated(manifest, name)?.version, ...type }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}

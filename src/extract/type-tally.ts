import { type OutcomeSummary, pendingDraft, type Snapshot } from "../store/index.js";
import { latestActivated, stampedVersion } from "../store/versions/index.js";
import type { ExtractedType } from "./extract-result.js";
import { isOutdated } from "./sync/plan-document.js";

type Versions = OutcomeSummary["traits"]["versions"];

/** Counts a run's documents by the versions of their records. */
export class TypeTally {
  readonly #counts = new Map<string, { readonly version: Versions[number]; documents: number }>();

  add(versions: Versions): void {
    // A document counts once for a type, under the version that asked it the least.
    const newestFirst = versions.toSorted((a, b) => (b.asked ?? b).version - (a.asked ?? a).version);
    for (const version of new Map(newestFirst.map((each) => [each.name, each])).values()) {
      const key = `${version.name} ${version.version} ${version.authoredAt} ${version.asked?.version}`;
      const count = this.#counts.get(key) ?? { version, documents: 0 };
      this.#counts.set(key, count);
      count.documents++;
    }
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

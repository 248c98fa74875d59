import { memoized } from "../base/index.js";
import type { ProposedType } from "../capabilities/index.js";
import type { Document } from "../documents/index.js";
import { activeSchemas, coreOf, takeSnapshot, oneAtATime } from "../store/index.js";
import type { DocumentOutcome, DocumentWork, ScoutReport } from "./document-work.js";
import { extractDocument } from "./extract-document.js";
import { loadProfiling } from "./profile/run-profile.js";
import { refreshDocument } from "./refresh/refresh-document.js";
import { Pool } from "./scheduling/pool.js";

/** After this many scouts have failed or been skipped, the rest of a group go on without one, concurrently. */
const MAX_SCOUTS = 3;
const LARGE_DOCUMENT = { characters: 50_000, weight: 16 };

interface Task extends Omit<DocumentWork, keyof Shared | "isScout" | "onScouted" | "proposed" | "fill"> {
  readonly refresh?: boolean;
}

interface Shared extends Pick<DocumentWork, "store" | "models" | "verifiers"> {
  /** With this, a waiting document lends its slot to documents of other kinds. */
  readonly pool?: Pool;
}

/** Documents that wait for one scout at a time. */
interface Group {
  scoutsLeft: number;
  /** It may hold several kinds, so a scout that had to write a type does not speak for the rest. */
  readonly isMixed?: boolean;
}

interface Kind extends Group {
  /** The types that its scouts wrote for other documents than their own. */
  readonly proposed: Map<string, ProposedType>;
  /** Of prose: the documents that the first scout left without a type, by their topic. */
  readonly topics: Map<string | undefined, Group>;
}

/**
 * Gives the function that does one document's work, for `extract` and for a worker.
 *
 * A "kind" is a cluster of documents with similar fields. While no type serves a kind, one of its documents, the "scout",
 * goes to the model first, with the kind's profile, and the others wait. So a type is written once, for all of them.
 * All prose is one kind, whose scout sees excerpts of the others and writes each type that they call for.
 */
export function documentWorker({
  pool,
  ...shared
}: Shared): (document: Document, task: Task) => Promise<DocumentOutcome> {
  const core = coreOf(shared.store);
  const kinds = new Map<string, Kind>();

  return async (document, { refresh, ...task }) => {
    const { background, type, redo } = task;
    const extract = refresh && !redo ? refreshDocument : extractDocument;
    if (background === undefined || type !== undefined) return extract(document, { ...shared, ...task });
    const { kindId, isProse, topic } = background;
    const kind = memoized(kinds, kindId, (): Kind => ({
      scoutsLeft: MAX_SCOUTS,
      proposed: new Map(),
      topics: new Map(),
    }));
    const groups = isProse ? [kind, groupOf(kind, topic)] : [kind];
    const work = { ...shared, ...task, background, proposed: kind.proposed };
    const needsScout = async (group: Group) => group.scoutsLeft > 0 && !(await isServed(document, work));

    /** Ends at the scout's first answer, which for a long document comes well before its outcome. */
    const scout = async (group: Group): Promise<{ outcome: Promise<DocumentOutcome> } | undefined> => {
      if (!(await needsScout(group))) return undefined;
      const { all, byName } = (await takeSnapshot(core)).manifest.settings;
      // Under review the scout adds no fields for other documents, or its own record would be held for their sake.
      const addsAhead = [all, ...Object.values(byName)].every(
        ({ review }) => review !== "breaking" && review !== "always",
      );
      const excerpts = group === kind ? background.excerpts : undefined;
      const ahead = { ...background, excerpts, promoteAfter: all.promoteAfter, addsAhead };
      let onScouted!: (report: ScoutReport) => void;
      const reported = new Promise<ScoutReport>((resolve) => (onScouted = resolve));
      const outcome = extract(document, { ...work, background: ahead, isScout: true, onScouted });
      const report = await Promise.race([reported, outcome.then(() => undefined)]);
      for (const each of report?.proposed ?? []) kind.proposed.set(each.outputType.name, each);
      for (const each of groups)
        each.scoutsLeft = report && !(each.isMixed && report.hasNewType) ? 0 : each.scoutsLeft - 1;
      // A scout that wrote types for the excerpts speaks for all prose of no known topic, whatever its language.
      if (report?.proposed.length) groupOf(kind, undefined).scoutsLeft = 0;
      return { outcome };
    };

    const wait = (granted: Promise<void>) =>
      pool?.waitAside(granted, { weight: weightOf(document) }) ?? granted;
    for (const group of groups) {
      const scouted = (await needsScout(group)) && (await oneAtATime(core, group, () => scout(group), wait));
      if (scouted) return scouted.outcome;
    }
    return extract(document, work);
  };
}

function groupOf({ topics }: Kind, topic: string | undefined): Group {
  return memoized(topics, topic, () => ({ scoutsLeft: MAX_SCOUTS, isMixed: topic === undefined }));
}

async function isServed(
  document: Document,
  {
    store,
    models,
    background,
    proposed,
  }: DocumentWork & Required<Pick<DocumentWork, "background" | "proposed">>,
): Promise<boolean> {
  // Offline scouting is instant, and more accurate than `isSettled`.
  if (models.code === "all") return false;
  const { isSettled } = await loadProfiling();
  const snapshot = await takeSnapshot(coreOf(store));
  if (snapshot.manifest.settings.all.frozen === true) return true;
  const types = [
    ...Array.from(proposed.values(), ({ outputType }) => outputType),
    ...(await activeSchemas(coreOf(store), snapshot)),
  ];
  return isSettled(document, background, new Map(types.map(({ name, jsonSchema }) => [name, jsonSchema])));
}

function weightOf({ format, text, attachments }: Document): number {
  const isLarge = format === "pdf" || attachments !== undefined || text.length > LARGE_DOCUMENT.characters;
  return isLarge ? LARGE_DOCUMENT.weight : 1;
}

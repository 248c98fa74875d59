import { GedankenError, memoized } from "../../base/index.js";
import type { FoundDocument } from "../../documents/index.js";
import {
  historyOf,
  type KnownDocument,
  neverAsked,
  type OutcomeSummary,
  readTexts,
  type Snapshot,
} from "../../store/index.js";
import { activeVersion, isHeld, stampedName, stands, stateUnder } from "../../store/versions/index.js";
import type { Alignment } from "./align-file.js";
import type { Known } from "./edited-rows.js";

/** What a document needs. */
export type DocumentPlan =
  /** Nothing: it has this outcome or, with `isErased`, a tombstone stops it. */
  | { readonly kind: "skip"; readonly outcome?: OutcomeSummary; readonly isErased?: boolean }
  /** A copy of what the same content gave before. `isRehashed`: of its own, under a newer kind of hash. */
  | {
      readonly kind: "reuse";
      readonly document: KnownDocument;
      readonly outcome: OutcomeSummary;
      readonly isRehashed: boolean;
      /** The copy is then refreshed. */
      readonly thenAsk?: boolean;
    }
  /** A request to the model or, for a row, its table's mapping. */
  | { readonly kind: "ask" };

const ASK: DocumentPlan = { kind: "ask" };

export interface Planning extends Known {
  readonly refresh?: boolean;
  readonly redo?: boolean;
  /** Which document each of the file's rows is. Without it, that is the one at its position. */
  readonly alignment?: Alignment;
}

/** The plan of a document that is plainly new or plainly done, as nearly every row of a table is. */
export function planAtOnce(
  found: Pick<FoundDocument, "file" | "row" | "hash">,
  planning: Planning,
): DocumentPlan | undefined {
  const { fold, snapshot, alignment, redo, refresh } = planning;
  if (fold.erased.has(found.hash)) return undefined;
  const document = alignment ? alignment.documents.get(found.row ?? 0) : fold.at(found);
  if (document === undefined) return alignment?.copies.has(found.hash) ? undefined : ASK;
  const outcome = fold.standing(snapshot.manifest, document);
  if (outcome?.hash !== found.hash) return undefined;
  return redo ? ASK : refresh ? undefined : { kind: "skip", outcome };
}

/** Compares a document with what the store has at its position. Writes nothing. */
export async function planDocument(
  found: Pick<FoundDocument, "file" | "row" | "hash"> & Partial<Pick<FoundDocument, "isSameAs">>,
  planning: Planning,
): Promise<DocumentPlan> {
  const { fold, snapshot, alignment } = planning;
  const document = alignment ? alignment.documents.get(found.row ?? 0) : fold.at(found);
  const outcome = fold.standing(snapshot.manifest, document);
  const isSame = outcome?.hash === found.hash;
  if (fold.erased.has(found.hash))
    return { kind: "skip", outcome, isErased: !isSame || (await isWanted(outcome, planning)) };
  if (isSame) return (await isWanted(outcome, planning)) ? { kind: "ask" } : { kind: "skip", outcome };
  if (document && outcome && !planning.redo) {
    const { hash = "", createdAt, traits } = outcome;
    const text =
      found.row === undefined
        ? (await readTexts(snapshot, [{ id: document.id, hash }])).get(hash)
        : undefined;
    if (
      await found.isSameAs?.({
        hash,
        reader: traits.reader ?? 1,
        createdAt: traits.isRehashed ? "" : createdAt,
        text,
      })
    )
      return {
        kind: "reuse",
        document,
        outcome,
        isRehashed: true,
        thenAsk: await isWanted(outcome, planning),
      };
  }
  for (const earlier of [document, alignment?.copies.get(found.hash)]) {
    const same = historyOf(earlier).find(
      ({ hash, traits }) => hash === found.hash && stands(snapshot.manifest, traits.versions),
    );
    if (earlier && same && !(await isWanted(same, planning)))
      return { kind: "reuse", document: earlier, outcome: same, isRehashed: false };
  }
  return { kind: "ask" };
}

/** Whether the run's options ask for the outcome to be made again. */
async function isWanted({ traits }: OutcomeSummary, { snapshot, redo, refresh }: Planning): Promise<boolean> {
  return redo === true || (refresh === true && (await isOutdated(snapshot, traits.versions)));
}

const outdated = new WeakMap<Snapshot, WeakMap<object, Promise<boolean>>>();

/** Whether live records of these versions were never asked for a field that their type has now. */
export function isOutdated(
  snapshot: Snapshot,
  versions: OutcomeSummary["traits"]["versions"],
): Promise<boolean> {
  return memoized(
    memoized(outdated, snapshot, () => new WeakMap<object, Promise<boolean>>()),
    versions,
    () => lacksFields(snapshot, versions),
  );
}

async function lacksFields(
  snapshot: Snapshot,
  versions: OutcomeSummary["traits"]["versions"],
): Promise<boolean> {
  if (isHeld(snapshot.manifest, versions)) return false;
  for (const version of versions) {
    const active = activeVersion(snapshot.manifest, stampedName(snapshot.manifest, version));
    if (active === undefined) continue;
    const state = stateUnder(snapshot.manifest, active, version);
    const fields = await neverAsked(snapshot, state.asked ?? state).catch((error: unknown) => {
      // A broken module is reported when its type is used, and must not end a run over other types.
      if (error instanceof GedankenError) return [];
      throw error;
    });
    if (fields.length > 0) return true;
  }
  return false;
}

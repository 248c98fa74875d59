import { GedankenError } from "../../base/index.js";
import type { FoundDocument } from "../../documents/index.js";
import {
  isHeld,
  type KnownDocument,
  type Ledger,
  neverAsked,
  type OutcomeSummary,
  readText,
  type Snapshot,
  stampedName,
  stands,
  type StoreCore,
} from "../../store/index.js";
import { activeVersion } from "../../store/versions/index.js";

/** What a document needs. */
export type DocumentPlan =
  /** Nothing: it has this outcome, or a person erased its record. */
  | { readonly kind: "skip"; readonly document?: KnownDocument; readonly outcome?: OutcomeSummary }
  /** A copy of what the same content gave before. `isSameOutcome`: of its own, under a newer kind of hash. */
  | {
      readonly kind: "reuse";
      readonly document: KnownDocument;
      readonly outcome: OutcomeSummary;
      readonly isSameOutcome: boolean;
      /** The copy is then refreshed. */
      readonly thenAsk?: boolean;
    }
  /** The model. */
  | { readonly kind: "ask" };

export interface Planning {
  readonly core: StoreCore;
  readonly snapshot: Snapshot;
  readonly ledger: Ledger;
  readonly refresh?: boolean;
  readonly redo?: boolean;
  /** Other documents by their hash, so that a repeated row is free. */
  readonly twins?: ReadonlyMap<string, KnownDocument>;
}

/** Decides by what is stored at the document's position. It writes nothing. */
export async function planDocument(
  found: Pick<FoundDocument, "file" | "row" | "hash"> & Partial<Pick<FoundDocument, "isSameAs">>,
  planning: Planning,
): Promise<DocumentPlan> {
  const { core, ledger, snapshot, twins } = planning;
  const { manifest } = snapshot;
  const document = ledger.at(manifest, found);
  const outcome = document && ledger.standing(manifest, document);
  if (ledger.erased.has(found.hash)) return { kind: "skip", document, outcome };
  if (outcome?.hash === found.hash)
    return (await isWanted(outcome, planning)) ? { kind: "ask" } : { kind: "skip", document, outcome };

  if (document && outcome && found.row === undefined && !planning.redo) {
    if (await found.isSameAs?.({ ...outcome, text: await readText(core, outcome.hash) }))
      return {
        kind: "reuse",
        document,
        outcome,
        isSameOutcome: true,
        thenAsk: await isWanted(outcome, planning),
      };
  }
  for (const earlier of [document, twins?.get(found.hash)]) {
    const same = earlier?.outcomes.findLast(
      ({ hash, versions }) => hash === found.hash && stands(manifest, versions),
    );
    if (earlier && same && !(await isWanted(same, planning)))
      return { kind: "reuse", document: earlier, outcome: same, isSameOutcome: false };
  }
  return { kind: "ask" };
}

/** Whether the run's options ask for the outcome to be made again. */
async function isWanted(outcome: OutcomeSummary, { snapshot, redo, refresh }: Planning): Promise<boolean> {
  return redo === true || (refresh === true && (await isOutdated(snapshot, outcome.versions)));
}

/** Whether live records of these versions were never asked for a field that their type has now. */
export async function isOutdated(snapshot: Snapshot, versions: OutcomeSummary["versions"]): Promise<boolean> {
  if (isHeld(snapshot.manifest, versions)) return false;
  for (const version of versions) {
    if (activeVersion(snapshot.manifest, stampedName(snapshot.manifest, version)) === undefined) continue;
    const fields = await neverAsked(snapshot, version.asked ?? version).catch((error: unknown) => {
      // A broken module is reported when its type is used, and must not end a run over other types.
      if (error instanceof GedankenError) return [];
      throw error;
    });
    if (fields.length > 0) return true;
  }
  return false;
}

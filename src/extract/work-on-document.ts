import { memoized } from "../base/index.js";
import type { Document } from "../documents/index.js";
import type { Background } from "../documents/profile/index.js";
import { activeSchemas, coreOf, takeSnapshot, takeTurn } from "../store/index.js";
import type { DocumentOutcome, DocumentWork } from "./document-work.js";
import { extractDocument } from "./extract-document.js";
import { refreshDocument } from "./refresh/refresh-document.js";
import { Pool } from "./scheduling/pool.js";

/** A kind whose scouts keep failing, or are all irrelevant, is left to race. */
const MAX_SCOUTS = 3;
const LARGE_DOCUMENT = { characters: 50_000, weight: 16 };

interface Task extends Omit<DocumentWork, "store" | "models" | "verifiers" | "isScout" | "fill"> {
  readonly refresh?: boolean;
}

interface Crew extends Pick<DocumentWork, "store" | "models" | "verifiers"> {
  /** With this, a waiting document lends its slot to documents of other kinds. */
  readonly pool?: Pool;
}

/**
 * Gives the function that does one document's work, for `extract` and for a worker. While no type serves a kind, one of
 * its documents goes ahead as a scout, with the kind's profile, and the others wait. So a type is written once, for all.
 */
export function documentWorker({
  pool,
  ...crew
}: Crew): (document: Document, task: Task) => Promise<DocumentOutcome> {
  const core = coreOf(crew.store);
  const kinds = new Map<string, { scoutsLeft: number }>();

  return async (document, { refresh, ...task }) => {
    const { background, type, redo } = task;
    const extract = refresh && !redo ? refreshDocument : extractDocument;
    const kind = background && memoized(kinds, background.kindId, () => ({ scoutsLeft: MAX_SCOUTS }));

    async function scout(
      turn: { scoutsLeft: number },
      known: Background,
    ): Promise<DocumentOutcome | undefined> {
      if (turn.scoutsLeft === 0) return undefined;
      const { all, byName } = (await takeSnapshot(core)).manifest.settings;
      // A document that fits must not be held for the review of a change that only others need.
      const addsAhead = [all, ...Object.values(byName)].every(
        ({ review }) => review !== "breaking" && review !== "always",
      );
      const ahead = { ...known, promoteAfter: all.promoteAfter, addsAhead };
      const outcome = await extract(document, { ...crew, ...task, background: ahead, isScout: true });
      const hasAnswered = outcome.kind === "accepted" && outcome.answers.length > 0;
      turn.scoutsLeft = hasAnswered ? 0 : Math.max(0, turn.scoutsLeft - 1);
      return outcome;
    }

    const wait = (turn: Promise<void>) => pool?.waitAside(turn, { weight: weightOf(document) }) ?? turn;
    const needsScout =
      kind?.scoutsLeft && background && type === undefined && !(await isServed(crew, document, background));
    const scouted = needsScout && (await takeTurn(core, kind, () => scout(kind, background), wait));
    return scouted || extract(document, { ...crew, ...task });
  };
}

async function isServed(
  { store, models }: Crew,
  document: Document,
  background: Background,
): Promise<boolean> {
  // Its scout takes no time, and sees more than the guess below.
  if (models.code === "all") return false;
  const { isSettled } = await import("../documents/profile/index.js");
  const snapshot = await takeSnapshot(coreOf(store));
  if (snapshot.manifest.settings.all.frozen === true) return true;
  const types = await activeSchemas(coreOf(store), snapshot);
  return isSettled(document, background, new Map(types.map(({ name, jsonSchema }) => [name, jsonSchema])));
}

function weightOf({ format, text, attachments }: Document): number {
  const isLarge = format === "pdf" || attachments !== undefined || text.length > LARGE_DOCUMENT.characters;
  return isLarge ? LARGE_DOCUMENT.weight : 1;
}

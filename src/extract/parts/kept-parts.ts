import { canonicalJson, type JsonObject, type JsonValue } from "../../base/index.js";
import type { Document, Stretch } from "../../documents/index.js";
import { digest } from "../../store/backends/index.js";
import {
  coreOf,
  headVersion,
  readParts,
  savePart,
  type StoreCore,
  type StoredDoubt,
} from "../../store/index.js";
import { findVersion, type Manifest, stampedVersion, type VersionId } from "../../store/versions/index.js";
import type { DocumentWork } from "../document-work.js";
import { knownIn } from "../sync/edited-rows.js";

/** What the model gave for a stretch of a document. The store keeps it as JSON. */
export interface Part extends Stretch {
  readonly answers: readonly PartAnswer[];
  readonly skipped?: string;
  readonly model?: string;
  readonly sawPictures?: boolean;
  /** In tokens: the size that parts had shrunk to. */
  readonly size: number;
}

export interface PartAnswer {
  /** `authoredAt` tells when the number has come to mean another version. */
  readonly type: VersionId & { readonly authoredAt?: string };
  readonly data: unknown;
  readonly extras?: JsonObject;
  readonly doubts?: readonly StoredDoubt[];
  readonly continues?: boolean;
}

/** The finished parts of one attempt at a document, which may take several runs. */
export class KeptParts {
  readonly #core: StoreCore;
  readonly #document: Document;
  readonly #attempt: string;
  readonly #byStart: Map<number, Part>;

  private constructor(core: StoreCore, document: Document, attempt: string, parts: readonly Part[]) {
    this.#core = core;
    this.#document = document;
    this.#attempt = attempt;
    this.#byStart = new Map(parts.map((part) => [part.start, part]));
  }

  /** An attempt ends with an outcome, so `redo` asks again. So does another question, or another reading of the file. */
  static async open(document: Document, { store, goal, type, fill }: DocumentWork): Promise<KeptParts> {
    const core = coreOf(store);
    const {
      snapshot: { manifest },
      fold,
    } = await knownIn(core);
    const lastOutcome = fold.at(document)?.last?.createdAt;
    const shown = [digest(document.text), document.attachments?.map(({ start }) => start)];
    const attempt = digest(canonicalJson({ shown, goal, type, fields: fill?.paths, lastOutcome })).slice(
      0,
      16,
    );
    const parts = [...(await readParts(core, document.hash))].flatMap(([key, value]) =>
      key.startsWith(attempt) ? [underPresentNames(manifest, value as unknown as Part)] : [],
    );
    const usable = parts.filter(({ answers }) => answers.every((answer) => isUsable(manifest, answer)));
    return new KeptParts(core, document, attempt, usable);
  }

  get count(): number {
    return this.#byStart.size;
  }

  at(start: number): Part | undefined {
    return this.#byStart.get(start);
  }

  /** Where the next finished part starts, or Infinity. */
  startAfter(place: number): number {
    return [...this.#byStart.keys()].reduce((next, at) => (at > place && at < next ? at : next), Infinity);
  }

  add(part: Part): Promise<void> {
    this.#byStart.set(part.start, part);
    return savePart(
      this.#core,
      this.#document,
      `${this.#attempt}-${part.start}`,
      part as unknown as JsonValue,
    );
  }

  /** For this run only, so that the part is asked again. */
  forget({ start }: Part): void {
    this.#byStart.delete(start);
  }
}

/** A type may have been renamed since the part was kept. */
function underPresentNames(manifest: Manifest, part: Part): Part {
  const answers = part.answers.map((answer) => {
    const { name, version } = stampedVersion(manifest, answer.type) ?? answer.type;
    return { ...answer, type: { ...answer.type, name, version } };
  });
  return { ...part, answers };
}

/** False once a person has rejected the answer's version or rolled it back, or it or its type is gone. */
export function isUsable(manifest: Manifest, { type }: PartAnswer): boolean {
  const version = findVersion(manifest, type.name, type.version);
  return (
    version !== undefined &&
    headVersion(manifest, type.name) !== undefined &&
    version.createdAt === type.authoredAt &&
    version.stage !== "rejected" &&
    version.stage !== "rolled_back"
  );
}

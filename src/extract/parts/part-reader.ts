import type { RunEvent } from "../../agent/index.js";
import { type Document, endOfPart, partOf, type Stretch } from "../../documents/index.js";
import { coreOf, takeSnapshot } from "../../store/index.js";
import { findVersion } from "../../store/versions/index.js";
import { askModel } from "../ask-model.js";
import type { AcceptedDocument, DocumentWork, FailedDocument } from "../document-work.js";
import { describePart, namePart } from "./describe-part.js";
import type { KeptParts, Part } from "./kept-parts.js";
import { partWeigher, smallerPart } from "./part-sizes.js";
import { verifyingTypeOnly } from "./part-verifiers.js";

/** Cuts a document as it goes, and has the model answer each part that is not kept already. */
export class PartReader {
  readonly #document: Document;
  readonly #work: DocumentWork;
  readonly #kept: KeptParts;
  /** In tokens. It only shrinks. */
  #size: number;

  constructor(document: Document, work: DocumentWork, { kept, size }: { kept: KeptParts; size: number }) {
    const { verifiers, onEvent } = work;
    this.#document = document;
    this.#kept = kept;
    this.#size = size;
    this.#work = {
      ...work,

      verifiers: verifiers?.map(verifyingTypeOnly),
      // To a listener, a verification says that the document is nearly done.
      onEvent: (event: RunEvent) => (event.kind === "verification" ? undefined : onEvent?.(event)),
    };
  }

  /** The parts of the whole text, in order. `again` is asked anew, and told why. */
  async readAll(again?: { part: Part; feedback: string }): Promise<Part[] | FailedDocument> {
    const { text } = this.#document;
    if (again !== undefined) this.#kept.forget(again.part);
    const parts: Part[] = [];
    for (let start = 0; start < text.length;) {
      const feedback =
        again && start >= again.part.start && start < again.part.end ? again.feedback : undefined;
      const part = this.#kept.at(start) ?? (await this.#readFrom(start, { earlier: parts, feedback }));
      if ("reason" in part) return part;
      parts.push(part);
      this.#size = Math.min(this.#size, part.size);
      start = part.end;
    }
    return parts;
  }

  async #readFrom(start: number, told: Parameters<typeof describePart>[2]): Promise<Part | FailedDocument> {
    const whole = this.#document;
    const rest = { start, end: Math.min(whole.text.length, this.#kept.startAfter(start)) };
    const capacity = await this.#work.models.capacity();
    const weigh = partWeigher(whole, capacity);
    for (;;) {
      const stretch = { start, end: endOfPart(whole, rest, { size: this.#size, weigh }) };
      const shown = partOf(whole, stretch);
      if (!/\S/.test(shown.text)) return { ...stretch, answers: [], size: this.#size };
      const work = { ...this.#work, isScout: this.#work.isScout && start === 0 };
      const outcome = await askModel(shown, work, describePart(whole.text, stretch, told));
      if (outcome.kind === "accepted") return this.#keep(stretch, outcome);
      const smaller = smallerPart(shown, outcome, capacity);
      if (smaller === undefined)
        return {
          ...outcome,
          reason: `The part with ${namePart(whole.text, stretch)} failed. ${outcome.reason}`,
        };
      this.#size = Math.min(this.#size / 2, smaller);
    }
  }

  async #keep(stretch: Stretch, reply: AcceptedDocument): Promise<Part> {
    const { manifest } = await takeSnapshot(coreOf(this.#work.store));
    const answers = reply.answers.map(({ type: { name, version }, data, extras, doubts, continues }) => ({
      type: { name, version, authoredAt: findVersion(manifest, name, version)?.createdAt },
      data,
      extras,
      doubts,
      continues,
    }));
    const { skipped, model, sawPictures } = reply;
    const part = { ...stretch, answers, skipped, model, sawPictures, size: this.#size };
    await this.#kept.add(part);
    return part;
  }
}

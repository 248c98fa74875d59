import { once } from "../../base/index.js";
import {
  type DateOrder,
  type Document,
  type DocumentFailure,
  type FoundDocument,
  type Input,
  type ReadOptions,
  rewindable,
  type RewindableInput,
} from "../../documents/index.js";
import type { Background, InputProfile } from "../../documents/profile/index.js";

/** Enough for excerpts. The offline model costs nothing, and can only type the labels that it has seen. */
const SLOW_FILES = { forProse: 24, forLabels: 200 };

export const loadProfiling = once(() => import("../../documents/profile/index.js"));

interface RunProfileOptions {
  readonly read: ReadOptions & { readonly onNote: (source: string, message: string) => void };
  readonly readsLabels: boolean;
  readonly dateOrder?: DateOrder;
  readonly isRecorded: (document: FoundDocument) => boolean;
  /** False once the run has stopped. */
  readonly isWanted: () => boolean;
}

/** The profile of one run's inputs. It is made when the first document needs a model, so a run with nothing to do pays nothing. */
export class RunProfile {
  /** The inputs, for the run to read. A stream among them keeps its start, for the profile. */
  readonly inputs: Iterable<Input | DocumentFailure>;
  readonly #options: RunProfileOptions;
  readonly #streams: RewindableInput[] = [];
  readonly #notedTables = new Set<string>();
  #profile: Promise<InputProfile> | undefined;

  constructor(inputs: Iterable<Input | DocumentFailure>, options: RunProfileOptions) {
    const streams = this.#streams;
    this.#options = options;
    this.inputs = {
      *[Symbol.iterator]() {
        let index = 0;
        for (const input of inputs)
          yield "reason" in input || !input.isStream ? input : (streams[index++] ??= rewindable(input));
      },
    };
  }

  /** Also tells the notes on the spellings of the document's table, once. */
  async backgroundOf(document: Document): Promise<Background> {
    const profile = await (this.#profile ??= this.#make());
    const { table, notes } = profile.notesOn(document);
    if (notes.length > 0 && !this.#notedTables.has(table)) {
      this.#notedTables.add(table);
      for (const note of notes) this.#options.read.onNote(table, note);
    }
    return profile.backgroundOf(document);
  }

  async #make(): Promise<InputProfile> {
    const { read, readsLabels, dateOrder, isRecorded, isWanted } = this.#options;
    const { InputProfile, profiledDocuments } = await loadProfiling();
    const inputs: Input[] = [];
    for (const input of this.inputs) {
      const stream = this.#streams.find((one) => one === input);
      if (!("reason" in input)) inputs.push(stream ? await stream.lookAhead() : input);
    }
    const { onNote: _, ...reading } = read;
    const maxSlowFiles = readsLabels ? SLOW_FILES.forLabels : SLOW_FILES.forProse;
    async function* documents() {
      for await (const each of profiledDocuments(spreadOut(inputs), {
        ...reading,
        isRecorded,
        maxSlowFiles,
      })) {
        if (!isWanted()) return;
        yield each;
      }
    }
    return InputProfile.of(documents, { readsLabels, dateOrder });
  }
}

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** An order in which the first few come from all over the list, since only the first slow files are read. */
function spreadOut<T>(list: readonly T[]): T[] {
  const placeOf = (index: number): number => (index * GOLDEN_RATIO) % 1;
  return [...list.keys()].sort((a, b) => placeOf(a) - placeOf(b)).map((index) => list[index]!);
}

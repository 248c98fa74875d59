import type { Input } from "./find-inputs.js";

/** A stream is held in memory up to this size for a look at it. */
const MAX_BYTES = 32 * 2 ** 20;
/** A stream that trickles, or stays open, is looked at as far as it has come by then. */
const SILENCE_MS = 250;
const PATIENCE_MS = 3000;

/** A stream whose start can be read a second time, without taking anything from its reader. */
export interface RewindableInput extends Input {
  /** The start of the stream as an input of its own. It ends at a line's end, unless it is the whole stream. */
  lookAhead(): Promise<Input>;
}

export function rewindable(input: Input): RewindableInput {
  /** From the start of the stream, until they would pass the limit. */
  const kept: Uint8Array[] = [];
  let keptBytes = 0;
  let source: AsyncIterator<Uint8Array> | undefined;
  /** The one read that is under way, or that has ended the stream or gone past the limit. */
  let pending: Promise<IteratorResult<Uint8Array>> | undefined;
  let isKeeping = true;

  const readOn = (): Promise<IteratorResult<Uint8Array>> =>
    (pending ??= (source ??= input.open()[Symbol.asyncIterator]()).next().then((result) => {
      isKeeping &&= result.done !== true && (keptBytes += result.value.length) <= MAX_BYTES;
      if (isKeeping && result.done !== true) {
        kept.push(result.value);
        pending = undefined;
      }
      return result;
    }));

  return {
    ...input,
    async *open() {
      try {
        let given = 0;
        while (isKeeping || given < kept.length) {
          const chunk = kept[given];
          if (chunk === undefined) await readOn();
          else yield (given++, chunk);
        }
        for (let result = await readOn(); result.done !== true; result = await source!.next())
          yield result.value;
      } finally {
        // Not awaited, since it queues behind a read that may never end.
        void source?.return?.();
      }
    },
    async lookAhead() {
      const deadline = performance.now() + PATIENCE_MS;
      // A failed read is the reader's to report.
      while (isKeeping && performance.now() < deadline && (await settlesInTime(readOn())));
      const bytes = Buffer.concat(kept);
      const isWhole = !isKeeping && keptBytes <= MAX_BYTES;
      const start = isWhole ? bytes : bytes.subarray(0, bytes.lastIndexOf("\n") + 1 || undefined);
      return {
        ...input,
        async *open() {
          yield start;
        },
      };
    },
  };
}

/** False if the stream that is being read has fallen silent. */
export function settlesInTime(read: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    // Through `setImmediate`, so that data which came while the process was busy is seen first.
    const timer = setTimeout(() => setImmediate(resolve, false), SILENCE_MS);
    void read
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
}

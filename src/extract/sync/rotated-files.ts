// `mv orders.csv march.csv`, and then a new orders.csv: the old name is not gone, but its documents have moved.
import {
  findDocuments,
  type Input,
  isFailure,
  type ReadFailure,
  type ReadOptions,
} from "../../documents/index.js";
import type { KnownDocument } from "../../store/index.js";
import { hashOf, type Known } from "./edited-rows.js";

/** Some file systems keep times only to two seconds. */
const CLOCK_SLACK_MS = 2000;

/** The file in which the store has some documents, and the one that now holds them. */
interface Rotation {
  readonly from: string;
  readonly to: string;
  readonly documents: readonly KnownDocument[];
}

/**
 * The known files that have lost most of their documents to a file that is new to the store. They come
 * in the order in which they can be moved, since a file that was rotated may hold an earlier one's, as logs do.
 */
export async function findRotations(
  known: Known,
  inputs: Iterable<Input | ReadFailure>,
  options: ReadOptions,
): Promise<Rotation[]> {
  const { fold } = known;
  const [vacant, rewritten]: [Input[], Input[]] = [[], []];
  for (const input of inputs) {
    if (isFailure(input) || input.isStream) continue;
    const answeredAt = fold.presentIn(input.source).at(-1)?.last?.createdAt;
    if (answeredAt === undefined) vacant.push(input);
    else if ((input.changedMs ?? input.modifiedMs ?? 0) + CLOCK_SLACK_MS >= Date.parse(answeredAt))
      rewritten.push(input);
  }

  async function* hashesIn(input: Input): AsyncGenerator<string> {
    for await (const found of findDocuments(input, { ...options, onNote: undefined }))
      if (!isFailure(found)) yield found.hash;
  }
  /** By the hash of each document that a file has lost, that file. */
  const losers = new Map<string | undefined, Input>();
  files: for (const input of vacant.length > 0 ? rewritten : []) {
    const hashes = new Set(fold.presentIn(input.source).map((document) => hashOf(known, document)));
    const { size } = hashes;
    for await (const hash of hashesIn(input))
      if (hashes.delete(hash) && 2 * hashes.size <= size) continue files;
    for (const hash of hashes) losers.set(hash, input);
  }

  const rotations: Rotation[] = [];
  const left = new Set(losers.values());
  // The loop also visits the files that it adds.
  for (const input of vacant) {
    if (![...left].some(({ extension }) => extension === input.extension)) continue;
    const shared = new Map<Input, number>();
    for await (const hash of hashesIn(input)) {
      const loser = losers.get(hash);
      if (loser && left.has(loser)) shared.set(loser, (shared.get(loser) ?? 0) + 1);
    }
    const [from] = [...shared].find(([{ source }, count]) => 2 * count > fold.presentIn(source).length) ?? [];
    if (from === undefined) continue;
    rotations.push({ from: from.source, documents: fold.presentIn(from.source), to: input.source });
    left.delete(from);
    vacant.push(from);
  }
  return rotations;
}

// `mv orders.csv march.csv`, and then a new orders.csv: the old name is not gone, but its documents have moved.
import { findDocuments, findInputs, type Input, isFailure, type ReadOptions } from "../../documents/index.js";
import { rearrangeDocuments, type StoreCore } from "../../store/index.js";
import { alignFile } from "./align-file.js";
import { hashOf, type Known, knownIn } from "./edited-rows.js";
import { GoneFiles } from "./gone-files.js";

/** Some file systems keep times only to two seconds. */
const CLOCK_SLACK_MS = 2000;

/** Moves the documents of each known file that has lost most of them to a file that is new to the store. */
export async function followRotations(
  core: StoreCore,
  paths: readonly string[],
  options: ReadOptions,
): Promise<void> {
  const known = await knownIn(core);
  const { fold } = known;
  if ([...fold.files].length === 0) return;
  const read = { ...options, onNote: undefined };
  const [vacant, rewritten]: [Input[], Input[]] = [[], []];
  for (const input of findInputs(paths, core.folder)) {
    if (isFailure(input) || input.isStream) continue;
    const recordedMs = whenRecorded(known, input);
    if (recordedMs === undefined) vacant.push(input);
    else if ((input.changedMs ?? input.modifiedMs ?? 0) + CLOCK_SLACK_MS >= recordedMs) rewritten.push(input);
  }
  if (vacant.length === 0) return;

  const losers = await lostContents(known, rewritten, read);
  const left = new Set(losers.values());
  // The loop also visits the files that it adds: one that was rotated may hold an earlier one's documents, as logs do.
  for (const input of vacant) {
    if (![...left].some(({ extension }) => extension === input.extension)) continue;
    const shared = new Map<Input, number>();
    for await (const hash of hashesIn(input, read)) {
      const loser = losers.get(hash);
      if (loser && left.has(loser)) shared.set(loser, (shared.get(loser) ?? 0) + 1);
    }
    const [from] = [...shared].find(([{ source }, count]) => 2 * count > fold.presentIn(source).length) ?? [];
    if (from === undefined || (await isBackup(known, { original: from, copy: input }, read))) continue;
    const rows = fold.presentIn(from.source);
    // Another run may have moved them meanwhile.
    await knownIn(core);
    const moves = { file: input.source, rows: rows.filter(({ file }) => file === from.source) };
    await rearrangeDocuments(core, { moves });
    left.delete(from);
    vacant.push(from);
  }
}

function whenRecorded({ fold }: Known, { source }: Input): number | undefined {
  const time = fold.presentIn(source).at(-1)?.last?.createdAt;
  return time === undefined ? undefined : Date.parse(time);
}

/** Of the files that no longer have most of their documents: by the hash of each lost one, its file. */
async function lostContents(
  known: Known,
  inputs: readonly Input[],
  read: ReadOptions,
): Promise<Map<string | undefined, Input>> {
  const losers = new Map<string | undefined, Input>();
  files: for (const input of inputs) {
    const hashes = new Set(known.fold.presentIn(input.source).map((document) => hashOf(known, document)));
    const { size } = hashes;
    for await (const hash of hashesIn(input, read))
      if (hashes.delete(hash) && 2 * hashes.size <= size) continue files;
    for (const hash of hashes) losers.set(hash, input);
  }
  return losers;
}

/** Whether a person has copied a file and then edited it, so that its records stay with the original. */
async function isBackup(
  known: Known,
  { original, copy }: Record<"original" | "copy", Input>,
  read: ReadOptions,
): Promise<boolean> {
  const present = known.fold.presentIn(original.source);
  // Only a model could say whether a whole document is an edit. But a copy is younger than its record, and a renamed file is not.
  if (present[0]?.row === undefined)
    return (copy.modifiedMs ?? Infinity) > (whenRecorded(known, original) ?? 0);
  const gone = new GoneFiles(known, { paths: [], storeFolder: undefined, others: [] });
  const documents = () => findDocuments(original, read);
  const { retired } = await alignFile({ ...known, gone }, { file: original.source, documents });
  return 2 * retired.length <= present.length;
}

async function* hashesIn(input: Input, read: ReadOptions): AsyncGenerator<string> {
  for await (const found of findDocuments(input, read)) if (!isFailure(found)) yield found.hash;
}

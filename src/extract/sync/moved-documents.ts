// People move rows to an archive, and put a file aside for a new one of its name. No file is then gone, but documents
// have moved, and which file is read first must not decide whether they keep their records.
import { groupBy } from "../../base/index.js";
import { findDocuments, findInputs, type Input, isFailure, type ReadOptions } from "../../documents/index.js";
import { type KnownDocument, rearrangeDocuments, type StoreCore } from "../../store/index.js";
import { alignFile } from "./align-file.js";
import { hashOf, type Known, knownIn } from "./edited-rows.js";
import { FileClaim } from "./file-claim.js";
import { GoneFiles } from "./gone-files.js";

/** Some file systems keep times only to two seconds. */
const CLOCK_SLACK_MS = 2000;

/** A recorded document whose content its file no longer has. */
interface Lost {
  readonly document: KnownDocument;
  readonly from: Input;
}

interface Move extends Lost {
  readonly to: Input;
}

/** Gives each document that has left one file to the file that has gained it since the last run. */
export async function followMovedDocuments(
  core: StoreCore,
  paths: readonly string[],
  options: ReadOptions,
): Promise<void> {
  const known = await knownIn(core);
  if ([...known.fold.files].length === 0) return;
  const read = { ...options, onNote: undefined };
  const touched = [...findInputs(paths, core.folder)].flatMap((input) =>
    isFailure(input) || input.isStream || !mayHaveChanged(known, input) ? [] : input,
  );
  const lost = touched.length > 1 ? await findLost(known, touched, read) : new Map<string, Lost[]>();
  const extensions = new Set([...lost.values()].flat().map(({ from }) => from.extension));
  const candidates: Move[] = [];
  for (const to of touched.filter(({ extension }) => extensions.has(extension))) {
    const own = contentsOf(known, to);
    for await (const hash of hashesIn(to, read)) {
      const found = own.get(hash)?.pop() ? undefined : lost.get(hash)?.pop();
      if (found) candidates.push({ ...found, to });
    }
  }
  const moves: Move[] = [];
  for (const [from, own] of groupBy(candidates, (move) => move.from))
    for (const move of await withoutEdits(known, from, own, read)) moves.push(move);
  for (const [to, own] of groupBy(moves, (move) => move.to)) await moveTo(core, to, own);
}

function recordedMs({ last }: KnownDocument): number {
  return Date.parse(last?.createdAt ?? "");
}

function mayHaveChanged({ fold }: Known, { source, changedMs, modifiedMs }: Input): boolean {
  const last = fold.presentIn(source).reduce((time, document) => Math.max(time, recordedMs(document)), 0);
  return (changedMs ?? modifiedMs ?? 0) + CLOCK_SLACK_MS >= last;
}

/** The documents that the store has in the file, by hash. */
function contentsOf(known: Known, { source }: Input): Map<string, KnownDocument[]> {
  return groupBy(known.fold.presentIn(source), (document) => hashOf(known, document) ?? "");
}

async function* hashesIn(input: Input, read: ReadOptions): AsyncGenerator<string> {
  for await (const found of findDocuments(input, read)) if (!isFailure(found)) yield found.hash;
}

/** By hash. */
async function findLost(
  known: Known,
  inputs: readonly Input[],
  read: ReadOptions,
): Promise<Map<string, Lost[]>> {
  const lost: (Lost & { hash: string })[] = [];
  for (const from of inputs) {
    const contents = contentsOf(known, from);
    if (contents.size > 0) for await (const hash of hashesIn(from, read)) contents.get(hash)?.pop();
    for (const [hash, documents] of contents)
      for (const document of documents) lost.push({ hash, document, from });
  }
  return groupBy(lost, ({ hash }) => hash);
}

/** Where a person has copied a file and then edited it, the records stay with the original. */
async function withoutEdits(
  known: Known,
  from: Input,
  moves: readonly Move[],
  read: ReadOptions,
): Promise<Move[]> {
  // Only a model could say whether a whole file is an edit. But a copy is younger than the record, and a renamed file is not.
  if (moves[0]?.document.row === undefined)
    return moves.filter(({ document, to }) => (to.modifiedMs ?? Infinity) <= recordedMs(document));
  const gone = new GoneFiles(known, { paths: [], storeFolder: undefined, others: [] });
  const documents = () => findDocuments(from, read);
  const retired = new Set((await alignFile({ ...known, gone }, { file: from.source, documents })).retired);
  return moves.filter(({ document }) => retired.has(document));
}

/** Rows are put after the file's own, and find their places when it is aligned. A whole file's document takes the old one's. */
async function moveTo(core: StoreCore, { source: file }: Input, moves: readonly Move[]): Promise<void> {
  // A run that has the file's lock has made these moves itself.
  const claim = await FileClaim.take(core, file, () => false);
  if (claim === undefined) return;
  try {
    const present = (await knownIn(core)).fold.presentIn(file);
    const end = present.at(-1)?.row ?? 0;
    const rows = moves
      .filter(({ document, from }) => document.file === from.source)
      .map(({ document: { id, row } }, index) => ({ id, row: row && end + index + 1 }));
    const retired = rows.some(({ row }) => row === undefined) ? present : [];
    await rearrangeDocuments(core, { moves: { file, rows }, retired });
  } finally {
    await claim.leave();
  }
}

// People move rows to an archive, and put a file aside for a new one of its name. No file is then gone, but documents
// have moved, and which file is read first must not decide whether they keep their records.
import { groupBy } from "../../base/index.js";
import {
  findDocuments,
  findInputs,
  type FoundDocument,
  type Input,
  isFailure,
  type ReadOptions,
} from "../../documents/index.js";
import {
  type KnownDocument,
  rearrangeDocuments,
  rememberDocuments,
  type StoreCore,
} from "../../store/index.js";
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
  readonly toRow: number | undefined;
}

interface Search {
  readonly paths: readonly string[];
  readonly read: ReadOptions;
  /** A quick test for a file that is slow to read. */
  readonly isUnchanged: (input: Input) => Promise<boolean>;
}

/** Gives each document that has left one file to the file that has gained it since the last run. False if none has. */
export async function followMovedDocuments(core: StoreCore, known: Known, search: Search): Promise<boolean> {
  if ([...known.fold.files].length === 0) return false;
  const read = { ...search.read, onNote: undefined };
  const recent = [...findInputs(search.paths, core.folder)].flatMap((input) =>
    isFailure(input) || input.isStream || !mayHaveChanged(known, input) ? [] : input,
  );
  const touched: Input[] = [];
  for (const input of recent.length > 1 ? recent : [])
    if (!(await search.isUnchanged(input))) touched.push(input);
  if (touched.length < 2) return false;

  const { lost, stayed } = await sortContents(known, touched, read);
  const extensions = new Set([...lost.values()].flat().map(({ from }) => from.extension));
  const moves: Move[] = [];
  for (const to of touched.filter(({ extension }) => extensions.has(extension))) {
    const own = contentsOf(known, to);
    const [gained, copied] = [[] as Move[], new Set<Input | undefined>()];
    for await (const { hash, row } of readableIn(to, read)) {
      if (own.get(hash)?.pop()) continue;
      const found = lost.get(hash)?.pop();
      if (found) gained.push({ ...found, to, toRow: row });
      else copied.add(stayed.get(hash));
    }
    // A file that also has rows which are still in the other is a backup of it.
    for (const [from, some] of groupBy(gained, (move) => move.from))
      for (const move of copied.has(from) ? [] : await realMoves(known, from, some, read)) moves.push(move);
  }
  // Where files are renamed in a chain, as logs are, a place is free only once its own document has moved on.
  const waiting = groupBy(moves, (move) => move.to);
  for (let size = Infinity; waiting.size < size;) {
    ({ size } = waiting);
    for (const [to, own] of waiting) if (await moveTo(core, to, own)) waiting.delete(to);
  }
  return moves.length > 0;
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

async function* readableIn(input: Input, read: ReadOptions): AsyncGenerator<FoundDocument> {
  for await (const found of findDocuments(input, read)) if (!isFailure(found)) yield found;
}

/** By hash: the recorded documents that their files have lost, and the file of each that has stayed. */
async function sortContents(known: Known, inputs: readonly Input[], read: ReadOptions) {
  const lost: (Lost & { hash: string })[] = [];
  const stayed = new Map<string, Input>();
  for (const from of inputs) {
    const contents = contentsOf(known, from);
    if (contents.size > 0)
      for await (const { hash } of readableIn(from, read))
        if (contents.get(hash)?.pop()) stayed.set(hash, from);
    for (const [hash, documents] of contents)
      for (const document of documents) lost.push({ hash, document, from });
  }
  return { lost: groupBy(lost, ({ hash }) => hash), stayed };
}

/** Leaves out what a person has copied and then edited, and what may be chance. */
async function realMoves(
  known: Known,
  from: Input,
  moves: readonly Move[],
  read: ReadOptions,
): Promise<readonly Move[]> {
  const { document: first, to } = moves[0]!;
  // Only a model could say whether a whole file is an edit. But a renamed file is older than its record.
  if (first.row === undefined) return (to.createdMs ?? Infinity) <= recordedMs(first) ? moves : [];
  // One row with no key, such as `bolt,5`, may leave one stock list as its like joins another.
  const isAlone = moves.length === 1 && known.fold.presentIn(from.source).length > 1;
  if (isAlone && !(await rememberDocuments(known.snapshot, [first])).get(first.id)?.key) return [];
  const gone = new GoneFiles(known, { paths: [], storeFolder: undefined, others: [] });
  const align = (input: Input) =>
    alignFile({ ...known, gone }, { file: input.source, documents: () => findDocuments(input, read) });
  const retired = new Set((await align(from)).retired);
  // A row that is an edit of one of its own file's keeps that record.
  const { documents: own } = await align(to);
  return moves.filter(({ document, toRow = 0 }) => retired.has(document) && !own.has(toRow));
}

/**
 * Rows are put after the file's own, and find their places when it is aligned. False for a whole file that still has a
 * document of its own, which keeps its record.
 */
async function moveTo(core: StoreCore, { source: file }: Input, moves: readonly Move[]): Promise<boolean> {
  // A run that has the file's lock has made these moves itself.
  const claim = await FileClaim.take(core, file, () => false);
  if (claim === undefined) return true;
  try {
    const present = (await knownIn(core)).fold.presentIn(file);
    if (present.length > 0 && moves[0]?.document.row === undefined) return false;
    const end = present.at(-1)?.row ?? 0;
    const rows = moves
      .filter(({ document, from }) => document.file === from.source)
      .map(({ document: { id, row } }, index) => ({ id, row: row && end + index + 1 }));
    await rearrangeDocuments(core, { moves: { file, rows } });
    return true;
  } finally {
    await claim.leave();
  }
}

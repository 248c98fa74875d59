import { type FoundDocument, isFailure, type ReadFailure } from "../../documents/index.js";
import {
  type KnownDocument,
  type Ledger,
  readTexts,
  rearrangeDocuments,
  type StoreCore,
} from "../../store/index.js";
import type { Manifest } from "../../store/versions/index.js";
import { cellsOf, type FormerRow, pairByHash, pairEdited, type Row } from "./align-rows.js";
import { type GoneFiles, presentRows } from "./gone-files.js";

/** Past this many edited rows their texts are not compared, and each is taken for the row that stood in its place. */
const MAX_TEXTS_COMPARED = 20_000;

export interface FileToAlign {
  readonly file: string;
  /** Its documents, from the start, as often as it is called. */
  readonly documents: () => AsyncIterable<FoundDocument | ReadFailure> | Iterable<FoundDocument>;
}

export interface Alignment {
  /** The ids of the documents that have a new position. */
  readonly moved: ReadonlySet<string>;
  /** How many records left the dataset with their rows. */
  readonly retired: number;
  /** By hash: documents of this file or of one that is gone, whose outcome a row of the same content can copy. */
  readonly twins: ReadonlyMap<string, KnownDocument>;
}

/**
 * Brings the positions of a file's documents in line with its rows, which people insert, edit, remove and sort.
 * Afterwards the document at each position is the former self of the row that is there now, if it has one.
 */
export async function alignFile(
  { core, ledger, manifest, gone }: { core: StoreCore; ledger: Ledger; manifest: Manifest; gone: GoneFiles },
  { file, documents }: FileToAlign,
): Promise<Alignment> {
  const known = ledger.inFile(file);
  const present = presentRows(ledger, manifest, file);
  const { rows, isWhole } = await readRows(documents);
  const pairs = new Map<Row, KnownDocument>();
  pairByHash(rows, present, pairs);
  const fresh = rows.flatMap((row) => (pairs.has(row) ? [] : (row.hash ?? [])));
  pairByHash(rows, gone.takeRenamed(fresh), pairs);
  // A row that was removed or edited, and is back as it was.
  pairByHash(
    rows,
    known.flatMap((document) => document.outcomes.map(({ hash }) => ({ document, hash }))),
    pairs,
  );

  const unpaired = (): FormerRow[] => {
    const paired = new Set(pairs.values());
    return present.filter(({ document }) => !paired.has(document));
  };
  const left = unpaired();
  if (left.length > 0 && pairs.size < rows.length) {
    const open = new Set(rows.flatMap((row) => (pairs.has(row) ? [] : (row.hash ?? []))));
    // A file of one document is the same document, however much it has changed.
    const isSingle = rows[0]?.row === undefined && left[0]?.document.row === undefined;
    const isComparable = !isSingle && left.length <= MAX_TEXTS_COMPARED;
    // An erased row has no document, and is no edit of another.
    pairEdited(
      rows.filter((row) => pairs.has(row) || !ledger.erased.has(row.hash ?? "")),
      {
        left,
        ...(isComparable
          ? await textsOf(core, left, { open, documents })
          : { texts: new Map(), common: new Set() }),
      },
      pairs,
    );
  }
  const lastRow = isWhole ? Infinity : (rows.at(-1)?.row ?? -1);
  const retired = unpaired().flatMap(({ document }) => ((document.row ?? 0) <= lastRow ? document : []));
  const moves = [...pairs].flatMap(([{ row }, document]) =>
    ledger.at(manifest, { file, row }) === document ? [] : { id: document.id, row },
  );
  const records = retired.reduce(
    (sum, document) => sum + (ledger.standing(manifest, document)?.records ?? 0),
    0,
  );
  await rearrangeDocuments(core, { moves: { file, rows: moves }, retired });
  const twins = new Map(
    gone
      .sharing(fresh)
      .flat()
      .map(({ hash, document }) => [hash, document]),
  );
  for (const document of known) for (const { hash } of document.outcomes) twins.set(hash, document);
  return { moved: new Set(moves.map(({ id }) => id)), retired: records, twins };
}

async function readRows(documents: FileToAlign["documents"]): Promise<{ rows: Row[]; isWhole: boolean }> {
  const rows: Row[] = [];
  for await (const found of documents()) {
    if (isFailure(found) && found.row === undefined) return { rows, isWhole: false };
    rows.push({ row: found.row, hash: isFailure(found) ? undefined : found.hash });
  }
  return { rows, isWhole: true };
}

/** The kept texts of the former rows and the texts of the rows in `open`, and the former rows' cells that other rows have too. */
async function textsOf(
  core: StoreCore,
  left: readonly FormerRow[],
  { open, documents }: { open: ReadonlySet<string>; documents: FileToAlign["documents"] },
): Promise<{ texts: Map<string, string>; common: Set<string> }> {
  const texts = await readTexts(
    core,
    left.map(({ hash }) => hash),
  );
  const limit = texts.size + MAX_TEXTS_COMPARED;
  const former = new Set([...texts.values()].flatMap(cellsOf));
  const common = new Set<string>();
  for await (const found of texts.size > 0 ? documents() : []) {
    const document = isFailure(found) ? found : await found.read();
    if (isFailure(document)) continue;
    if (!open.has(document.hash)) {
      for (const cell of cellsOf(document.text)) if (former.has(cell)) common.add(cell);
    } else if (texts.size < limit) texts.set(document.hash, document.text);
  }
  return { texts, common };
}

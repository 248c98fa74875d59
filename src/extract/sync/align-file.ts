import { groupBy } from "../../base/index.js";
import { isFailure } from "../../documents/index.js";
import { historyOf, type KnownDocument } from "../../store/index.js";
import { type FileToAlign, hashOf, pairEditedRows, type RowPlace } from "./edited-rows.js";
import type { KnownFiles } from "./gone-files.js";

/** Which of the store's documents a file's rows are. People insert, edit, remove and sort rows, and rename files. */
export interface Alignment {
  /** By row, with a whole file at 0. */
  readonly documents: ReadonlyMap<number, KnownDocument>;
  /** Those of them that stood elsewhere. */
  readonly moved: ReadonlyMap<KnownDocument, RowPlace>;
  readonly retired: readonly KnownDocument[];
  /** The revision of the reader that has just read the file. */
  readonly reader: number;
  /** By hash: documents of this file or of one that is gone, whose outcome a new row of the same content can copy. */
  readonly copies: ReadonlyMap<string, KnownDocument>;
}

/** It writes nothing. */
export async function alignFile(known: KnownFiles, { file, documents }: FileToAlign): Promise<Alignment> {
  const { fold, gone } = known;
  const rows: RowPlace[] = [];
  let [isWhole, reader] = [true, 0];
  for await (const found of documents()) {
    if (!isFailure(found)) ({ reader } = found);
    if (isFailure(found) && found.row === undefined) isWhole = false;
    else rows.push({ row: found.row, hash: isFailure(found) ? undefined : found.hash });
  }
  const pairs = new Map<RowPlace, KnownDocument>();
  const taken = new Set<KnownDocument>();
  const pair = (row: RowPlace, document: KnownDocument | undefined): void => {
    if (document === undefined || taken.has(document)) return;
    pairs.set(row, document);
    taken.add(document);
  };
  const open = (): RowPlace[] => rows.filter((row) => !pairs.has(row) && row.hash !== undefined);
  const untaken = (among: readonly KnownDocument[]) => among.filter((document) => !taken.has(document));
  const pairByHash = (among: readonly KnownDocument[]): void => {
    const byHash = groupBy(untaken(among).reverse(), (document) => hashOf(known, document));
    for (const row of byHash.size > 0 ? open() : []) pair(row, byHash.get(row.hash ?? "")?.pop());
  };

  const present = fold.presentIn(file);
  for (const row of rows) {
    const document = fold.at({ file, row: row.row });
    if (document && hashOf(known, document) === row.hash) pair(row, document);
  }
  pairByHash(present);
  const hashesOf = (some: readonly RowPlace[]) => new Set(some.flatMap(({ hash }) => hash ?? []));
  const fresh = hashesOf(open());
  // A table's own rows come first, and only then those of a file that is gone.
  const isKnownTable = present[0]?.row !== undefined;
  const found = isKnownTable
    ? []
    : await gone.takeRenamed(fresh, present.length === 0 && isWhole ? documents : undefined);
  // A deleted copy whose answers were all rejected has nothing to bring to a file that is known.
  const renamed = found.filter(
    (document) => present.length === 0 || fold.standing(known.snapshot.manifest, document),
  );
  const former = [...present, ...renamed];
  const retired = [...new Set([file, ...renamed.map((document) => document.file)])].flatMap((name) =>
    fold.retiredFrom(name),
  );
  pairByHash(renamed);
  pairByHash(retired);

  // An erased row has no document, and is no edit of another.
  const edited = open().filter(({ hash = "" }) => !fold.erased.has(hash));
  const [only] = edited;
  // A file of one document keeps its place in the store. Whether its records are the same is decided as they are stored.
  if (only && only.row === undefined)
    pair(
      only,
      [...former, ...retired].find(({ row }) => row === undefined),
    );
  const left = { former: untaken(former), retired: untaken(retired) };
  if (only && !pairs.has(only) && left.former.length + left.retired.length > 0)
    for (const [row, document] of await pairEditedRows(known, { ...left, edited, pairs, documents }))
      pair(row, document);
  if (isKnownTable) pairByHash(await gone.takeRenamed(hashesOf(open())));

  // A row that cannot be read replaces nothing, as long as it can account for every row that is missing.
  const [unreadable, missing] = [rows.filter(({ hash }) => hash === undefined), untaken(present)];
  if (missing.length <= unreadable.length)
    for (const [index, document] of missing.entries()) pair(unreadable[index]!, document);

  const lastRow = isWhole ? Infinity : (rows.at(-1)?.row ?? -1);
  const copies = [...gone.sharing(fresh), ...former, ...retired].flatMap((document) =>
    historyOf(document).flatMap(({ hash = "" }) => (fresh.has(hash) ? [[hash, document] as const] : [])),
  );
  return {
    documents: new Map(Array.from(pairs, ([{ row = 0 }, document]) => [row, document])),
    moved: new Map(
      [...pairs].flatMap(([row, document]) =>
        fold.at({ file, row: row.row }) === document ? [] : [[document, row] as const],
      ),
    ),
    retired: untaken(former).filter(({ row = 0 }) => row <= lastRow),
    reader,
    copies: new Map(copies),
  };
}

import { memoized } from "../../base/index.js";
import { Locator, PICTURE_MARK } from "../../documents/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { isMappingFile, type RecordView } from "../../store/index.js";
import { type Doubt, doubtOf } from "./doubt.js";
import { FieldNorms } from "./field-norms.js";
import { itemsOf, type Row, Table, valueIn } from "./figures.js";
import { type OutlierTest, outlierTestOf } from "./outliers.js";
import { isUnder, RecordScan, type Suspect } from "./record-scan.js";
import { brokenRelations, formulaOf } from "./relations/broken-relations.js";
import { learnRelations } from "./relations/learn-relations.js";
import { borneOut, judge, type Relation } from "./relations/relation.js";
import { type SwapTest, swapTestsOf } from "./relations/swap-tests.js";
import { statedDoubts, vouchedPaths } from "./stated-doubts.js";
import type { Tally } from "./tally.js";
import { type Twin, TwinIndex } from "./twin-index.js";

/** What is usual is learned again once this share of the records has changed. */
const RELEARN_SHARE = 0.05;
/** Older readers marked only the pictures that the model was shown. */
const MARKS_EVERY_PICTURE = 3;
const NONE: readonly never[] = [];

/** What doubts are drawn from. */
type JudgedRecord = Pick<
  RecordView,
  | "id"
  | "data"
  | "source"
  | "model"
  | "document"
  | "doubts"
  | "corrections"
  | "confirmed"
  | "excluded"
  | "held"
  | "issues"
>;

/** A mapping computes its values, as by `scale` or `map`, so they are not looked for in the row's text. */
export function needsLocating({ model }: Pick<RecordView, "model">): boolean {
  return !isMappingFile(model);
}

/** All that is kept of a record. */
interface Kept extends Twin {
  readonly row: Row;
  readonly suspects: readonly Suspect[];
  readonly counted: readonly Tally[];
  /** The doubts that depend on no other record. */
  readonly stated: readonly Doubt[];
  readonly vouched: readonly string[];
  readonly isConfirmed: boolean;
  /** Of the value that a duplicate is marked at. */
  readonly twinPath: string;
}

interface Norms {
  readonly relations: readonly Relation[];
  /** By column. */
  readonly outlierTests: readonly (OutlierTest | undefined)[];
  readonly swapTests: readonly SwapTest[];
}

/**
 * The doubts of one type's records, found without a model. Put and remove records in any order, and ask at any time:
 * what is usual is learned from those that it has. Of a record it keeps the numbers, and no text.
 */
export class DoubtFinder {
  readonly #fields: FieldNorms;
  readonly #twins: TwinIndex;
  readonly #records = new Map<string, Kept>();
  #norms = new Map<Table, Norms>();
  #unlearned = 0;
  /** Since `takeChanged`. Undefined if any record's doubts may have changed. */
  #changed: { readonly ids: Set<string>; readonly digests: Set<number | undefined> } | undefined;
  #locator: Locator | undefined;

  constructor(schema: SchemaObject, key?: readonly string[]) {
    this.#fields = FieldNorms.of(schema, new Table());
    this.#twins = new TwinIndex(key);
  }

  /** Adds a record, or replaces it. One that is excluded or does not fit has no doubts. Without `text`, nothing is looked for. */
  put(record: JudgedRecord, text?: string): void {
    const { id, data, source, document, corrections, held } = record;
    if (record.excluded !== undefined || record.issues !== undefined) return this.remove(id);
    // It keeps its place, so that the same records are sampled.
    this.#withdraw(id);
    const vouched = corrections ? vouchedPaths(corrections) : NONE;
    // A document's records follow one another, so its text is indexed once.
    const shown = needsLocating(record) ? text : undefined;
    if (this.#locator?.text !== shown) this.#locator = shown === undefined ? undefined : new Locator(shown);
    const hasPictures =
      document?.sawPictures ??
      ((document?.reader ?? 1) < MARKS_EVERY_PICTURE && text?.includes(PICTURE_MARK) === true);
    const search = this.#locator && { locator: this.#locator, hasPictures, vouched };
    const { row, suspects, counted } = new RecordScan(data, this.#fields, search);
    const { digest, path = "" } = (held ? undefined : this.#twins.digests.digestOf(data)) ?? {};
    const kept: Kept = {
      id,
      source,
      digest,
      row,
      suspects: suspects.length > 0 ? suspects : NONE,
      counted: counted.length > 0 ? counted : NONE,
      stated: record.doubts || corrections ? statedDoubts(record, vouched) : NONE,
      vouched,
      isConfirmed: record.confirmed !== undefined,
      twinPath: path,
    };
    this.#records.set(id, kept);
    this.#twins.add(kept);
    this.#noteChange(kept);
  }

  remove(id: string): void {
    this.#withdraw(id);
    this.#records.delete(id);
  }

  /** The weightiest first. A confirmed record has none. */
  doubtsOf(id: string): readonly Doubt[] {
    const kept = this.#records.get(id);
    if (kept === undefined || kept.isConfirmed) return NONE;
    this.#learn();
    const doubts = [...kept.stated];
    const kindsAt = new Map<string, Doubt["kind"][]>(doubts.map(({ path, kind }) => [path, [kind]]));
    const add = (doubt: Doubt | undefined): void => {
      const isOfValue = doubt?.kind !== "does_not_add_up" && doubt?.kind !== "duplicate";
      if (doubt === undefined || (isOfValue && isUnder(doubt.path, kept.vouched))) return;
      const kinds = memoized(kindsAt, doubt.path, () => []);
      if (kinds.includes(doubt.kind)) return;
      kinds.push(doubt.kind);
      doubts.push(doubt);
    };
    const judgeRow = (row: Row, rowPath: string): void => {
      const { relations = NONE, outlierTests = NONE, swapTests = NONE } = this.#norms.get(row.table) ?? {};
      for (const [item, path] of itemsOf(row, rowPath)) judgeRow(item, path);
      for (const column of row.table.columns) {
        const message = outlierTests[column.index]?.(valueIn(row, column) ?? 0);
        // A rare value that adds up with others was read rightly.
        if (message !== undefined && !borneOut(relations, row).includes(column))
          add(doubtOf("outlier", rowPath + column.pointer, message));
      }
      for (const { column, message, isSwapped } of swapTests)
        if (isSwapped(row)) add(doubtOf("outlier", rowPath + column.pointer, message));
      const isDoubted = (path: string): boolean =>
        kindsAt.get(path)?.some((kind) => kind !== "outlier") === true;
      for (const { path, message, relation } of brokenRelations(relations, { row, rowPath, isDoubted }))
        add({ ...doubtOf("does_not_add_up", path, message), relation });
    };
    for (const suspect of kept.suspects) add(this.#judgeSuspect(suspect));
    judgeRow(kept.row, "");
    const twin = this.#twins.twinOf(kept);
    if (twin) {
      const message = `It has the same ${twin.by} as ${twin.id}${twin.source ? `, from ${twin.source}` : ""}. Exclude one, or confirm both.`;
      add({ ...doubtOf("duplicate", kept.twinPath, message), twin });
    }
    return doubts.length > 0 ? doubts.sort((a, b) => b.weight - a.weight) : NONE;
  }

  /** The records to ask about again since the last call: those that were put, the twins of any that came or went, or all if the norms were learned anew. */
  takeChanged(): Iterable<string> {
    this.#learn();
    const changed = this.#changed;
    this.#changed = { ids: new Set(), digests: new Set() };
    if (changed === undefined) return this.#records.keys();
    for (const digest of changed.digests)
      for (const { id } of this.#twins.groupOf(digest)) changed.ids.add(id);
    return changed.ids;
  }

  /** The sums and products that nearly always hold, each with the numbers of records or items that keep and break it. */
  relations(): LearnedRelation[] {
    this.#learn();
    return [...this.#rowsByTable()].flatMap(([table, rows]) =>
      (this.#norms.get(table)?.relations ?? []).map((relation) => {
        const count = (verdict: boolean): number =>
          rows.filter((row) => judge(relation, row) === verdict).length;
        return { formula: formulaOf(relation, table), holds: count(true), breaks: count(false) };
      }),
    );
  }

  #withdraw(id: string): void {
    const kept = this.#records.get(id);
    if (kept === undefined) return;
    this.#twins.remove(kept);
    for (const tally of kept.counted) tally.count--;
    this.#noteChange(kept);
  }

  #noteChange({ id, digest }: Kept): void {
    this.#unlearned++;
    this.#changed?.ids.add(id);
    this.#changed?.digests.add(digest);
  }

  #learn(): void {
    if (this.#unlearned <= RELEARN_SHARE * this.#records.size) return;
    this.#norms = new Map();
    for (const [table, rows] of this.#rowsByTable()) {
      const outlierTests = table.columns.map((column) => outlierTestOf(column, rows));
      const relations = learnRelations(
        table,
        rows,
        table.lists.flatMap((list) => this.#norms.get(list)?.relations ?? []),
      );
      const swapTests = relations.flatMap((relation) => swapTestsOf(relation, rows));
      this.#norms.set(table, { relations, outlierTests, swapTests });
    }
    this.#twins.learn();
    this.#unlearned = 0;
    this.#changed = undefined;
  }

  /** A list comes before the table that holds it. */
  #rowsByTable(): Map<Table, Row[]> {
    const tables = new Map<Table, Row[]>();
    const add = (row: Row): void => {
      row.items?.forEach(add);
      memoized(tables, row.table, () => []).push(row);
    };
    for (const { row } of this.#records.values()) add(row);
    return new Map([...tables].sort(([a], [b]) => b.pattern.length - a.pattern.length));
  }

  #judgeSuspect(suspect: Suspect): Doubt | undefined {
    const { kind, path, norms } = suspect;
    if (kind === "outlier") {
      const message = suspect.classes.whyRare(suspect.tally);
      return message === undefined ? undefined : doubtOf(kind, path, message);
    }
    if (kind === "not_found") {
      const weight = norms.weightOfAbsence(suspect.sort);
      return weight === 0 ? undefined : { kind, path, message: "It was not found in the document.", weight };
    }
    // Where the type subtracts a field, the document's minus says only that.
    const isSubtracted = this.#norms
      .get(norms.table!)
      ?.relations.some(({ terms }) => terms.some(({ column, sign }) => column === norms.numbers && sign < 0));
    if (norms.hasOwnSigns || (isSubtracted && !suspect.isNegative)) return undefined;
    return doubtOf(
      kind,
      path,
      `The document has it ${suspect.isNegative ? "without a minus" : "with a minus or in brackets"}.`,
    );
  }
}

export interface LearnedRelation {
  readonly formula: string;
  readonly holds: number;
  readonly breaks: number;
}

import {
  childPointer,
  type DataPath,
  EVERY_ITEM,
  GedankenError,
  getField,
  isList,
  isObject,
  toPointer,
} from "../../base/index.js";
import { listFields, Outline } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { momentFormatOf } from "./column-type.js";

/** Past this, as in a recursive type, a field gets a column only if a record fills it. */
const MAX_DECLARED = 1000;

/** A record as it is exported. */
export interface ExportedRecord {
  readonly id: string;
  readonly data: unknown;
  /** What `--with-source` adds. */
  readonly origin?: Readonly<Record<string, unknown>> | undefined;
}

export interface TableLayout {
  /** The list whose items are the rows, such as `["lines"]`. By default the records are. */
  readonly list?: DataPath | undefined;
  /** Columns before the data's: the record's `id`, and the `path` of the item. */
  readonly keys?: readonly ("id" | "path")[];
  /** Columns after the data's, filled from the record's `origin`. If there are any, its other keys follow. */
  readonly originKeys?: readonly string[];
  /** Lists that are tables of their own, and so get no column. */
  readonly otherLists?: readonly DataPath[];
}

export interface TableColumn {
  readonly name: string;
  /** The JSON Schema `format` of its values. */
  readonly format?: string | undefined;
  /** The length of its longest cell, as text. */
  readonly width: number;
}

/** A field of the rows, and the fields below it that have been met. */
interface ColumnNode {
  readonly path: DataPath;
  readonly outline: Outline | undefined;
  /** An object that declares fields is spread over columns. A list, or an object with free keys, is one cell of JSON. */
  readonly isSpread: boolean;
  readonly children: Map<string, ColumnNode>;
  isOtherList?: true;
  column?: number;
}

/** Lays records out in columns named like `customer.address.city`. Each record is measured before any row is read. */
export class RecordTable {
  readonly list: DataPath | undefined;
  rowCount = 0;
  readonly #schema: SchemaObject;
  readonly #keys: readonly ("id" | "path")[];
  readonly #originKeys: string[];
  readonly #root: ColumnNode;
  readonly #nodes: ColumnNode[] = [];
  readonly #widths = new Map<ColumnNode | string, number>();

  constructor(schema: SchemaObject, { list, keys = [], originKeys = [], otherLists = [] }: TableLayout = {}) {
    const prefix = list === undefined ? [] : [...list, EVERY_ITEM];
    const outline = new Outline(schema).at(prefix);
    [this.list, this.#schema, this.#keys, this.#originKeys] = [list, schema, keys, [...originKeys]];
    this.#root = { path: [], outline, isSpread: true, children: new Map() };
    for (const path of otherLists) {
      const below = path.slice(prefix.length);
      if (
        below.length > 0 &&
        !below.includes(EVERY_ITEM) &&
        prefix.every((key, index) => key === path[index])
      )
        below.reduce(childOf, this.#root).isOtherList = true;
    }
    for (const { path } of outline === undefined ? [] : listFields(outline, MAX_DECLARED).fields) {
      const node = path.includes(EVERY_ITEM) ? undefined : path.reduce(childOf, this.#root);
      if (node?.isSpread === false && !node.isOtherList) this.#addColumn(node);
    }
  }

  /** Adds the columns that the record needs: an open object can hold fields that its schema does not name. */
  measure(record: ExportedRecord): void {
    const widen = (column: ColumnNode | string, value: unknown): void => {
      const { length } = typeof value === "string" ? value : JSON.stringify(value ?? "");
      if (length > (this.#widths.get(column) ?? 0)) this.#widths.set(column, length);
    };
    for (const [key, value] of this.#originKeys.length > 0 ? Object.entries(record.origin ?? {}) : []) {
      const hasColumn = this.#originKeys.includes(key) || this.#keys.some((own) => own === key);
      if (value !== undefined && !hasColumn) this.#originKeys.push(key);
    }
    for (const { path, item } of itemsOf(record.data, this.list)) {
      this.rowCount++;
      for (const key of this.#keys) widen(key, key === "id" ? record.id : path);
      for (const key of this.#originKeys) widen(key, record.origin?.[key]);
      eachCell(this.#root, item, (node, value) => {
        this.#addColumn(node);
        widen(node, value);
      });
    }
  }

  /** `spell` gives a name as the format writes it. No two columns get the same. */
  columns(spell = (name: string): string => name): TableColumn[] {
    const dotted = this.#nodes.map(({ path }) => spell(path.length === 0 ? "value" : path.join(".")));
    const counts = new Map<string, number>();
    for (const name of dotted) counts.set(name, (counts.get(name) ?? 0) + 1);
    const taken = new Set<string>();
    const column = (name: string, key: ColumnNode | string, format?: string): TableColumn => {
      while (taken.has(name)) name = `_${name}`;
      taken.add(name);
      return { name, format, width: this.#widths.get(key) ?? 0 };
    };
    const data = this.#nodes.map((node, index) => {
      const name = dotted[index] ?? "";
      // `a.b` can be one key or two, which a JSON Pointer tells apart.
      return column(
        counts.get(name) === 1 ? name : toPointer(node.path),
        node,
        momentFormatOf(this.#schema, node.outline),
      );
    });
    return [
      ...this.#keys.map((key) => column(`_${key}`, key)),
      ...data,
      ...this.#originKeys.map((key) => column(`_${key}`, key, key === "createdAt" ? "date-time" : undefined)),
    ];
  }

  /** The cells of each row that the record gives. An empty cell is undefined. */
  *rows({ id, data, origin }: ExportedRecord): Generator<unknown[]> {
    for (const { path, item } of itemsOf(data, this.list)) {
      const cells: unknown[] = this.#nodes.map(() => undefined);
      eachCell(this.#root, item, ({ column }, value) => {
        if (column === undefined) throw storeChanged();
        cells[column] = value;
      });
      const keys = this.#keys.map((key) => (key === "id" ? id : path));
      yield [...keys, ...cells, ...this.#originKeys.map((key) => origin?.[key])];
    }
  }

  #addColumn(node: ColumnNode): void {
    node.column ??= this.#nodes.push(node) - 1;
  }
}

export function storeChanged(): GedankenError {
  return new GedankenError(
    "store_changed",
    "Records that need more columns were stored during the export. Run it again.",
  );
}

/** The items of the list at `list`, each with its JSON Pointer; without a list, the data itself. */
export function itemsOf(data: unknown, list: DataPath | undefined): { path: string; item: unknown }[] {
  let found = [{ path: "", item: data }];
  for (const key of list === undefined ? [] : [...list, EVERY_ITEM]) {
    found = found.flatMap(({ path, item }) => {
      if (isList(item) && key === EVERY_ITEM)
        return item.map((inner, index) => ({ path: `${path}/${index}`, item: inner }));
      return isObject(item) && key !== EVERY_ITEM
        ? [{ path: childPointer(path, key), item: getField(item, key) }]
        : [];
    });
  }
  return found;
}

function childOf(parent: ColumnNode, key: string): ColumnNode {
  let child = parent.children.get(key);
  if (child === undefined) {
    const outline = parent.outline?.child(key);
    child = {
      path: [...parent.path, key],
      outline,
      isSpread: (outline?.fields.length ?? 0) > 0,
      children: new Map(),
    };
    parent.children.set(key, child);
  }
  return child;
}

function eachCell(node: ColumnNode, value: unknown, visit: (node: ColumnNode, value: unknown) => void): void {
  if (value === null || value === undefined || (node.isOtherList && isList(value))) return;
  if (!node.isSpread || !isObject(value)) return visit(node, value);
  for (const [key, inner] of Object.entries(value)) eachCell(childOf(node, key), inner, visit);
}

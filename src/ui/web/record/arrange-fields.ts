import { parsePointer } from "../../../base/index.js";
import type { RecordDetail, RecordField } from "../../../dataset/views/index.js";
import { valueText } from "../parts/phrases.js";

/** Past these, empty fields and further values are not shown at first. */
const MAX_EMPTY = 12;
export const MAX_ROWS = 500;
/** A wider table leaves out its empty columns, and takes room from the document. */
export const NARROW_COLUMNS = 5;
const MAX_COLUMNS = 12;
const MAX_ITEM_CHARACTERS = 400;

/** The items of a list of small objects, such as the lines of an invoice. */
export interface ItemGrid {
  /** Pointers into an item. */
  readonly columns: readonly string[];
  readonly rows: readonly {
    readonly item: RecordField;
    readonly cells: readonly (RecordField | undefined)[];
  }[];
}

/** What follows a list's own line and, if they make no `grid`, its items. */
interface ListEnd {
  readonly list: RecordField;
  readonly grid?: ItemGrid;
}

const indexes = new WeakMap<readonly RecordField[], Map<string, RecordField>>();

export function fieldAt({ fields }: Pick<RecordDetail, "fields">, path = "none"): RecordField | undefined {
  if (!indexes.has(fields)) indexes.set(fields, new Map(fields.map((field) => [field.path, field])));
  return indexes.get(fields)?.get(path);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Whether `path` is `outer`, or leads into it. */
export function isWithin(path: string | undefined, outer: string): boolean {
  return path !== undefined && `${path}/`.startsWith(`${outer}/`);
}

export function inside(fields: readonly RecordField[], path: string): RecordField[] {
  return fields.filter((field) => field.path.startsWith(`${path}/`));
}

export interface ListItem {
  readonly list: RecordField;
  readonly index: number;
  readonly path: string;
}

/** The innermost list item that is at `path`, or holds it. */
export function itemAround(record: RecordDetail, path = ""): ListItem | undefined {
  if (path === "") return undefined;
  const list = fieldAt(record, parentOf(path));
  if (list?.shape !== "list") return itemAround(record, parentOf(path));
  return { list, index: Number(parsePointer(path).at(-1)), path };
}

/** The fields that are shown at first. Those in `noted` always are, with their containers. */
export function briefFields(
  fields: readonly RecordField[],
  noted: Iterable<string | undefined>,
  maxRows: number,
): RecordField[] {
  const wanted = new Set<string>();
  for (let path of noted) for (; path; path = parentOf(path)) wanted.add(path);
  const hidesEmpty = fields.filter(({ shape }) => shape === "absent").length > MAX_EMPTY;
  return fields.filter(
    ({ path, shape }, index) => wanted.has(path) || (index < maxRows && !(hidesEmpty && shape === "absent")),
  );
}

/** `shown`, with the end of each list, into which its items have gone if they fit in a table. */
export function withLists(
  shown: readonly RecordField[],
  record: RecordDetail,
  noted: ReadonlySet<string | undefined>,
): (RecordField | ListEnd)[] {
  const arranged: (RecordField | ListEnd)[] = [];
  for (let index = 0, list; (list = shown[index++]);) {
    arranged.push(list);
    if (list.shape !== "list") continue;
    const start = index;
    while ((shown[index]?.depth ?? -1) > list.depth) index++;
    const inner = shown.slice(start, index);
    const grid = gridOf(list, inner, record, noted);
    arranged.push(...(grid ? [] : withLists(inner, record, noted)), { list, grid });
  }
  return arranged;
}

function gridOf(
  list: RecordField,
  inner: readonly RecordField[],
  record: RecordDetail,
  noted: ReadonlySet<string | undefined>,
): ItemGrid | undefined {
  const items = inner.filter(({ depth }) => depth === list.depth + 1);
  if (items.some(({ shape }) => shape !== "object") || inner.some(({ shape }) => shape === "list"))
    return undefined;
  const columnOf = ({ path }: RecordField) => path.slice(list.path.length).replace(/^\/\d+/, "");
  const all = inside(record.fields, list.path).filter(({ shape }) => shape !== "object");
  const needed = new Set(
    all.filter(({ value = null, path }) => value !== null || noted.has(path)).map(columnOf),
  );
  const declared = [...new Set(all.filter((cell) => !cell.form || noted.has(cell.path)).map(columnOf))];
  const columns = declared.length > NARROW_COLUMNS ? declared.filter((each) => needed.has(each)) : declared;
  const characters = inner.reduce((sum, { value = "" }) => sum + valueText(value).length, 0);
  if (columns.length === 0 || columns.length > MAX_COLUMNS || characters > MAX_ITEM_CHARACTERS * items.length)
    return undefined;
  const cellsOf = ({ path }: RecordField) => columns.map((column) => fieldAt(record, path + column));
  return { columns, rows: items.map((item) => ({ item, cells: cellsOf(item) })) };
}

/** The fields as they stand on the page. A table's row is one line, and any other field is a line by itself. */
export function linesOf(arranged: readonly (RecordField | ListEnd)[]): (RecordField | undefined)[][] {
  return arranged.flatMap((each) =>
    "list" in each ? (each.grid?.rows.map(({ item, cells }) => [item, ...cells]) ?? []) : [[each]],
  );
}

/** A list's removed items, each with the index that follows the item it stood after. */
export function removedItems(
  { corrections }: RecordDetail,
  { path, size = 0 }: RecordField,
): { before: number; removal: RecordDetail["corrections"][number] }[] {
  const indexOf = (each: { path: string }) => Number(each.path.slice(path.length + 1));
  const own = corrections.filter((each) => !each.unplaced && parentOf(each.path) === path);
  const added = new Set(own.filter(({ item }) => item === "added").map(indexOf));
  const models = [...Array(size).keys()].filter((index) => !added.has(index));
  // A removal has the index that the model gave its item.
  return own
    .filter(({ item }) => item === "removed")
    .sort((a, b) => indexOf(a) - indexOf(b))
    .map((removal, earlier) => ({ before: (models[indexOf(removal) - earlier - 1] ?? -1) + 1, removal }));
}

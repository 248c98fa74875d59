import { isLabels } from "./row-looks.js";
import { filledCells, isWide, type TableRow } from "./table-row.js";

export interface Header {
  /** Of its last row. Undefined for a table that has none. */
  readonly line: number | undefined;
  /** As written; empty for an unnamed column. */
  readonly labels: readonly string[];
  /** One for each column, and all different. */
  readonly names: readonly string[];
}

/** The header that these rows make together: `Billing` above `name` and `city` gives `Billing name` and `Billing city`. */
export function joinHeader(rows: readonly TableRow[]): Header {
  const width = Math.max(...rows.map(({ cells }) => cells.length));
  const words = Array.from({ length: width }, (): string[] => []);
  for (const [at, row] of rows.entries())
    for (const [column, owner] of ownersOf(row, rows[at + 1], width).entries()) {
      const word = row.cells[owner] ?? "";
      if (word !== "" && !(at > 0 && isDash(word)) && word !== words[column]?.at(-1))
        words[column]?.push(word);
    }
  const wanted = words.map((parts) => parts.join(" "));
  // A column that only continues a merged name has that name if it holds anything, but is no column of its own.
  const labels = wanted.map((label, column) => (rows.some(({ cells }) => cells[column]) ? label : ""));
  return { line: rows.at(-1)?.line, labels, names: nameColumns(wanted) };
}

/** The header of a table that has none. An empty label is that of a column outside the table. */
export function givenHeader(labels: readonly string[]): Header {
  return { line: undefined, labels, names: nameColumns(labels) };
}

export function isDash(cell: string): boolean {
  return /^[-–—]+$/.test(cell);
}

export function numberedColumn(column: number): string {
  return `column_${column + 1}`;
}

/** Whether the first of these rows names groups of the columns that the second names. */
export function isGroupRow([upper, ...below]: readonly TableRow[]): boolean {
  const [lower] = below;
  if (upper === undefined || lower === undefined) return false;
  const start = Math.min(...below.filter(isWide).map(({ cells }) => cells.findIndex(Boolean)));
  const owners = ownersOf(upper, lower, Math.max(upper.cells.length, lower.cells.length));
  /** By a label's column, how many cells of `lower` stand under it. */
  const counts = new Map<number, number>();
  for (const [column, owner] of owners.entries())
    if (upper.cells[owner] && lower.cells[column] && !lower.marks?.[column]?.isCarried)
      counts.set(owner, (counts.get(owner) ?? 0) + 1);
  const isMerged = upper.marks?.some((mark) => mark?.mergedWith !== undefined) === true;
  const isTitle = !isWide(upper) && upper.cells.findIndex((cell) => cell !== "") <= start;
  if (isTitle || counts.size < (isMerged ? 1 : 2) || [...counts.values()].includes(1)) return false;
  if (filledCells(upper).some((cell) => cell.endsWith(":"))) return false;
  return isLabels(lower) || lower.marks?.some((mark) => mark?.isCarried) === true;
}

/** For each column, that of the cell whose label covers it: by a merge, or in a row of groups by standing left of it. */
function ownersOf(row: TableRow, below: TableRow | undefined, width: number): number[] {
  const isMerged = row.marks?.some((mark) => mark?.mergedWith !== undefined);
  const isLabelled = (column: number): boolean =>
    Boolean(below?.cells[column]) && !below?.marks?.[column]?.isCarried;
  let owner = 0;
  return Array.from({ length: width }, (_, column) => {
    const isCovered = !isMerged && !row.cells[column] && isLabelled(column) && isLabelled(column - 1);
    return (owner = row.marks?.[column]?.mergedWith ?? (isCovered ? owner : column));
  });
}

function nameColumns(labels: readonly string[]): string[] {
  const taken = new Set(labels);
  const used = new Set<string>();
  const copies = new Map<string, number>();
  return labels.map((label, index) => {
    const wanted = label === "" ? numberedColumn(index) : label;
    let name = wanted;
    let copy = copies.get(wanted) ?? 2;
    while (used.has(name) || (name !== label && taken.has(name))) name = `${wanted}_${copy++}`;
    copies.set(wanted, copy);
    used.add(name);
    return name;
  });
}

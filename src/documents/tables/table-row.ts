/** A row of CSV or of a sheet. Every cell is at its column's index, in a part of a row too. */
export interface TableRow {
  /** Trimmed. */
  readonly cells: readonly string[];
  /** Where the row starts. */
  readonly line: number;
  /** By column, the cells that a workbook holds as numbers or booleans. */
  readonly values?: readonly (number | boolean | undefined)[];
  readonly marks?: readonly (CellMarks | undefined)[];
  /** Why the row cannot be trusted, as the end of a sentence about it. */
  readonly fault?: string;
}

/** What a workbook says of a cell beyond its value. */
export interface CellMarks {
  /** It is bold, or in the rows that are frozen or printed on every page. */
  readonly standsOut?: boolean;
  /** It has a filter's button, and so is a header. */
  readonly hasFilter?: boolean;
  /** It is empty, and merged with the cell in this column on its left. */
  readonly mergedWith?: number;
  /** Its value is that of the cell above, with which it is merged. */
  readonly isCarried?: boolean;
  /** Its formula sums up other rows of its column. */
  readonly isSum?: boolean;
  /** Its formula has no saved result, so its text means nothing. */
  readonly isUncalculated?: boolean;
  /** What follows its text as a value, such as ` [https://example.com]`. */
  readonly link?: string;
}

/** How many columns there are up to the row's last filled cell. */
export function reach({ cells }: TableRow): number {
  let length = cells.length;
  while (length > 0 && cells[length - 1] === "") length--;
  return length;
}

export function isEmpty(row: TableRow): boolean {
  return reach(row) === 0;
}

export function filledCells({ cells }: TableRow): string[] {
  return cells.filter((cell) => cell !== "");
}

/** Has two filled cells or more, unlike a title. */
export function isWide({ cells }: TableRow): boolean {
  const first = cells.findIndex((cell) => cell !== "");
  return cells.some((cell, column) => column > first && cell !== "");
}

/** The row with the cells of only these columns. It is empty if they all belong to rows above. */
export function onlyColumns(row: TableRow, isKept: (column: number) => boolean): TableRow {
  const { line, values, marks } = row;
  const cells = row.cells.map((cell, column) => (isKept(column) ? cell : ""));
  if (cells.every((cell, column) => cell === "" || marks?.[column]?.isCarried)) return { cells: [], line };
  return {
    cells,
    line,
    ...(values && { values: values.map((value, column) => (isKept(column) ? value : undefined)) }),
    ...(marks && { marks: marks.map((mark, column) => (isKept(column) ? mark : undefined)) }),
  };
}

/** Where the rows that run on from `start` end: at an empty row, or with the last. */
export function endOfBlock(rows: readonly TableRow[], start: number): number {
  const end = rows.findIndex((row, at) => at >= start && isEmpty(row));
  return end < 0 ? rows.length : end;
}

export function isMost<Item>(items: readonly Item[], test: (item: Item) => boolean): boolean {
  return items.filter(test).length * 2 >= items.length;
}

/** `A` for 0, and `AA` for 26. */
export function columnName(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnName(Math.floor(column / 26) - 1) + letter;
}

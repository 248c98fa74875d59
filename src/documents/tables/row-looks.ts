import { filledCells, isMost, isWide, type TableRow } from "./table-row.js";

/** How many rows show what a column holds. */
const JUDGED_ROWS = 20;
const ABSENT =
  /^(?:|[-–—?.x]+|n\/?a|n\.a\.|#.*[!?A]|nan|nil|none|null|tb[acd]|unknown|pending|missing|k\.\s?a\.)$/i;
const NUMBER = /^[-+−(]?\p{Sc}? ?[-−]?\d[\d.,' ]*[%\p{Sc}]?\)?$/u;
const DATE = /^\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:$|[T ])|^\d+:\d\d/;
/** Words that name a column or a form's field, and are seldom a value. */
const NAMES = new Set(
  `account address age amount answer author balance by category city client code comment comments company contact cost
  count country currency customer date department description due email employee from id invoice item key kind label
  language location mail manager message name no note notes number order owner period phone price product qty quantity
  question rate reference region report review role sku state status street subject supplier surname tag team text time
  title to total type unit url user value vendor zip adresse anzahl artikel beschreibung betrag datum kunde menge nr nummer
  ort preis stadt vorname montant nom pays prénom prix quantité ville cantidad ciudad cliente dirección fecha importe
  nombre país precio cognome città data nome prezzo bedrag naam plaats`.split(/\s+/),
);

export type Shape = "absent" | "word" | "code" | "number" | "date" | "email" | "flag";

export function shapeOf(cell: string): Shape {
  if (cell.length > 100) return "word";
  if (ABSENT.test(cell)) return "absent";
  if (DATE.test(cell)) return "date";
  if (NUMBER.test(cell)) return "number";
  if (/^(?:true|false)$/i.test(cell)) return "flag";
  if (/^\S+@\S+$|^https?:/.test(cell)) return "email";
  return /\d/.test(cell) ? "code" : "word";
}

/** Such a cell is hardly a column's name. */
export function isValue(shape: Shape | undefined): boolean {
  return shape !== undefined && shape !== "absent" && shape !== "word" && shape !== "code";
}

/** For each column, the shape of two thirds of its first values. A mixed column is one of words. */
export function columnShapes(rows: readonly TableRow[]): Shape[] {
  const judged = rows.slice(0, JUDGED_ROWS);
  return Array.from({ length: Math.max(0, ...judged.map(({ cells }) => cells.length)) }, (_, column) => {
    const shapes = judged
      .map(({ cells }) => shapeOf(cells[column] ?? ""))
      .filter((shape) => shape !== "absent");
    const isUsual = (shape: Shape): boolean =>
      shapes.filter((other) => other === shape).length * 3 >= shapes.length * 2;
    return shapes.length === 0 ? "absent" : (shapes.find(isUsual) ?? "word");
  });
}

/** Holds no value but years that follow each other, which can well be names. */
export function isLabels(row: TableRow): boolean {
  const values = filledCells(row).filter((cell) => isValue(shapeOf(cell)));
  const years = [...new Set(values)].map(Number).sort((a, b) => a - b);
  const isYear = (year: number, at: number): boolean => year > 1900 && year < 2100 && year - at === years[0];
  return years.length !== 1 && years.every(isYear);
}

/** The workbook sets the whole row off, as it does not the row below. */
export function isSetOff(row: TableRow, below: TableRow | undefined): boolean {
  const all = ({ cells, marks }: TableRow): boolean =>
    marks !== undefined && cells.every((cell, column) => cell === "" || marks[column]?.standsOut);
  return hasFilter(row) || (below !== undefined && all(row) && !all(below));
}

export function hasFilter({ cells, marks }: TableRow): boolean {
  return (marks?.filter((mark, column) => mark?.hasFilter && cells[column] !== "").length ?? 0) > 1;
}

export function isLowerCase(row: TableRow): boolean {
  return filledCells(row).every((cell) => /^\p{Ll}/u.test(cell));
}

/** Most of the labels end in a word such as "name" or "date". */
export function areUsualNames(labels: readonly string[]): boolean {
  const usual = labels.filter((label) => {
    const words = label.length > 40 ? [] : (label.match(/\p{Lu}?\p{Ll}+|\p{Lu}+/gu) ?? []);
    return words.length <= 3 && NAMES.has(words.at(-1)?.toLowerCase() ?? "");
  });
  return usual.length * 2 > labels.length;
}

/** Whether something shows that the row names the columns of `body`, and is not its first row. */
export function isSurelyHeader(row: TableRow, body: readonly TableRow[]): boolean {
  const labels = filledCells(row);
  if (isSetOff(row, body[0]) || (isLabels(row) && areUsualNames(labels))) return true;
  const shapes = columnShapes(body);
  const hasYears = isLabels(row);
  const mask = (cell = ""): string => cell.replaceAll(/\d+/g, "0");
  let differs = false;
  for (const [column, cell] of row.cells.entries()) {
    const [own, below] = [shapeOf(cell), shapes[column]];
    if (own === "absent") continue;
    if (
      own === "code"
        ? mask(cell) === mask(body[0]?.cells[column])
        : own === below && isValue(own) && !hasYears
    )
      return false;
    differs ||=
      own === "word" ? isValue(below) || below === "code" : isValue(below) && (own !== below || hasYears);
  }
  const startsUpper = (column: number): boolean =>
    row.cells[column] !== "" && isMost(body, ({ cells }) => /^\p{Lu}/u.test(cells[column] ?? ""));
  return differs || (isLowerCase(row) && [...row.cells.keys()].some(startsUpper));
}

/** How many labels with a value beside them the row has, as a form has them. */
export function countFields(row: TableRow): number {
  const columns = [...row.cells.keys()].filter((column) => row.cells[column] !== "");
  const cells = filledCells(row);
  if (cells.length === 1) return /^[^:]{1,40}: \S/.test(cells[0] ?? "") ? 1 : 0;
  const marked = cells.filter((cell, at) => cell.endsWith(":") && cells[at + 1]?.endsWith(":") === false);
  if (marked.length > 0) return marked.length;
  // Two fields in a row stand apart.
  const isPairs = cells.length === 2 || (cells.length === 4 && (columns[2] ?? 0) > (columns[1] ?? 0) + 1);
  const isLabel = (cell: string, at: number): boolean => at % 2 === 1 || shapeOf(cell) === "word";
  return isPairs && cells.every(isLabel) ? cells.length / 2 : 0;
}

/** The first of these rows of two cells names their columns, and is no label with its value. */
export function isHeaderOfPairs([first, second]: readonly TableRow[]): boolean {
  if (first === undefined || second === undefined) return false;
  return isSetOff(first, second) || isLowerCase(first) || areUsualNames(filledCells(first).slice(1));
}

/** The rows are labels with their values, and no table: the labels end in a colon, are bold, or are usual names. */
export function isFieldList(rows: readonly TableRow[]): boolean {
  const wide = rows.filter(isWide);
  const [first] = wide;
  if (first === undefined || !isMost(wide, (row) => countFields(row) > 0)) return false;
  if (isMost(wide, (row) => filledCells(row).some((cell) => cell.endsWith(":")))) return true;
  if (wide.length < 2 || isSetOff(first, wide[1]) || areUsualNames(filledCells(first))) return false;
  const hasBoldLabel = ({ cells, marks }: TableRow): boolean => {
    const [label, value] = cells.flatMap((cell, column) => (cell === "" ? [] : [marks?.[column]?.standsOut]));
    return label === true && value !== true;
  };
  return (
    (hasBoldLabel(first) && isMost(wide, hasBoldLabel)) ||
    areUsualNames(wide.map((row) => filledCells(row)[0] ?? ""))
  );
}

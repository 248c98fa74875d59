import type { Area } from "../declared-tables.js";
import type { TableRow } from "../table-row.js";

export const LAST_COLUMN = 16_383;
const REFERENCE = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const OPERAND = new RegExp(String.raw`^(?:${REFERENCE}|[\d.]+)$`);
const RANGES = new RegExp(`${REFERENCE}(?::${REFERENCE})?`, "gi");
const SUMMARY = String.raw`(?:SUM|SUBTOTAL|(?:_xlfn\.)?AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\([^()]*\)`;
const TERM = `(?:${SUMMARY}|${REFERENCE})`;
const SUM = new RegExp(String.raw`^\+?(?:${SUMMARY}|${TERM}(?:\+${TERM})+)$`, "i");

/** The column of a place such as `B3`. */
export function columnOf(place: string): number | undefined {
  let column = 0;
  for (let at = 0, code; (code = place.charCodeAt(at)) >= 65 && code <= 90; at++)
    column = column * 26 + code - 64;
  return column === 0 ? undefined : Math.min(column - 1, LAST_COLUMN);
}

/** Of a range such as `A1:C4`, or of one cell. */
export function areaOf(range = ""): Area | undefined {
  const [first = "", last = first] = range.replaceAll("$", "").toUpperCase().split(":");
  const [left, right] = [columnOf(first), columnOf(last)];
  const [top, bottom] = [Number(/\d+$/.exec(first)?.[0]), Number(/\d+$/.exec(last)?.[0])];
  return left !== undefined && right !== undefined && left <= right && top <= bottom
    ? { top, bottom, left, right }
    : undefined;
}

/** Whether the formula only sums up other rows of its own column. A file spells formulas in English, whatever its language. */
export function isSumOfColumn(formula: string, { line, column }: { line: number; column: number }): boolean {
  if (formula.length > 2000 || /[![]/.test(formula)) return false;
  const bare = formula.replaceAll(" ", "").replace(/^(?:ROUND|IFERROR)\((.*),[^,]*\)$/i, "$1");
  if (!SUM.test(bare)) return false;
  const areas = Array.from(bare.matchAll(RANGES), ([range]) => areaOf(range));
  return (
    areas.length > 0 &&
    areas.every(
      (area) => area?.left === column && area.right === column && (area.bottom < line || area.top > line),
    )
  );
}

/** Whether the formula only adds, multiplies and divides cells of its own line that are above 0, and so cannot give 0. */
export function cannotBeZero(
  formula: string,
  { line, values = [] }: Pick<TableRow, "line" | "values">,
): boolean {
  const isPositive = (term: string): boolean => {
    const area = areaOf(term);
    if (area === undefined) return Number(term) > 0;
    const value = area.top === line && area.bottom === line ? values[area.left] : undefined;
    return typeof value === "number" && value > 0;
  };
  const terms = formula.replaceAll(/[ ()]/g, "").split(/[+*/]/);
  return !/\w\(/.test(formula) && terms.every((term) => OPERAND.test(term) && isPositive(term));
}

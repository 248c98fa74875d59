import { columnOf } from "./cell-places.js";
import type { CellStyle } from "./cell-styles.js";
import { attribute, scanCells, type XmlCell } from "./scan-cells.js";

export const [placeOf, styleOf, typeOf] = [attribute("r"), attribute("s"), attribute("t")];

/** What only a whole column shows. */
export interface SheetSurvey {
  /** Whether the column's numbers are in several currencies or units. */
  readonly isMixed: (column: number) => boolean;
  /** The one unit of each other column that has any, if the sheet has several. */
  readonly differingUnits: readonly (readonly [column: number, sign: string])[];
  /** Whether a formula's saved value is no result. */
  readonly isUncalculated: (cell: XmlCell, column: number) => boolean;
}

/**
 * Scans the sheet, if the workbook gives a reason to. A program that writes formulas without calculating them saves 0 or
 * nothing for each, and asks Excel to calculate. In such a workbook, a 0 counts only beside a real result in its column.
 */
export async function surveySheet(
  rows: Buffer,
  { styles, asksToCalculate }: { styles: readonly CellStyle[]; asksToCalculate: boolean },
): Promise<SheetSurvey> {
  const signs = new Map<number, string>();
  const [mixed, calculated] = [new Set<number>(), new Set<number>()];
  const hasSeveralUnits = new Set(styles.flatMap(({ unit }) => unit?.sign ?? [])).size > 1;
  const hasZeros = asksToCalculate && ["v>0<", "v>0.0<", "v></", "v/>"].some((value) => rows.includes(value));
  let column = -1;
  const onCell = ({ attributes, text, formula }: XmlCell): void => {
    column = columnOf(placeOf(attributes) ?? "") ?? column + 1;
    if (formula !== undefined && Number(text ?? 0) !== 0) calculated.add(column);
    const sign = hasSeveralUnits && text ? styles[Number(styleOf(attributes) ?? 0)]?.unit?.sign : undefined;
    if (sign === undefined || (typeOf(attributes) ?? "n") !== "n") return;
    if ((signs.get(column) ?? sign) !== sign) mixed.add(column);
    signs.set(column, sign);
  };
  if (hasSeveralUnits || (hasZeros && rows.includes("f>")))
    for await (const _ of scanCells(rows, { onRow: () => (column = -1), onCell }));
  const uniform = [...signs].filter(([at]) => !mixed.has(at));
  return {
    differingUnits: new Set(uniform.map(([, sign]) => sign)).size > 1 ? uniform : [],
    isMixed: (at) => mixed.has(at),
    isUncalculated({ attributes, text }, at) {
      if (text && (!asksToCalculate || Number(text) !== 0)) return false;
      const type = typeOf(attributes);
      // An empty text is a common result, as of =IF(A1>0,"late","").
      if (!text) return type !== "str" || (asksToCalculate && calculated.size === 0);
      return type !== "b" && !calculated.has(at);
    },
  };
}

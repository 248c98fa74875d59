import { GedankenError, showValue } from "../../base/index.js";
import { type Spelling, splitUnit } from "../../documents/index.js";
import { compileMigration } from "../../evolution/index.js";

/**
 * For a column that has percentages in one table and numbers between -1 and 1 in another, where 0.5 may be 50% or 0.5%.
 * The function takes a cell and its number, and gives the number in the mapping's terms if that is another. It throws
 * `invalid_document` until the mapping's `percent` says which it is.
 */
export function percentScaler(
  column: string,
  { own = {}, mapped = {} }: { own: Spelling | undefined; mapped: Spelling | undefined },
): ((cell: string | number | boolean, number: unknown) => unknown) | undefined {
  const storesPercent = mapped.unit === "%";
  const { percent = storesPercent ? own.percent : undefined } = mapped;
  if (percent === undefined || percent === "number" || (!storesPercent && own.unit !== "%")) return undefined;
  const scale = compileMigration([{ op: "scale", path: "", by: storesPercent ? 100 : 0.01 }]);
  return (cell, number) => {
    const isPercent = splitUnit(String(cell))?.unit === "%";
    if (typeof number !== "number" || number === 0 || isPercent === storesPercent) return undefined;
    if (percent === "fraction") return scale(number);
    throw new GedankenError(
      "invalid_document",
      `${showValue(cell)} is in the column ${showValue(column)}, which has percentages in one table and numbers between -1 and 1 in another. In the mapping's spellings, set "percent" to "fraction" if 0.5 stands for 50%, or to "number" if it stands for 0.5%.`,
      {
        issues: [
          { code: "unclear_percent", path: "", message: "A bare number may be a fraction or a percentage." },
        ],
      },
    );
  };
}

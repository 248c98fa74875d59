import { filledCells, type TableRow } from "./table-row.js";

const WORDS =
  '(?:grand |sub-?|sous-)?tota(?:ls?|le|al|lt|ux)|sum|(?:zwischen|gesamt|end)?summe|gesamt(?:ergebnis|betrag)?|ergebnis|insgesamt|razem|celkem|yhteensä|összesen|toplam|итого?|всего|σύνολο|[总總合小][计計]|[합소총]계|المجموع|الإجمالي|סה["״]כ|разом|всього|ukupno|spolu|kokku|jumlah|(?:tổng )?cộng|รวม|कुल';
const TOTAL = new RegExp(`^(?:${WORDS})\\s*[:：]?$`, "iu");
const HAS_TOTAL = new RegExp(`(?<![a-z])(?:${WORDS})(?![a-z])`, "iu");
/** Small whole numbers add up to each other by chance, though hardly in two columns at once. */
const MIN_TELLING_SUM = 100;

/** A word for "total" and then only figures. */
export function isLabelledTotal(row: TableRow): boolean {
  if (!TOTAL.test(row.cells.find((cell) => cell !== "") ?? "")) return false;
  const others = filledCells(row).slice(1);
  return others.length > 0 && !others.some((cell) => /\p{L}/u.test(cell));
}

/** Has a sum's formula or a word for "total". */
export function mayBeTotal({ cells, marks }: TableRow): boolean {
  return marks?.some((mark) => mark?.isSum) === true || cells.some((cell) => HAS_TOTAL.test(cell));
}

/** Tells a sheet's totals and subtotals from its rows: by their formulas, or else by adding up the rows above them. */
export class Totals {
  /** By column: of the rows since the last total, and of all rows. */
  readonly #part: number[] = [];
  readonly #whole: number[] = [];
  /** By column, how many rows fill it. */
  readonly #filled: number[] = [];
  #rows = 0;
  #rowsOfPart = 0;

  /** Give every row of the table, in order. */
  isTotal(row: TableRow): boolean {
    const { cells, values, marks } = row;
    if (marks?.some((mark) => mark?.isSum) || this.#addsUp(row)) {
      this.#part.fill(0);
      this.#rowsOfPart = 0;
      return true;
    }
    this.#rows++;
    this.#rowsOfPart++;
    for (let column = 0; column < cells.length; column++) {
      const value = values?.[column];
      const number = typeof value === "number" ? value : 0;
      this.#part[column] = (this.#part[column] ?? 0) + number;
      this.#whole[column] = (this.#whole[column] ?? 0) + number;
      this.#filled[column] = (this.#filled[column] ?? 0) + (cells[column] === "" ? 0 : 1);
    }
    return false;
  }

  #addsUp(row: TableRow): boolean {
    const isSum = (value: unknown, column: number): value is number =>
      typeof value === "number" &&
      value !== 0 &&
      (Math.abs(value - (this.#part[column] ?? 0)) < 0.005 ||
        Math.abs(value - (this.#whole[column] ?? 0)) < 0.005);
    const { cells, values = [] } = row;
    if (!values.some(isSum)) return false;
    if (isLabelledTotal(row)) return true;
    const texts = cells.filter((cell, column) => cell !== "" && values[column] === undefined).length;
    const lacksCell = this.#filled.some((count, column) => count === this.#rows && !cells[column]);
    const isAllSums = values.every((value, column) => typeof value !== "number" || isSum(value, column));
    const sums = new Set(values.filter(isSum));
    const isTelling =
      this.#rowsOfPart !== 1 && (sums.size > 1 || [...sums].some((sum) => Math.abs(sum) >= MIN_TELLING_SUM));
    const isBare = lacksCell && texts <= 1;
    if (!mayBeTotal(row)) return isBare && isAllSums && isTelling;
    return isAllSums
      ? isBare || (texts <= 2 && (isTelling || this.#rowsOfPart < this.#rows))
      : isBare && isTelling;
  }
}

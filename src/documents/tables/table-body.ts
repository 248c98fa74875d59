import type { Header } from "./header-rows.js";
import { isEmpty, isMost, isWide, type TableRow } from "./table-row.js";
import type { Tally } from "./tally.js";
import { Totals } from "./totals.js";

export const TOTALS_LEFT_OUT = "Rows of totals and subtotals were left out";

/** Some rows of one table. Every batch of a table has the same `header` object. */
export interface TableBatch {
  readonly header: Header;
  readonly rows: readonly TableRow[];
}

/** Takes the rows below a header, and gives those that hold data. */
export class TableBody {
  readonly #header: Header;
  readonly #tally: Tally;
  readonly #totals = new Totals();
  readonly #columns: readonly number[];
  readonly #isKeyBold: boolean;

  /** `sample` is some of the table's rows. Without any, no row is taken for a heading because it is bold. */
  constructor(header: Header, tally: Tally, sample: readonly TableRow[] = []) {
    this.#header = header;
    this.#tally = tally;
    this.#columns = [...header.labels.keys()].filter((column) => header.labels[column] !== "");
    this.#isKeyBold = isMost(
      sample.filter(isWide),
      ({ marks }) => marks?.[this.#columns[0] ?? 0]?.standsOut === true,
    );
  }

  take(given: readonly TableRow[]): TableBatch[] {
    const rows: TableRow[] = [];
    for (const row of given) {
      if (isEmpty(row)) continue;
      if (row.values === undefined) rows.push(row);
      else if (this.#isHeading(row))
        this.#tally.add("Headings within a table were left out", `line ${row.line}`);
      else if (this.#totals.isTotal(row)) this.#tally.add(TOTALS_LEFT_OUT, `line ${row.line}`);
      else rows.push(this.#spread(row));
    }
    return rows.length === 0 ? [] : [{ header: this.#header, rows }];
  }

  /** One text that is merged across the table, or that is bold where the rows are not. */
  #isHeading(row: TableRow): boolean {
    const { cells, marks, values } = row;
    const [first = 0, last = 0] = [this.#columns[0], this.#columns.at(-1)];
    if (marks === undefined || first === last || isWide(row)) return false;
    if ((marks[last]?.mergedWith ?? last) <= first) return true;
    return (
      cells[first] !== "" &&
      marks[first]?.standsOut === true &&
      values?.[first] === undefined &&
      !this.#isKeyBold
    );
  }

  /** A value that is merged across columns stands in each that has a name of its own. A link gets its address. */
  #spread(row: TableRow): TableRow {
    const { marks } = row;
    if (!marks?.some((mark) => mark?.mergedWith !== undefined || mark?.link)) return row;
    const [cells, values] = [[...row.cells], [...(row.values ?? [])]];
    for (const [column, { mergedWith, link } = {}] of marks.entries()) {
      if (link) [cells[column], values[column]] = [`${cells[column]}${link}`, undefined];
      if (mergedWith !== undefined && this.#header.labels[column])
        [cells[column], values[column]] = [cells[mergedWith] ?? "", values[mergedWith]];
    }
    return { ...row, cells, values };
  }
}

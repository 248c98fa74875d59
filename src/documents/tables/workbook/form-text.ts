import { type GridCell, gridText } from "../../markup/grid-text.js";
import { countFields, isHeaderOfPairs } from "../row-looks.js";
import { filledCells, isWide, type TableRow } from "../table-row.js";

/** A sheet as text. Rows of several cells that follow each other are lines of `Label: value`, or else a grid. */
export function formText(rows: readonly TableRow[]): string {
  const blocks: TableRow[][] = [];
  for (const [at, row] of rows.entries()) {
    const above = rows[at - 1];
    if (above !== undefined && isWide(above) && isWide(row)) blocks.at(-1)?.push(row);
    else blocks.push([row]);
  }
  return blocks.map(blockText).join("\n");
}

function blockText(block: readonly TableRow[]): string {
  const grid = block.map(({ cells, marks }) =>
    cells.map((cell, column): GridCell => ({
      text: cell + (marks?.[column]?.link ?? ""),
      columns: 1,
      rows: 1,
    })),
  );
  const isFields = block.every((row) => isWide(row) && countFields(row) * 2 === filledCells(row).length);
  if (!isFields || isHeaderOfPairs(block)) return gridText(grid);
  const texts = grid.flat().flatMap(({ text }) => text || []);
  return texts
    .flatMap((label, at) => (at % 2 === 0 ? `${label.replace(/:$/, "")}: ${texts[at + 1]}` : []))
    .join("\n");
}

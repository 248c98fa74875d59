import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GridColumn, TableQuery, GridRow, TableSlice } from "../../../dataset/views/index.js";
import { hrefs, isModified, lastOpened, navigate } from "../app/router.js";
import { useShortcuts } from "../app/shortcuts.js";
import { Icon } from "../parts/icon.js";
import { fieldName, Name, sourceName } from "../parts/phrases.js";
import { spellInvisible } from "../parts/show-invisible.js";
import { isWithin } from "../record/arrange-fields.js";
import { columnName, filtersOf, type FilterTarget } from "./column-filter.js";
import { useViewport, windowOf } from "./viewport.js";

export const ROWS_FETCHED = 150;
const FETCH_STEP = 30;
/** As in table.css. */
const ROW_PX = 34;
const SPARE_ROWS = 10;
const SPARE_PX = 600;
const CHARACTER_PX = 7;
/** The characters that a cell surely has room for. A longer one gets a tooltip. */
const IN_SIGHT = 28;

interface GridProps {
  readonly name: string;
  readonly query: TableQuery;
  readonly slice: TableSlice;
  /** Asks for the slice that starts at this row. */
  readonly onOffset: (offset: number) => void;
  readonly onFilter: (target: FilterTarget) => void;
}

/** Draws only the rows and columns near the viewport, so its cost does not depend on the size of the table. */
export function RecordGrid({ name, query, slice, onOffset, onFilter }: GridProps) {
  const { columns, total, rows, offset } = slice;
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useViewport(scroller, hrefs.table(name, query));
  const topRow = Math.min(total - 1, Math.floor(viewport.top / ROW_PX));
  const first = Math.max(0, topRow - SPARE_ROWS);
  const last = Math.min(total, topRow + Math.ceil(viewport.height / ROW_PX) + SPARE_ROWS);
  const wanted = Math.max(0, Math.floor(first / FETCH_STEP) - 1) * FETCH_STEP;
  useEffect(() => onOffset(wanted), [wanted]);

  const sourceWidth = Math.min(
    Math.max(140, (slice.sourceLength + 3) * CHARACTER_PX + 38),
    Math.max(150, viewport.width * 0.3),
  );
  const widths = columns.map((column) =>
    widthOf(Math.max(column.length, fieldName(column.path).length * 0.9 + 3)),
  );
  const across = windowOf(
    widths,
    viewport.left - sourceWidth - SPARE_PX,
    viewport.left + viewport.width + SPARE_PX,
  );
  const shown = columns.slice(across.start, across.end);

  const [cursor, setCursor] = useState<{ row: number }>();
  const returnsTo = useRef(lastOpened.id);
  useLayoutEffect(() => {
    const index = rows.findIndex(({ id }) => id === returnsTo.current) + offset;
    if (index < Math.max(first, offset) || index >= last) return;
    returnsTo.current = lastOpened.id = undefined;
    setCursor({ row: index });
  });
  useLayoutEffect(() => {
    if (cursor === undefined) return;
    const link = scroller.current?.querySelector<HTMLElement>(`[data-row="${cursor.row}"] a`);
    link?.focus();
    if (link) setCursor(undefined);
  });
  const move = (by: number) => () => {
    const focused = document.activeElement?.closest<HTMLElement>("[data-row]")?.dataset.row;
    const from = focused === undefined ? topRow - by : Number(focused);
    setCursor((pending) => ({ row: Math.max(0, Math.min(total - 1, (pending?.row ?? from) + by)) }));
  };
  useShortcuts({ j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1) });

  return (
    <div class="grid" ref={scroller} tabIndex={0} role="region" aria-label={`Records of ${name}`}>
      <table
        aria-rowcount={total + 1}
        style={{ width: `${widths.reduce((sum, width) => sum + width, sourceWidth)}px` }}
      >
        <colgroup>
          {[sourceWidth, across.before, ...widths.slice(across.start, across.end), across.after].map(
            (width) => (
              <col style={{ width: `${width}px` }} />
            ),
          )}
          <col />
        </colgroup>
        <thead>
          <tr>
            <Heading name={name} query={query} path="source" onFilter={onFilter} />
            <td class="gap" />
            {shown.map(({ path, kind }) => (
              <Heading
                key={path}
                name={name}
                query={query}
                path={path}
                isNumeric={kind === "number"}
                onFilter={onFilter}
              />
            ))}
            <td class="gap" colSpan={2} />
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden="true" style={{ height: `${first * ROW_PX}px` }} />
          {Array.from({ length: last - first }, (_, step) => first + step).map((index) => {
            const row = rows[index - offset];
            return row ? (
              <Row
                key={index}
                row={row}
                index={index}
                query={query}
                folder={slice.folder}
                columns={shown}
                firstColumn={across.start}
              />
            ) : (
              <tr key={index} class="row loading" aria-hidden="true">
                <td colSpan={shown.length + 4} />
              </tr>
            );
          })}
          <tr aria-hidden="true" style={{ height: `${(total - last) * ROW_PX}px` }} />
        </tbody>
      </table>
    </div>
  );
}

function widthOf(characters: number): number {
  return Math.round(Math.max(72, Math.min(260, characters * CHARACTER_PX + 38)));
}

/** Its name sorts up, then down, and then not at all. */
function Heading(
  props: Pick<GridProps, "name" | "query" | "onFilter"> & { path: string; isNumeric?: boolean },
) {
  const { name, query, path, isNumeric, onFilter } = props;
  const label = columnName(path);
  const direction = query.sort === path ? "ascending" : query.sort === `-${path}` ? "descending" : undefined;
  const sort = direction === undefined ? path : direction === "ascending" ? `-${path}` : undefined;
  return (
    <th scope="col" aria-label={label} aria-sort={direction} class={isNumeric ? "numeric" : undefined}>
      <div class="heading">
        <a href={hrefs.table(name, { ...query, sort })} title={spellInvisible(`Sort by ${label}`)}>
          <Name text={label} />
          {direction && <Icon name={direction === "ascending" ? "up" : "down"} />}
        </a>
        <button
          class={Object.hasOwn(filtersOf(query), path) ? "ghost active" : "ghost"}
          aria-label={`Filter ${label}`}
          aria-haspopup="dialog"
          onClick={(event) => onFilter({ path, opener: event.currentTarget })}
        >
          <Icon name="filter" />
        </button>
      </div>
    </th>
  );
}

interface RowProps {
  readonly row: GridRow;
  readonly index: number;
  readonly query: TableQuery;
  readonly columns: readonly GridColumn[];
  readonly firstColumn: number;
  readonly folder: string;
}

function Row({ row, index, query, columns, firstColumn, folder }: RowProps) {
  const { id, source = "No source", cells } = row;
  const cell = (column: GridColumn, step: number) => {
    const { path, kind } = column;
    const isHere = (pointer: string) => isWithin(pointer, path);
    const doubt = row.doubts.find((each) => isHere(each.path));
    // A duplicate's own message names its twin by id.
    const why = doubt?.twin ? `It looks like a duplicate of ${sourceName(doubt.twin)}.` : doubt?.message;
    const tone = doubt ? "doubted" : row.corrected.some(isHere) ? "corrected" : "";
    const text = cells[firstColumn + step] ?? "";
    const open = (event: MouseEvent) =>
      isModified(event) ||
      getSelection()?.isCollapsed === false ||
      navigate(hrefs.record(id, { ...query, field: doubt?.path ?? path }));
    return (
      <td
        key={path}
        class={`${tone} ${kind === "number" ? "numeric" : ""}`}
        data-lacks={kind === "number" ? lackingDigits(text, column) : undefined}
        title={spellInvisible(why ?? (text.length > IN_SIGHT ? text : "")) || undefined}
        onClick={open}
      >
        {text}
      </td>
    );
  };
  return (
    <tr class="row" data-row={index} aria-rowindex={index + 2}>
      <th scope="row">
        <a href={hrefs.record(id, query)} title={spellInvisible(source)}>
          <RowState row={row} />
          <Name text={row.source?.slice(folder.length) ?? source} />
        </a>
      </th>
      <td class="gap" />
      {columns.map(cell)}
      <td class="gap" colSpan={2} />
    </tr>
  );
}

/** What would give a number as many decimals as its column has. */
function lackingDigits(text: string, { decimalMark, decimals }: GridColumn): string | undefined {
  const [, mark, digits = ""] = /([.,]?)(\d+)\D*$/.exec(text) ?? [];
  if (mark === undefined || decimals === 0) return undefined;
  return mark === decimalMark
    ? "0".repeat(Math.max(0, decimals - digits.length))
    : decimalMark + "0".repeat(decimals);
}

function RowState({ row }: { row: GridRow }) {
  const states = [
    [row.isExcluded, "quiet", "skipped", "Excluded"],
    [row.isMisfit, "bad", "failed", "Does not fit the active version"],
    [row.isHeld, "warn", "held", "Held"],
    [row.isConfirmed, "good", "check", "Confirmed"],
    [row.doubts.length > 0, "warn", "doubt", "Has doubts"],
    [row.corrected.length > 0, "edit", "edit", "Corrected"],
  ] as const;
  const [, tone = "", icon, label] = states.find(([holds]) => holds) ?? [];
  return <span class={`state ${tone}`}>{icon && <Icon name={icon} label={label} />}</span>;
}

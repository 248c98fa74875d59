import { type ComponentChildren, Fragment } from "preact";
import { parsePointer, valueAt } from "../../../base/index.js";
import type { RecordField } from "../../../dataset/views/index.js";
import { fieldName, Key, valueText } from "../parts/phrases.js";
import { isWithin, type ItemGrid, itemAround, NARROW_COLUMNS, removedItems } from "./arrange-fields.js";
import { FieldNotes, Undo } from "./field-notes.js";
import { type FieldContext, FieldLine, indentOf, lookOf } from "./field-row.js";
import { linedUp } from "./figures.js";
import { RowButtons } from "./list-parts.js";

interface TableProps {
  readonly list: RecordField;
  readonly grid: ItemGrid;
  readonly context: FieldContext;
}

/** A row for each item, and a struck one for each that was removed. Under a row stand its notes and its editor. */
export function ItemTable({ list, grid: { columns, rows }, context }: TableProps) {
  const { record, selected, doubts, corrections, draft, editor } = context;
  const alignments = columns.map((_, column) =>
    rows.some(({ cells }) => typeof cells[column]?.value === "number") ? "numeric" : "",
  );
  const figures = columns.map((_, column) => linedUp(rows.map(({ cells }) => cells[column]?.value)));
  const textIn = (column: number, value: unknown) =>
    typeof value === "number" ? figures[column]?.(value) : valueText(value ?? "–");
  const removed = removedItems(record, list);
  const notes = new Set([...doubts, ...corrections].map(({ path }) => path));
  const noted = record.fields.map(({ path }) => path).filter((path) => notes.has(path));
  const under = (key: string, content: ComponentChildren) => (
    <tr key={key}>
      <td colSpan={columns.length + 2}>
        <div class="under">{content}</div>
      </td>
    </tr>
  );
  const gapAt = (index: number) => [
    removed.map(
      ({ before, removal }) =>
        before === index && (
          <tr key={removal.id} class="removed-item">
            <td />
            {columns.map((column, place) => (
              <td class={alignments[place]}>
                <s>{textIn(place, valueAt(removal.original, parsePointer(column)))}</s>
              </td>
            ))}
            <td class="action">
              <Undo correction={removal} context={context} />
            </td>
          </tr>
        ),
    ),
    draft?.insert && draft.path === `${list.path}/${index}` && under("new", editor),
  ];
  const cell = (field: RecordField | undefined, column: number) =>
    field === undefined ? (
      <td />
    ) : (
      <td class={`${lookOf(context, field)} ${alignments[column]}`} aria-current={field.path === selected}>
        <FieldLine field={field} context={context}>
          <span class="value text">{textIn(column, field.value)}</span>
        </FieldLine>
      </td>
    );
  return (
    <li class={columns.length >= NARROW_COLUMNS ? "items wide" : "items"} style={indentOf(list.depth)}>
      <table aria-label={fieldName(list.path)}>
        <thead>
          <tr>
            <td />
            {columns.map((column, place) => (
              <th scope="col" class={alignments[place]}>
                <Key name={fieldName(column)} />
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map(({ item, cells }) => {
            const paths = noted.filter((path) => isWithin(path, item.path));
            const nameOf = (path: string) =>
              path === item.path ? `Row ${item.label}` : fieldName(path.slice(item.path.length));
            return (
              <Fragment key={item.path}>
                {gapAt(itemAround(record, item.path)?.index ?? 0)}
                <tr class="item">
                  <th scope="row" class={lookOf(context, item)} aria-current={item.path === selected}>
                    <FieldLine field={item} context={context}>
                      {item.label}
                    </FieldLine>
                  </th>
                  {cells.map(cell)}
                  <td class="action">
                    <RowButtons
                      item={item}
                      cell={cells.find((each) => each?.path === selected)}
                      context={context}
                    />
                  </td>
                </tr>
                {isWithin(draft?.anchor, item.path) && under("editor", editor)}
                {paths.length > 0 &&
                  under("notes", <FieldNotes paths={paths} context={context} nameOf={nameOf} />)}
              </Fragment>
            );
          })}
          {gapAt(list.size ?? 0)}
        </tbody>
      </table>
    </li>
  );
}

import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RecordDetail, RecordField } from "../../../dataset/views/index.js";
import { useShortcuts } from "../app/shortcuts.js";
import { Refusal } from "../app/states.js";
import { counted, fieldName, valueText } from "../parts/phrases.js";
import {
  briefFields,
  fieldAt,
  itemAround,
  linesOf,
  MAX_ROWS,
  parentOf,
  withLists,
} from "./arrange-fields.js";
import { type Editing, useFieldActions } from "./field-actions.js";
import { FieldNotes } from "./field-notes.js";
import { type FieldContext, FieldRow } from "./field-row.js";
import { ItemTable } from "./item-table.js";
import { AddRow, Gap } from "./list-parts.js";
import { usePickedText } from "./marked-text.js";
import { once } from "./record-changes.js";
import { About, Standing } from "./record-notes.js";
import { ValueEditor } from "./value-editor.js";

interface ValuesProps extends Editing {
  readonly selected: string | undefined;
  readonly canChange: boolean;
  /** Stands above the values. */
  readonly children: ComponentChildren;
}

export function ValuesPane({ selected, canChange, children, ...editing }: ValuesProps) {
  const { record, draft, onDraft, onSelect, send } = editing;
  const { fields } = record;
  const { actions, error } = useFieldActions(editing);
  const picked = usePickedText();
  const [maxRows, setMaxRows] = useState(MAX_ROWS);
  const pane = useRef<HTMLElement>(null);

  // A duplicate is of the whole record, and a removed item's index is its neighbour's now.
  const doubts = record.doubts.filter(({ twin }) => twin === undefined);
  const corrections = record.corrections.filter(({ item, unplaced }) => item !== "removed" || unplaced);
  const notes = [...doubts, ...corrections].map(({ path }) => path);
  const noted = new Set([selected, draft?.anchor ?? (draft && parentOf(draft.path)), ...notes]);
  const arranged = withLists(briefFields(fields, noted, maxRows), record, noted);

  const isPlaced = draft !== undefined && hasPlace(record, draft);
  const editor = draft && (
    <ValueEditor
      key={`${draft.path} ${draft.insert}`}
      {...{ record, draft, picked, send }}
      onChange={onDraft}
      onSaved={() => {
        onSelect(draft.insert ? draft.path : (draft.anchor ?? draft.path));
        onDraft();
      }}
    />
  );
  const context: FieldContext = {
    record,
    doubts,
    corrections,
    selected,
    picked,
    editor,
    onSelect,
    draft: isPlaced ? draft : undefined,
    actions: canChange ? actions : undefined,
  };
  useValueKeys(linesOf(arranged), context);
  const focusSelected = (): HTMLElement | undefined => {
    const line = pane.current?.querySelector<HTMLElement>(".selected > .line") ?? undefined;
    line?.focus({ preventScroll: true });
    return line;
  };
  useLayoutEffect(() => {
    if (draft === undefined) focusSelected()?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [selected, draft]);
  // The button that made a change is often gone after it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focusSelected();
  });

  return (
    <section class="values" aria-label="Values" ref={pane}>
      <Standing record={record} />
      {children}
      {error && <Refusal error={error} />}
      {[...new Set(notes)]
        .filter((path) => !fieldAt(record, path))
        .map((path) => (
          <div class="field homeless" key={path}>
            <p class="line">{path === "" ? "The whole record" : fieldName(path)}</p>
            <FieldNotes paths={[path]} context={context} />
          </div>
        ))}
      {draft && !isPlaced && <div class="under">{editor}</div>}
      <ul>
        {arranged.map((each) =>
          "list" in each ? (
            <Fragment key={`end ${each.list.path}`}>
              {each.grid ? (
                <ItemTable list={each.list} grid={each.grid} context={context} />
              ) : (
                <Gap list={each.list} index={each.list.size ?? 0} context={context} />
              )}
              <AddRow list={each.list} context={context} />
            </Fragment>
          ) : (
            <FieldRow key={each.path} field={each} context={context} />
          ),
        )}
      </ul>
      {fields.length > maxRows && (
        <button class="small more" onClick={() => setMaxRows(Infinity)}>
          Show {counted(fields.length - maxRows, "more field")}
        </button>
      )}
      {canChange && <MissingFields record={record} onChoose={(field) => actions.edit(field, picked)} />}
      <About record={record} />
    </section>
  );
}

/** Another's change can take away the place of an open editor, whose typing must still be shown. */
function hasPlace(record: RecordDetail, { anchor, path }: { anchor?: string; path: string }): boolean {
  if (anchor !== undefined) return fieldAt(record, anchor) !== undefined;
  const place = itemAround(record, path);
  return place?.path === path && place.index <= (place.list.size ?? 0);
}

/** The fields that have no value, but for those of a list's items, which the form of their row has. */
function MissingFields({
  record,
  onChoose,
}: {
  record: RecordDetail;
  onChoose: (field: RecordField) => void;
}) {
  const missing = record.fields.filter(
    ({ path, shape, value }) => (shape === "absent" || value === null) && !itemAround(record, path),
  );
  if (missing.length === 0) return null;
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }) => {
    const field = missing[select.selectedIndex - 1];
    select.selectedIndex = 0;
    if (field) onChoose(field);
  };
  return (
    <select class="more" aria-label="Add a missing field" onChange={choose}>
      <option>Add a missing field ({missing.length})…</option>
      {missing.map(({ path }) => (
        <option>{fieldName(path)}</option>
      ))}
    </select>
  );
}

function useValueKeys(lines: readonly (RecordField | undefined)[][], context: FieldContext): void {
  const { record, doubts, corrections, selected, picked, actions, onSelect } = context;
  const current = fieldAt(record, selected);
  const order = lines.flat().filter((field) => field !== undefined);
  const row = lines.findIndex((line) => current && line.includes(current));
  const select = (field: RecordField | undefined) => field && onSelect(field.path);
  const move = (by: number) => () => select(order[(current ? order.indexOf(current) : -1) + by]);
  const moveLine = (by: number) => () =>
    select(lines[row + by]?.[lines[row]?.indexOf(current) ?? 0] ?? lines[row + by]?.[0]);
  const alternative = doubts.find(({ path }) => path === selected)?.alternatives?.[0];
  const correction = corrections.findLast(({ path }) => path === selected);
  const item = itemAround(record, selected);
  useShortcuts({
    j: move(1),
    k: move(-1),
    ArrowRight: move(1),
    ArrowLeft: move(-1),
    ArrowDown: moveLine(1),
    ArrowUp: moveLine(-1),
    ...(actions &&
      current && {
        e: () => actions.edit(current, picked),
        u: alternative !== undefined && (() => actions.edit(current, valueText(alternative))),
        w: correction && once(() => actions.withdraw(correction)),
        i: item && (() => actions.insert(item.list, item.index)),
        Delete: item && once(() => actions.remove(item)),
      }),
  });
}

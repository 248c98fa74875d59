import type { ComponentChildren } from "preact";
import type { RecordDetail, RecordField } from "../../../dataset/views/index.js";
import { KeyHint } from "../app/shortcuts.js";
import { counted, Key, valueText } from "../parts/phrases.js";
import { spellInvisible } from "../parts/show-invisible.js";
import { itemAround } from "./arrange-fields.js";
import type { FieldActions } from "./field-actions.js";
import { FieldNotes } from "./field-notes.js";
import { Gap, RowButtons } from "./list-parts.js";
import type { TypedEdit } from "./typed-edit.js";

const INDENT_PX = 14;

/** What every field of a record is drawn from. `doubts` and `corrections` are those that belong under a value. */
export interface FieldContext extends Pick<RecordDetail, "doubts" | "corrections"> {
  readonly record: RecordDetail;
  readonly selected: string | undefined;
  /** Text that the user has selected in the document. */
  readonly picked: string | undefined;
  readonly draft: TypedEdit | undefined;
  /** That of `draft`. */
  readonly editor: ComponentChildren;
  readonly onSelect: (path: string) => void;
  /** Absent where nothing can be changed. */
  readonly actions: FieldActions | undefined;
}

interface FieldProps {
  readonly field: RecordField;
  readonly context: FieldContext;
}

export function FieldRow({ field, context }: FieldProps) {
  const { path, label, depth, description } = field;
  const { record, selected, picked, actions, draft, editor } = context;
  const item = itemAround(record, path);
  const isEdited = draft?.anchor === path;
  return (
    <>
      {item?.path === path && <Gap list={item.list} index={item.index} context={context} />}
      <li class={lookOf(context, field)} aria-current={path === selected} style={indentOf(depth)}>
        <FieldLine field={field} context={context}>
          <span class="label" title={description && spellInvisible(description)}>
            <Key name={label} />
          </span>
          <Value field={field} />
          {actions && !isEdited && (
            <span class="buttons">
              {item?.path === path ? (
                <RowButtons item={field} context={context} />
              ) : (
                <button class="small" aria-keyshortcuts="e" onClick={() => actions.edit(field, picked)}>
                  {field.item ? "Add a row" : picked === undefined ? "Correct" : "Use selection"}{" "}
                  <KeyHint>e</KeyHint>
                </button>
              )}
            </span>
          )}
        </FieldLine>
        <FieldNotes paths={[path]} context={context} />
        {isEdited && editor}
      </li>
    </>
  );
}

/** The part of a field that takes the focus. A click selects the field, and a double click or Enter corrects it. */
export function FieldLine({ field, context, children }: FieldProps & { children: ComponentChildren }) {
  const { selected, picked, onSelect, actions } = context;
  return (
    <div
      class="line"
      tabIndex={field.path === selected ? 0 : -1}
      onClick={() => onSelect(field.path)}
      onDblClick={() => actions?.edit(field)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.target !== event.currentTarget) return;
        event.preventDefault();
        if (!event.repeat) actions?.edit(field, picked);
      }}
    >
      {children}
    </div>
  );
}

/** A field's CSS classes. */
export function lookOf(
  { doubts, corrections, selected }: FieldContext,
  { path, shape }: RecordField,
): string {
  const isAbout = (note: { path: string }) => note.path === path;
  const state = doubts.some(isAbout) ? "doubted" : corrections.some(isAbout) && "corrected";
  return ["field", shape, path === selected && "selected", state].filter(Boolean).join(" ");
}

export function indentOf(depth: number) {
  return { "--indent": `${depth * INDENT_PX}px` };
}

function Value({ field: { shape, value, size = 0, wasNeverAsked } }: { field: RecordField }) {
  if (shape === "list") return <span class="value quiet">{counted(size, "item")}</span>;
  if (shape === "object") return <span class="value quiet">{size === 0 && "empty"}</span>;
  if (shape === "absent")
    return <span class="value quiet">{wasNeverAsked ? "never asked" : "no value"}</span>;
  if (value === null || value === "")
    return <span class="value quiet">{value === null ? "null" : "empty text"}</span>;
  return <span class="value text">{valueText(value)}</span>;
}

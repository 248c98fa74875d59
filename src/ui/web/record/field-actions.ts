import { parsePointer, valueAt } from "../../../base/index.js";
import type { RecordDetail, RecordField } from "../../../dataset/views/index.js";
import type { Correction } from "../../../store/index.js";
import type { ApiError } from "../app/api.js";
import { useChange } from "../app/dialog.js";
import { useApp } from "../app/resource.js";
import { fieldName } from "../parts/phrases.js";
import type { ListItem } from "./arrange-fields.js";
import { changeRecord, type Send } from "./record-changes.js";
import { editOf, hasTyping, newItem, type TypedEdit } from "./typed-edit.js";

export interface Editing {
  readonly record: RecordDetail;
  readonly draft: TypedEdit | undefined;
  readonly send: Send;
  readonly onSelect: (path: string) => void;
  readonly onDraft: (draft?: TypedEdit) => void;
}

export interface FieldActions {
  /** Opens the editor, with `text` in it if given. */
  edit(field: RecordField, text?: string): void;
  /** Opens the form of a new item. */
  insert(list: RecordField, index: number): void;
  remove(item: ListItem): void;
  withdraw(correction: Correction): void;
}

/** What a person can do to a record's values, and why the last attempt was refused. */
export function useFieldActions({ record, draft, send, onSelect, onDraft }: Editing): {
  actions: FieldActions;
  error?: ApiError;
} {
  const { announce, refresh } = useApp();
  const { attempt, error } = useChange();
  /** Puts `next` in the editor's place, unless that holds typing: another action must not drop it, or shift its row. */
  const makeWayFor = (next?: TypedEdit): boolean => {
    if (draft === undefined || !hasTyping(draft)) {
      onDraft(next);
      return true;
    }
    document.querySelector<HTMLElement>(".editor [name=value]")?.focus();
    announce("Save or cancel what you have typed first.");
    return false;
  };
  const actions: FieldActions = {
    edit(field, text) {
      const next = editOf(record, field, text);
      if (draft?.anchor === field.path)
        onDraft({ ...draft, typed: { ...draft.typed, ...next.typed }, chosen: undefined });
      else if (makeWayFor(next)) onSelect(field.path);
    },
    insert: (list, index) => void makeWayFor(newItem(record, list, index)),
    remove({ list, index, path }) {
      if (!makeWayFor()) return;
      attempt(async () => {
        const { revision } = await send("correct", { path });
        const item = valueAt(record.data, parsePointer(path));
        const isAdded = record.corrections.some((each) => each.item === "added" && each.path === path);
        // A row that a person added leaves no correction to withdraw, and is added again.
        const undo = async () => {
          const text = typeof item === "string" ? item : JSON.stringify(item);
          const changed = { id: record.id, revision };
          await changeRecord(changed, "correct", { path, text, insert: true, chosen: { "": 0 } });
          refresh();
        };
        announce(`Removed ${fieldName(path)}.`, { undo: isAdded ? undo : undefined });
        onSelect(index + 1 < (list.size ?? 0) ? path : index > 0 ? `${list.path}/${index - 1}` : list.path);
      });
    },
    withdraw({ id, path, item }) {
      if (!makeWayFor()) return;
      attempt(async () => {
        await send("withdraw", { path: id });
        announce(item === "removed" ? "The row is back." : `Undid the correction of ${fieldName(path)}.`);
      });
    },
  };
  return { actions, error };
}

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Ambiguity, RecordDetail } from "../../../dataset/views/index.js";
import { useChange } from "../app/dialog.js";
import { useApp } from "../app/resource.js";
import { Refusal } from "../app/states.js";
import { fieldName } from "../parts/phrases.js";
import type { Send } from "./record-changes.js";
import { changedTexts, hasTyping, textAt, type TypedEdit } from "./typed-edit.js";
import { Readings, ValueInput } from "./value-input.js";

interface EditorProps {
  readonly record: RecordDetail;
  readonly draft: TypedEdit;
  /** Text that the user has selected in the document. */
  readonly picked: string | undefined;
  readonly send: Send;
  /** Without a draft, it closes the editor. */
  readonly onChange: (draft?: TypedEdit) => void;
  readonly onSaved: () => void;
}

export function ValueEditor({ record, draft, picked, send, onChange, onSaved }: EditorProps) {
  const { path, insert, inputs, initial, typed, reason } = draft;
  const { announce } = useApp();
  const { attempt, isBusy, error } = useChange();
  const [ambiguity, setAmbiguity] = useState<Ambiguity>();
  const form = useRef<HTMLFormElement>(null);
  const focus = (inputs.find((input) => input.path === draft.focus) ?? inputs[0])?.path ?? "";
  // After a refusal as stale the user is shown the new value, and may then save over it knowingly.
  const isStale = error?.code === "record_changed";

  const cancel = () => {
    onChange();
    if (hasTyping(draft)) announce("Discarded what you typed.", { undo: () => onChange(draft) });
  };
  useLayoutEffect(() => {
    const input = form.current?.querySelector<HTMLTextAreaElement>("[name=value]");
    input?.focus();
    input?.select();
    form.current?.scrollIntoView({ block: "nearest" });
  }, []);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [error]);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || event.isComposing || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      cancel();
    };
    // Wherever the focus is, and before the page's own use of the key.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  });

  const save = (changes: Partial<TypedEdit> = {}) => {
    const next = { ...draft, ...changes, revision: isStale ? record.revision : draft.revision };
    if (!hasTyping(next)) return onChange();
    onChange(next);
    attempt(async () => {
      const { chosen, revision } = next;
      const saved = await send("correct", {
        path,
        insert,
        text: changedTexts(next),
        chosen,
        reason,
        revision,
      });
      setAmbiguity(saved.ambiguity);
      if (saved.ambiguity) return;
      announce(`${insert ? "Added" : "Corrected"} ${fieldName(path)}.`);
      onSaved();
    });
  };
  const type = (input: string, text: string) => {
    setAmbiguity(undefined);
    onChange({ ...draft, typed: { ...typed, [input]: text }, chosen: undefined });
  };

  return (
    <form class="editor" ref={form} onSubmit={(event) => (event.preventDefault(), save())}>
      {insert && <b>New row</b>}
      <div class="inputs">
        {inputs.map((input) => (
          <ValueInput
            key={input.path}
            input={input}
            path={path + input.path}
            text={typed[input.path] ?? initial[input.path] ?? ""}
            isCurrent={input.path === focus}
            isInvalid={error?.issues.some((issue) => issue.path === path + input.path)}
            picked={picked}
            onFocus={() => input.path === focus || onChange({ ...draft, focus: input.path })}
            onType={(text) => type(input.path, text)}
          />
        ))}
      </div>
      {ambiguity && (
        <Readings
          text={typed[ambiguity.input] ?? ""}
          readings={ambiguity.readings}
          onChoose={(index) => save({ chosen: { ...draft.chosen, [ambiguity.input]: index } })}
        />
      )}
      {isStale ? (
        <p class="notice warn text" role="alert">
          Not saved: the record changed after you began.{" "}
          {insert
            ? "Save again to add the row here."
            : `This value is now “${textAt(record, path + focus).slice(0, 300)}”. Save again to replace it.`}
        </p>
      ) : (
        error && <Refusal error={error} />
      )}
      <input
        aria-label="Reason"
        placeholder="Reason (optional)"
        value={reason}
        onInput={(event) => onChange({ ...draft, reason: event.currentTarget.value })}
      />
      <div class="buttons">
        <small>Enter saves</small>
        {initial[""] && path !== "" && (
          <button type="button" class="small ghost" onClick={() => save({ typed: { "": "" } })}>
            Remove value
          </button>
        )}
        <button type="button" class="small" onClick={cancel}>
          Cancel
        </button>
        <button class="small primary" aria-busy={isBusy}>
          Save
        </button>
      </div>
    </form>
  );
}

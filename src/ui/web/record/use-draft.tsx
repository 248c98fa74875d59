import { useLayoutEffect, useState } from "preact/hooks";
import type { RecordDetail } from "../../../dataset/views/index.js";
import { useApp } from "../app/resource.js";
import { sourceName } from "../parts/phrases.js";
import { hasTyping, type TypedEdit } from "./typed-edit.js";

/** Unsaved typing by record, which outlasts a look at another view. `dismiss` takes down the notice of it. */
const unsaved = new Map<string, { readonly draft: TypedEdit; dismiss?: () => void }>();

addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());

export function forgetDraft(id: string): void {
  unsaved.get(id)?.dismiss?.();
  unsaved.delete(id);
}

/** The record's open editor. Whoever leaves with typing in it is told so, until they come back. */
export function useDraft(record: RecordDetail): [TypedEdit | undefined, (draft?: TypedEdit) => void] {
  const { announce } = useApp();
  const [draft, setDraft] = useState(unsaved.get(record.id)?.draft);
  useLayoutEffect(() => {
    forgetDraft(record.id);
    if (draft && hasTyping(draft)) unsaved.set(record.id, { draft });
  }, [draft]);
  useLayoutEffect(() => {
    const href = location.pathname + location.search;
    return () => {
      const left = unsaved.get(record.id);
      const link = <a href={href}>{sourceName(record)}</a>;
      if (left) left.dismiss = announce(["What you typed in ", link, " is not saved yet."], { stays: true });
    };
  }, []);
  return [draft, setDraft];
}

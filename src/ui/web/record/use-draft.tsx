import { useLayoutEffect, useState } from "preact/hooks";
import type { RecordDetail } from "../../../dataset/views/index.js";
import { useApp } from "../app/resource.js";
import { navigate } from "../app/router.js";
import { sourceName } from "../parts/phrases.js";
import { hasTyping, type TypedEdit } from "./typed-edit.js";

/** Unsaved typing by record, which outlasts a look at another view. `dismiss` takes down the notice of it. */
const unsaved = new Map<string, { readonly draft: TypedEdit; dismiss?: () => void }>();
/** The means to set the editor of the record that is on the page. */
const onPage = new Map<string, (draft?: TypedEdit) => void>();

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
  const [href] = useState(() => location.pathname + location.search);
  useLayoutEffect(() => {
    onPage.set(record.id, setDraft);
    return () => {
      onPage.delete(record.id);
      const left = unsaved.get(record.id);
      const link = <a href={href}>{sourceName(record)}</a>;
      if (left) left.dismiss = announce(["What you typed in ", link, " is not saved yet."], { stays: true });
    };
  }, []);
  const change = (next?: TypedEdit) => {
    const show = onPage.get(record.id);
    if (show) return show(next);
    // The user has left meanwhile: a save has ended, or they undo the discarding of their typing.
    forgetDraft(record.id);
    if (next === undefined) return;
    unsaved.set(record.id, { draft: next });
    navigate(href);
  };
  return [draft, change];
}

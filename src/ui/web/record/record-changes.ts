import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Ambiguity, RecordDetail } from "../../../dataset/views/index.js";
import { ApiError, asApiError, callApi } from "../app/api.js";
import { address } from "../app/router.js";

/** Nobody has read a record this soon after it took another's place. */
const GLANCE_MS = 500;

type Action = "correct" | "withdraw" | "confirm" | "exclude" | "erase";

interface Changed {
  readonly revision: string;
  /** Nothing was changed, since a text has several readings. */
  readonly ambiguity?: Ambiguity;
}

/** Changes the record on the page, and resolves once the page shows that. */
export type Send = (action: Action, body: object) => Promise<Changed>;

/** It is refused unless the record is still at `revision`. */
export async function changeRecord<Result = Changed>(
  { id, revision }: { id: string; revision: string },
  action: Action,
  body: object = {},
): Promise<Result> {
  try {
    return await callApi(address(["api", "records", id, action]), { revision, ...body });
  } catch (error) {
    const { code } = asApiError(error);
    // The store's own message names the record by its id.
    throw code === "unknown_record"
      ? new ApiError({ code, message: "The record is no longer in the store." })
      : error;
  }
}

/**
 * `isUnseen` holds for a moment after values came on the page that the user did not ask for: another's change or, if
 * `hasSlidIn`, the record that follows one they have just dealt with.
 */
export function useRecordChanges(
  record: RecordDetail,
  { reload, hasSlidIn }: { reload: () => void; hasSlidIn: boolean },
): { send: Send; isSending: boolean; isUnseen: boolean } {
  const values = useMemo(() => JSON.stringify(record.data), [record.revision]);
  const [seen, setSeen] = useState(hasSlidIn ? undefined : values);
  const [isSending, setSending] = useState(false);
  const shown = useRef<{ revision?: string; onChange?: () => void }>({}).current;
  useLayoutEffect(() => {
    shown.revision = record.revision;
    shown.onChange?.();
    if (isSending) return setSeen(values);
    const timer = setTimeout(() => setSeen(values), GLANCE_MS);
    return () => clearTimeout(timer);
  }, [record.revision]);
  const send: Send = async (action, body) => {
    setSending(true);
    try {
      const changed = await changeRecord(record, action, body);
      if (changed.revision !== shown.revision && shown.revision === record.revision)
        await new Promise<void>((resolve) => {
          shown.onChange = resolve;
          reload();
        });
      return changed;
    } finally {
      setSending(false);
    }
  };
  return { send, isSending, isUnseen: seen !== values };
}

/** Leaves out the repeats of a held key and the second click of a double click, which would act on whatever comes next. */
export function once(handler: () => void): (event: MouseEvent | KeyboardEvent) => void {
  return (event) => {
    if (!(event instanceof KeyboardEvent ? event.repeat : event.detail > 1)) handler();
  };
}

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Message } from "../parts/message.js";
import { RecordLinks } from "../record/record-links.js";
import { type ApiError, asApiError } from "./api.js";
import { useApp } from "./resource.js";
import { focusContent } from "./router.js";

/** A modal that is open for as long as it is rendered. */
export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    return () => {
      requestAnimationFrame(() => {
        if (document.activeElement !== document.body) return;
        if (opener instanceof HTMLElement && opener.isConnected) opener.focus();
        else focusContent();
      });
    };
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onClose={props.onClose}>
      <h2 id={id}>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

/** A change that the user must agree to first. `run` holds the revision that they saw when they asked for it. */
export interface DialogRequest {
  readonly title: string;
  /** While a part of it has `data-blocks`, the user cannot agree. */
  readonly explanation: ComponentChildren;
  readonly verb: string;
  readonly isDestructive?: boolean;
  readonly asksReason?: boolean;
  /** Makes the change, and announces it. */
  readonly run: (reason: string) => Promise<void>;
}

export function ProposalDialog({ proposal, onClose }: { proposal: DialogRequest; onClose: () => void }) {
  const { title, explanation, verb, isDestructive, asksReason, run } = proposal;
  const { attempt, isBusy, error } = useChange();
  const [reason, setReason] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    if (document.querySelector(".explanation [data-blocks]")) return;
    attempt(async () => {
      await run(reason);
      onClose();
    });
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <div class="explanation">{explanation}</div>
        {asksReason && (
          <label>
            Reason, for the log
            <input value={reason} onInput={(event) => setReason(event.currentTarget.value)} />
          </label>
        )}
        {error && (
          <div class="notice bad" role="alert">
            <p class="text">
              <Message text={error.message} />
            </p>
            {error.records.length > 0 && (
              <p>
                For example: <RecordLinks records={error.records} />
              </p>
            )}
          </div>
        )}
        <div class="buttons">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class={isDestructive ? "danger" : "primary"} aria-busy={isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** Runs one change to the store at a time, keeps its refusal, and then brings the page up to date. */
export function useChange() {
  const { refresh } = useApp();
  const [state, setState] = useState<{ isBusy?: boolean; error?: ApiError }>({});
  const isRunning = useRef(false);
  const attempt = (change: () => Promise<unknown>): void => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    void change()
      .then(
        () => setState({}),
        (error: unknown) => setState({ error: asApiError(error) }),
      )
      .finally(() => {
        isRunning.current = false;
        refresh();
      });
  };
  return { ...state, attempt };
}

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Message } from "../parts/message.js";
import { IssueList } from "../parts/record-cards.js";
import { spellInvisible } from "../parts/show-invisible.js";
import type { ApiError } from "./api.js";

/** Stands in the place of a view that has nothing to show, and says what to do. */
export function Blank({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="blank">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in the place of a resource that has not come: a spinner, or the error with a way on. */
export function Awaited({ of, what }: { of: { error?: ApiError; reload: () => void }; what: string }) {
  if (of.error === undefined)
    return (
      <div class="blank late" role="status">
        <i class="spinner" /> <p>Loading {what}…</p>
      </div>
    );
  return (
    <Blank title={`Cannot show ${what}`}>
      <p class="text" role="alert">
        <Message text={of.error.message} />
      </p>
      <div class="buttons">
        <button onClick={of.reload}>Try again</button>
        <a class="button" href="/">
          Go to the overview
        </a>
      </div>
    </Blank>
  );
}

/** Why a change was not made. */
export function Refusal({ error }: { error: ApiError }) {
  return (
    <div class="notice bad" role="alert">
      {error.issues.length > 0 ? (
        <IssueList issues={error.issues} />
      ) : (
        <p class="text">
          <Message text={error.message} />
        </p>
      )}
    </div>
  );
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = spellInvisible(`${title} · gedanken`)), [title]);
}

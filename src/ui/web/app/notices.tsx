import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../base/index.js";
import { focusContent } from "./router.js";
import { KeyHint, useShortcuts } from "./shortcuts.js";

const SHOWN_MS = 4000;
const UNDOABLE_MS = 15_000;

interface NoticeOptions {
  /** Takes back what the notice tells of. */
  readonly undo?: () => Promise<void> | void;
  /** It leaves the user something to do, so it stays until they dismiss it. */
  readonly stays?: boolean;
}

interface Notice extends NoticeOptions {
  readonly key: number;
  readonly message: ComponentChildren;
}

/** Tells the user, and screen readers, what has just happened. Gives the means to take the notice down. */
export type Announce = (message: ComponentChildren, options?: NoticeOptions) => () => void;

/** The notices at the foot of the page: the latest, and those that stay. */
export function useNotices(): { announce: Announce; notices: ComponentChildren } {
  const [shown, setShown] = useState<readonly Notice[]>([]);
  const count = useRef(0);
  const dismiss = (key: number) => setShown((all) => all.filter((each) => each.key !== key));
  const announce = useCallback<Announce>((message, options) => {
    const key = ++count.current;
    setShown((all) => [...all.filter(({ stays }) => stays), { key, message, ...options }]);
    return () => dismiss(key);
  }, []);
  const notices = (
    <div class="toast" role="status">
      {shown.map((notice) => (
        <Toast key={notice.key} notice={notice} announce={announce} onClose={() => dismiss(notice.key)} />
      ))}
    </div>
  );
  return { announce, notices };
}

function Toast({ notice, announce, onClose }: { notice: Notice; announce: Announce; onClose: () => void }) {
  const { message, undo, stays } = notice;
  useEffect(() => {
    const timer = stays ? undefined : setTimeout(onClose, undo ? UNDOABLE_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, []);
  const close = () => {
    if (document.activeElement?.closest(".toast")) focusContent();
    onClose();
  };
  const takeBack = () => {
    close();
    Promise.resolve(undo?.()).catch((error: unknown) => announce(`Not undone. ${messageOf(error)}`));
  };
  useShortcuts({ z: undo && takeBack });
  return (
    <div>
      <p>{message}</p>
      {undo && (
        <button class="small" aria-keyshortcuts="z" onClick={takeBack}>
          Undo <KeyHint>z</KeyHint>
        </button>
      )}
      {stays && (
        <button class="small" onClick={close}>
          Dismiss
        </button>
      )}
    </div>
  );
}

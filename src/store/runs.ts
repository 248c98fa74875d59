import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { StoreCore } from "./core.js";

const HEARTBEAT_MS = 1000;
/** A run that has been silent for this long was killed. */
const SILENCE_MS = 10_000;

/** How far an extraction or a worker has come, in documents. */
export interface RunProgress {
  readonly done: number;
  /** Of `done`. */
  readonly failed: number;
  readonly total?: number | undefined;
}

/** Runs `work`, and meanwhile tells `readRuns`, in any process, how far it is. A failure to tell never stops the work. */
export async function whileRunning<T>(
  { backend }: StoreCore,
  progress: () => RunProgress,
  work: () => Promise<T>,
): Promise<T> {
  const [id, ended] = [randomUUID(), new AbortController()];
  const note = (text?: string) => backend.noteRun(id, text, SILENCE_MS).catch(() => {});
  const beat = async (): Promise<void> => {
    let beats = 0;
    for (; await sleep(HEARTBEAT_MS, true, { signal: ended.signal, ref: false }).catch(() => false); beats++)
      await note(JSON.stringify(progress()));
    if (beats > 0) await note();
  };
  const beating = beat();
  try {
    return await work();
  } finally {
    ended.abort();
    await beating;
  }
}

/** The runs that are going now. None if they cannot be read, as without the right to their table. */
export function readRuns({ backend }: StoreCore): Promise<RunProgress[]> {
  return backend
    .readRuns(SILENCE_MS)
    .then((notes) => notes.map((text) => JSON.parse(text) as RunProgress))
    .catch(() => []);
}

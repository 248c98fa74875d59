import { conductRun, type Task } from "./conduct-run.js";
import type { AgentSetup } from "./run.js";
import type { RunEvent } from "./run-event.js";

/** The run starts at the first read, and takes no new step before the reader has seen the last. One who leaves aborts it. */
export async function* streamRun(agent: AgentSetup, task: Task): AsyncGenerator<RunEvent, void> {
  const left = new AbortController();
  const queue: RunEvent[] = [];
  const held: (() => void)[] = [];
  let wake = () => {};
  let ended = false;
  const result = conductRun(agent, task, {
    signal: left.signal,
    onEvent(event) {
      // The result is given below, where an abort that came after the session was saved cannot hide it.
      if (event.kind !== "result") queue.push(event);
      wake();
    },
    caughtUp: () =>
      new Promise((resolve) => {
        held.push(resolve);
        wake();
      }),
  });
  const settled = Promise.allSettled([result]).then(() => {
    ended = true;
    wake();
  });
  try {
    for (;;) {
      while (queue.length > 0) yield* queue.splice(0);
      if (ended) break;
      for (const release of held.splice(0)) release();
      await new Promise<void>((resolve) => (wake = resolve));
    }
    yield { kind: "result", result: await result };
  } finally {
    if (!ended) left.abort();
    // The session is free again by the time that the reader's loop is left.
    await settled;
  }
}

import { conductRun, type Task } from "./conduct-run.js";
import type { AgentSetup } from "./run.js";
import type { RunEvent } from "./run-event.js";

/** The run starts at the first read, and does not wait for a slow reader. One that leaves aborts it. */
export async function* streamRun(agent: AgentSetup, task: Task): AsyncGenerator<RunEvent, void> {
  const left = new AbortController();
  let queue: RunEvent[] = [];
  let wake = () => {};
  let ended = false;
  const onEvent = (event: RunEvent) => {
    // The result is given below, where an abort that came after the session was saved cannot hide it.
    if (event.kind !== "result") queue.push(event);
    wake();
  };
  const result = conductRun(agent, task, { onEvent, signal: left.signal });
  const end = () => {
    ended = true;
    wake();
  };
  const settled = result.then(end, end);
  try {
    while (!ended || queue.length > 0) {
      if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      const events = queue;
      queue = [];
      yield* events;
    }
    yield { kind: "result", result: await result };
  } finally {
    if (!ended) left.abort();
    // The session is free again by the time that the reader's loop is left.
    await settled;
  }
}

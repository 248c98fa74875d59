import { scriptedModel } from "gedanken/testing";
import { expect, test, vi } from "vitest";
import { echo, ORDER, orders, project } from "./support.js";

test.each([1, 7, 16])(
  "at concurrency %i, no more requests are under way, and Ctrl-C begins no other",
  async (concurrency) => {
    const { run, activate } = project(
      Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.json`, orders([`o${n}`])])),
    );
    await activate("order", ORDER);
    const waiting = [];
    const model = scriptedModel(
      (request) => new Promise((answer) => waiting.push(() => answer(echo(request)))),
    );
    const stop = new AbortController();

    const result = run({ model, concurrency, signal: stop.signal });
    await vi.waitFor(() => expect(waiting.length).toBeGreaterThanOrEqual(concurrency), { timeout: 60_000 });
    stop.abort();
    for (const answer of waiting) answer();

    expect(await result).toMatchObject({
      recorded: concurrency,
      stopped: "aborted",
      usage: { requests: concurrency },
    });
    expect(model.requests).toHaveLength(concurrency);
  },
);

import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { extract } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { enqueueDocuments } from "../../../src/extract/queue/enqueue.js";
import { runWorker } from "../../../src/extract/queue/run-worker.js";
import { useCluster } from "../../support/postgres.js";
import { answerCall, dataOf, publish, reply, storeAt } from "../../support/store.js";
import { temporaryFolder } from "../../support/temporary-folder.js";
import { documentIn } from "../support.js";
import { exportOf, mapCall, ORDER } from "../tables/support.js";
import { describeQueue } from "./queue-support.js";

describeQueue("a table in the queue", () => {
  const cluster = useCluster();

  async function setUp() {
    const url = await cluster.createDatabase();
    const file = join(temporaryFolder(), "orders.csv");
    const model = scriptedModel(({ tools, prompt }) =>
      reply(
        tools.some(({ name }) => name === "map_rows")
          ? mapCall()
          : answerCall("order", { id: documentIn(prompt)["Order No"], total: 0 }),
      ),
    );
    await publish(storeAt(url), "order", ORDER);
    return {
      model,
      url,
      file,
      enqueue: (text, options = {}) => (writeFileSync(file, text), enqueueDocuments(url, [file], options)),
      drain: (options?) => runWorker(url, { untilEmpty: true, model, ...options }),
      data: () => dataOf(storeAt(url), "order"),
    };
  }

  test("is not queued while its new rows dispute how its recorded ones were read", async () => {
    const { enqueue, drain } = await setUp();
    const totals = (count) =>
      exportOf(count, (number) => ({ Total: ["1.250", "7", "1.250,50"][number - 1] }));
    await enqueue(totals(2));
    await drain();

    expect(await enqueue(totals(3))).toMatchObject({
      queued: 0,
      failed: [{ reason: expect.stringContaining("--redo") }],
    });
  });

  test.each([
    ["a run that does the work itself", (url, file) => extract(file, { store: url })],
    [
      "a rename",
      (url, file) => (renameSync(file, `${file}.csv`), enqueueDocuments(url, [dirname(file)], {})),
    ],
  ])("is not stored over its file's newer content after %s", async (_, overtake) => {
    const { enqueue, drain, data, url, file } = await setUp();
    const withTotal = (Total, count) => exportOf(count, (number) => (number === 3 ? { Total } : {}));
    await enqueue(withTotal("1", 3));
    await drain();
    await enqueue(withTotal("2", 4));
    writeFileSync(file, withTotal("3", 3));

    await overtake(url, file);
    await drain();

    expect((await data()).map(({ id, total }) => [id, total])).toEqual([
      ["A1", 1.5],
      ["A2", 2.5],
      ["A3", 3],
    ]);
  });

  test("waits to be redone through a run that finds it unchanged", async () => {
    const { enqueue, drain } = await setUp();
    await enqueue(exportOf(3));
    await drain();
    await enqueue(exportOf(3), { redo: true });

    await enqueue(exportOf(3));

    expect(await drain()).toMatchObject({ recorded: 3 });
  });

  test("is mapped once, however many workers share its jobs", async () => {
    const { enqueue, drain, model, data } = await setUp();
    expect(await enqueue(exportOf(25_000))).toMatchObject({ queued: 25_000 });

    const results = await Promise.all([drain(), drain()]);

    expect(results[0].recorded + results[1].recorded).toBe(25_000);
    expect(model.requests).toHaveLength(1);
    expect(new Set((await data()).map(({ id }) => id)).size).toBe(25_000);
    expect(await enqueue(exportOf(25_000))).toMatchObject({ queued: 0, skipped: 25_000 });
  });

  test("leaves a row that its mapping fails to a job of its own", async () => {
    const { enqueue, drain, data } = await setUp();
    await enqueue(exportOf(50, (n) => (n === 7 ? { Total: "free" } : {})));

    expect(await drain()).toMatchObject({ recorded: 50, failed: [], usage: { requests: 3 } });
    expect((await data()).at(-1)).toEqual({ id: "A7", total: 0 });
  });

  test("gives way to the file's later content, and to its return to what is recorded", async () => {
    const { enqueue, drain, data } = await setUp();
    const withTotal = (Total) => exportOf(5, () => ({ Total }));
    const totals = async () => [...new Set((await data()).map(({ total }) => total))];
    await enqueue(withTotal("1"));
    await enqueue(withTotal("2"));
    expect(await drain()).toMatchObject({ recorded: 5 });
    expect(await totals()).toEqual([2]);

    await enqueue(withTotal("3"));
    await enqueue(withTotal("2"));
    expect(await drain()).toMatchObject({ recorded: 0 });
    expect(await totals()).toEqual([2]);
  });

  test("is read by the offline model even where each row is a job", async () => {
    const { enqueue, drain, data } = await setUp();
    await enqueue("id,total\nA1,1.5\nA2,2\n", { rowByRow: true });

    expect(await drain({ model: "offline" })).toMatchObject({ recorded: 2, failed: [] });
    expect(await data()).toContainEqual({ id: "A1", total: 1.5 });
  });
});

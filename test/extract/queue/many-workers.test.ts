import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, gedanken } from "../../support/cli.js";
import { PASSWORD, sql, useCluster } from "../../support/postgres.js";
import { describeQueue, setUp } from "./queue-support.js";

function startWorker(url, ...options) {
  const child = spawn(process.execPath, [CLI, "worker", "--store", url, ...options]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  return { child, ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

describeQueue("workers in processes of their own", () => {
  const cluster = useCluster();

  const countRecords = async (url) =>
    (await sql(url, "select count(*)::int from gedanken.journal where 'type:note' = any(keys)"))[0].count;
  const recordsReach = (url, count) =>
    vi.waitFor(async () => expect(await countRecords(url)).toBeGreaterThanOrEqual(count), {
      timeout: 100_000,
      interval: 100,
    });

  test(
    "3 workers record 2,000 documents once each, though one is killed and the database crashes",
    { timeout: 300_000 },
    async () => {
      const { url, store, file, records, jobs } = await setUp(cluster, 2000);
      expect(await gedanken(["extract", file, "--queue", "--row-by-row", "--store", url])).toMatchObject({
        status: 0,
      });
      const [victim, ...survivors] = [1, 2, 3].map(() => startWorker(url, "--until-empty"));

      await recordsReach(url, 400);
      victim.child.kill("SIGKILL");
      await recordsReach(url, 800);
      await cluster.stop();
      await cluster.start();
      expect(await countRecords(url)).toBeLessThan(1900);

      for (const { status, stderr } of await Promise.all(survivors.map(({ ended }) => ended))) {
        expect(status, stderr).toBe(0);
        expect(stderr).toContain("The database is back.");
        expect(stderr).not.toContain(PASSWORD);
      }
      expect((await victim.ended).stderr).toContain("recorded so far");
      expect((await records()).map(({ number }) => number)).toEqual([...Array(2000).keys()]);
      // The table too, where a second record of a document would lie hidden as superseded.
      expect(await countRecords(url)).toBe(2000);
      expect(await jobs()).toEqual([]);
      expect((await store.list()).filter(({ status }) => status === "active")).toHaveLength(1);
    },
  );

  test("a worker waits for documents, and ends cleanly on Ctrl-C", async () => {
    const { url, file } = await setUp(cluster, 3);
    const { child, ended } = startWorker(url, "--json");
    await gedanken(["extract", file, "--queue", "--row-by-row", "--store", url]);
    await recordsReach(url, 3);

    child.kill("SIGINT");

    const { status, stdout } = await ended;
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ recorded: 3, failed: [], stopped: "aborted" });
  });
});

import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { acquireLock, tryAcquireLock } from "../../../src/store/backends/files/lock.js";
import { describeSelf } from "../../../src/store/backends/files/lock-owner.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

function lockHeldBy(owner) {
  const file = join(temporaryFolder(), ".lock");
  writeFileSync(file, owner && JSON.stringify({ ...describeSelf(), token: "abc", ...owner }));
  return file;
}

const deadPid = () => spawnSync(process.execPath, ["-e", ""]).pid;

test("of many who find the owner dead, one holds the lock at a time", async () => {
  const file = lockHeldBy({ pid: deadPid() });
  let holders = 0;
  let most = 0;

  await Promise.all(
    Array.from({ length: 12 }, async () => {
      const release = await acquireLock(file);
      most = Math.max(most, ++holders);
      await sleep(2);
      holders--;
      release();
    }),
  );

  expect(most).toBe(1);
  expect(readdirSync(dirname(file))).toEqual([]);
});

test("an empty lock, as a power cut leaves it, passes on", async () => {
  await expect(acquireLock(lockHeldBy(""))).resolves.toBeTypeOf("function");
});

test("an empty lock that a live process is about to write does not", async () => {
  const file = lockHeldBy("");
  const claim = `${file}.${randomUUID()}.tmp`;
  const claimAs = (pid) => writeFileSync(claim, JSON.stringify({ ...describeSelf(), pid, token: "abc" }));

  claimAs(process.pid);
  expect(await tryAcquireLock(file)).toBeUndefined();
  claimAs(deadPid());
  expect(await tryAcquireLock(file)).toBeTypeOf("function");
});

test.runIf(process.platform === "linux")("a later process with the owner's id is not the owner", async () => {
  await expect(acquireLock(lockHeldBy({ started: "1" }))).resolves.toBeTypeOf("function");
});

test("a live owner's lock never passes on a timer", async () => {
  const waiting = acquireLock(lockHeldBy({}), { patienceMs: 1, signal: AbortSignal.timeout(200) });

  await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a lock from another host ends in an error that names the file", async () => {
  const file = lockHeldBy({ host: "elsewhere", pid: deadPid() });

  await expect(acquireLock(file, { patienceMs: 20 })).rejects.toMatchObject({
    code: "store_locked",
    message: expect.stringContaining(file),
  });
});

test("an owner that asks again at once gives way to one who was waiting", async () => {
  const file = join(temporaryFolder(), ".lock");
  const order = [];
  const hold = (who) =>
    acquireLock(file).then((release) => {
      order.push(who);
      release();
    });
  const release = await acquireLock(file);
  const waiting = hold("waiter");

  release();
  await Promise.all([hold("owner"), waiting]);

  expect(order).toEqual(["waiter", "owner"]);
});

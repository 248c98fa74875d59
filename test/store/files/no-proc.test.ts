import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { acquireLock, tryAcquireLock } from "../../../src/store/backends/files/lock.js";
import { describeSelf } from "../../../src/store/backends/files/lock-owner.js";
import { temporaryFolder } from "../../support/temporary-folder.js";

vi.mock("node:child_process", { spy: true });
// As on macOS and Windows.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const readFileSync = (file, ...rest) =>
    fs.readFileSync(String(file).startsWith("/proc/") ? "" : file, ...rest);
  return { ...fs, readFileSync };
});

const HOUR_MS = 3_600_000;

/** A lock that names a running process, by an owner that began `agoMs` before that process did. */
function lockOf(agoMs, lockedAt = 0) {
  const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]);
  onTestFinished(() => void child.kill());
  const file = join(temporaryFolder(), ".lock");
  const owner = { ...describeSelf(), pid: child.pid, token: "abc", began: Date.now() - agoMs, lockedAt };
  writeFileSync(file, JSON.stringify(owner));
  return file;
}

test("a later process with the owner's id is not the owner, in any time zone", async () => {
  vi.stubEnv("TZ", "Pacific/Honolulu");
  onTestFinished(() => void vi.unstubAllEnvs());

  await expect(acquireLock(lockOf(HOUR_MS))).resolves.toBeTypeOf("function");
  expect(await tryAcquireLock(lockOf(0))).toBeUndefined();
});

test("on Windows, PowerShell says when the process started", async () => {
  const [reused, held] = [lockOf(HOUR_MS), lockOf(0)];
  const now = `${new Date().toISOString().slice(0, 19)}\r\n`;
  vi.mocked(execFileSync).mockReturnValueOnce(now).mockReturnValueOnce(now);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());

  expect([await tryAcquireLock(reused), await tryAcquireLock(held)]).toEqual([
    expect.any(Function),
    undefined,
  ]);
  expect(vi.mocked(execFileSync).mock.lastCall[0]).toBe("powershell.exe");
});

test("no program is run for a lock that was just taken", async () => {
  vi.mocked(execFileSync).mockClear();

  expect(await tryAcquireLock(lockOf(0, Date.now() + 900))).toBeUndefined();
  expect(execFileSync).not.toHaveBeenCalled();
});

test("where the system does not say, the wait goes on after one warning that names the file", async () => {
  const file = lockOf(HOUR_MS);
  vi.mocked(execFileSync).mockImplementationOnce(() => {
    throw new Error("No such program.");
  });
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());

  const waiting = acquireLock(file, { patienceMs: 0, signal: AbortSignal.timeout(300) });

  await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
  expect(warn.mock.calls).toEqual([[expect.stringContaining(file), { code: "store_locked" }]]);
});

import { randomUUID } from "node:crypto";
import { existsSync, linkSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, GedankenError } from "../../../base/index.js";
import { describeSelf, readOwner, stateOf } from "./lock-owner.js";

const PATIENCE_MS = 10_000;
const MAX_POLL_MS = 8;

interface LockOptions {
  readonly signal?: AbortSignal;
  /** How long to wait in silence for an owner whose death cannot be seen from here. */
  readonly patienceMs?: number;
}

/**
 * Waits for the lock `file`, and gives the function that releases it.
 * A dead owner's lock passes on at once; a live owner's never does, however long it is held.
 */
export async function acquireLock(file: string, options: LockOptions = {}): Promise<() => void> {
  // A busy owner would take the lock back before any waiter looked again. So waiters leave word, and it gives way.
  const word = `${file}.wanted`;
  if (existsSync(word)) {
    rmSync(word, { force: true });
    await sleep(1 + MAX_POLL_MS);
  }
  let leftWord = false;
  try {
    await takeLock(file, options, () => {
      writeFileSync(word, "");
      leftWord = true;
    });
  } finally {
    if (leftWord) rmSync(word, { force: true });
  }
  return () => rmSync(file, { force: true });
}

/** Takes the lock `file` unless a live process holds it. The holder of one from another host cannot be seen to live. */
export async function tryAcquireLock(file: string): Promise<(() => void) | undefined> {
  while (!linkLock(file)) {
    const owner = readOwner(file);
    if (owner === undefined) continue;
    if (["alive", "unproven"].includes(stateOf(owner))) return undefined;
    // Callers only save work by these locks, so one that may be stale is taken over and blocks nobody.
    await breakLock(file, owner.token, {});
  }
  return () => rmSync(file, { force: true });
}

async function takeLock(file: string, options: LockOptions, onWait: () => void): Promise<void> {
  let unseen: { token: string; since: number } | undefined;
  for (let attempt = 1; ; attempt++) {
    options.signal?.throwIfAborted();
    const owner = readOwner(file);
    if (owner === undefined) {
      if (linkLock(file)) return;
      continue;
    }
    const state = stateOf(owner);
    if (state === "dead") {
      await breakLock(file, owner.token, options);
      continue;
    }
    if (state !== "alive") {
      if (unseen?.token !== owner.token) unseen = { token: owner.token, since: Date.now() };
      if (Date.now() - unseen.since >= (options.patienceMs ?? PATIENCE_MS)) {
        const message = `Process ${owner.pid} on ${owner.host} holds the lock. If it is no longer running gedanken, remove ${file}.`;
        if (state === "foreign") throw new GedankenError("store_locked", message);
        // The owner is most likely alive, so the wait goes on after one warning.
        process.emitWarning(message, { code: "store_locked" });
        unseen.since = Infinity;
      }
    }
    onWait();
    await sleep(1 + Math.random() * Math.min(attempt, MAX_POLL_MS));
  }
}

/** Linking a finished file means that nobody sees a lock without its owner. Where that fails, the claim names the owner. */
function linkLock(file: string): boolean {
  const token = randomUUID();
  const claim = `${file}.${token}.tmp`;
  try {
    const owner = JSON.stringify({ ...describeSelf(), token, lockedAt: Date.now() });
    writeFileSync(claim, owner);
    try {
      linkSync(claim, file);
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      // File systems without hard links refuse with many codes. Any other cause fails this too.
      writeFileSync(file, owner, { flag: "wx" });
    }
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(claim, { force: true });
  }
}

/**
 * Two processes can find the same owner dead, and the slower would remove the lock that the faster has since taken.
 * So removal has a lock of its own, named for the dead owner, under which the owner is checked again.
 */
async function breakLock(file: string, token: string, options: LockOptions): Promise<void> {
  const release = await acquireLock(`${file}.${token.slice(0, 8)}`, options);
  try {
    if (readOwner(file)?.token === token) rmSync(file, { force: true });
  } finally {
    release();
  }
}

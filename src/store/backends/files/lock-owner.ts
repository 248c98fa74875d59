import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { codeOf, isObject } from "../../../base/index.js";
import { targetOfStaged } from "./durable.js";
import { ifPresent, listIfPresent, readIfPresent } from "./read-file.js";

/** Asking for a process's start runs a program, so it is not done for a lock that is younger than this. */
const YOUNG_LOCK_MS = 1000;
/** How long that answer is used. A stale one can only make a dead owner look alive. */
const START_KEPT_MS = 30_000;
/** `ps` gives whole seconds. */
const START_SLACK_MS = 2000;

interface Process {
  readonly host: string;
  readonly pid: number;
  /** On Linux: containers can share a host name and yet not see each other's processes. */
  readonly namespace?: unknown;
  /** On Linux: tells the owner from a later process with the same id. */
  readonly started?: unknown;
  /** Does so elsewhere: when the owner began to run, in milliseconds since 1970. */
  readonly began?: unknown;
}

interface Owner extends Process {
  readonly token: string;
  readonly lockedAt?: unknown;
}

/** Stands for a lock without content, as a power cut leaves it. */
const NOBODY: Owner = { host: "", pid: 0, token: "nobody" };

let self: Process | undefined;
const starts = new Map<number, { start: number; askedAt: number }>();

export function describeSelf(): Process {
  return (self ??= {
    host: hostname(),
    pid: process.pid,
    namespace: attempt(() => readlinkSync("/proc/self/ns/pid")),
    started: statusOf(process.pid)?.started,
    began: Math.ceil(performance.timeOrigin),
  });
}

export function readOwner(file: string): Owner | undefined {
  const descriptor = ifPresent(file, () => openSync(file, "r"));
  if (descriptor === undefined) return undefined;
  try {
    const text = readFileSync(descriptor, "utf8");
    const owner = parseOwner(text);
    if (owner !== NOBODY) return owner;
    // Without hard links, a lock is empty until its owner has written it. The owner's claim exists all that time, so if
    // there is no live claim and this same file has still not been written, it never will be.
    return liveClaimOn(file) ?? parseOwner(text + readFileSync(descriptor, "utf8"));
  } finally {
    closeSync(descriptor);
  }
}

function liveClaimOn(file: string): Owner | undefined {
  return listIfPresent(dirname(file))
    .filter((name) => targetOfStaged(name) === basename(file))
    .map((name) => parseOwner(readIfPresent(join(dirname(file), name)) ?? ""))
    .find((owner) => stateOf(owner) !== "dead");
}

function parseOwner(text: string): Owner {
  const owner = attempt((): unknown => JSON.parse(text));
  if (!isObject(owner)) return NOBODY;
  const { host, pid, token, namespace, started, began, lockedAt } = owner;
  if (typeof host !== "string" || typeof pid !== "number" || typeof token !== "string") return NOBODY;
  return { host, pid, token: token.replaceAll(/\W/g, ""), namespace, started, began, lockedAt };
}

/** `unproven`: a process has the owner's id, and the system does not say whether it is the owner. */
export function stateOf(owner: Owner): "alive" | "unproven" | "dead" | "foreign" {
  if (owner === NOBODY) return "dead";
  const { host, namespace } = describeSelf();
  if (owner.host !== host || owner.namespace !== namespace) return "foreign";
  try {
    process.kill(owner.pid, 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return "dead";
  }
  // A killed process still takes signals until its parent has collected it.
  const status = statusOf(owner.pid);
  if (status !== undefined) return status.zombie || status.started !== owner.started ? "dead" : "alive";
  const isOurs = owner.pid === process.pid && owner.began === describeSelf().began;
  if (isOurs || Math.abs(Date.now() - Number(owner.lockedAt)) < YOUNG_LOCK_MS) return "alive";
  const laterMs = startOf(owner.pid) - Number(owner.began);
  return Number.isNaN(laterMs) ? "unproven" : laterMs > START_SLACK_MS ? "dead" : "alive";
}

/** When a process started, on a system without `/proc`. NaN if the system does not say. */
function startOf(pid: number): number {
  const known = starts.get(pid);
  if (known !== undefined && Date.now() - known.askedAt < START_KEPT_MS) return known.start;
  // Get-Process would need an administrator's rights for another user's process.
  const script = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToUniversalTime().ToString('s')`;
  const said = attempt(() =>
    process.platform === "win32"
      ? `${run("powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script)}Z`
      : `${run("ps", "-o", "lstart=", "-p", String(pid))} UTC`,
  );
  const start = Date.parse(said ?? "");
  starts.set(pid, { start, askedAt: Date.now() });
  return start;
}

function run(program: string, ...args: string[]): string {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  return execFileSync(program, args, {
    env,
    encoding: "utf8",
    stdio: "pipe",
    timeout: 10_000,
    windowsHide: true,
  }).trim();
}

function statusOf(pid: number): { zombie: boolean; started: string | undefined } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (stat === undefined) return undefined;
  // After the command's name, which may hold spaces, come the state and, 19 fields on, the start time.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { zombie: fields[0] === "Z", started: fields[19] };
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

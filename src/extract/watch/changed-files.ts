import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync, lstatSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { GedankenError, messageOf } from "../../base/index.js";
import { isHidden } from "../../documents/index.js";

/** What browsers and editors call a file until it is complete. */
const UNFINISHED = /\.(?:part|partial|crdownload|download|tmp)$|~$/i;
const GONE = "gone";

export interface Changes {
  /** Those that are new or have other bytes, and have stayed so. */
  readonly files: readonly string[];
  /** A file has gone, or may have before the watch began. It may have been renamed. */
  readonly hasRemoval: boolean;
  /** Some other file is still being written. */
  readonly hasUnfinished: boolean;
}

/** How a file was when it was last looked at, and since when. */
interface Sighting {
  readonly state?: string;
  readonly since: number;
}

interface WatchSettings {
  readonly storeFolder: string | undefined;
  readonly stillMs: number;
  readonly signal?: AbortSignal | undefined;
}

/** The files under `roots`, which are real paths, and then each batch of changes. It also notes them while the caller works. */
export async function* changedFiles(
  roots: readonly string[],
  { storeFolder, stillMs, signal }: WatchSettings,
): AsyncGenerator<Changes> {
  const { watch } = await import("chokidar");
  const watcher = watch([...roots], {
    // A link that extraction would follow leads to a file that is watched itself.
    followSymlinks: false,
    ignorePermissionErrors: true,
    ignored: (path) =>
      (!roots.includes(path) && isHidden(basename(path))) ||
      (storeFolder !== undefined && existsSync(storeFolder) && path === realpathSync.native(storeFolder)),
  });
  // Not chokidar's `awaitWriteFinish`, which passes the files that are there at the start, and does not say what it holds back.
  const pending = new Map<string, Sighting>();
  const digests = new Map<string, string>();
  const pause = (): Promise<void> => setTimeout(stillMs / 10, undefined, { signal }).catch(() => {});
  let failure: unknown;
  watcher.on("all", (event, path) => event.endsWith("Dir") || pending.set(path, { since: 0 }));
  watcher.on("error", (error) => (failure ??= error));
  try {
    await once(watcher, "ready").catch(() => {});
    for (let isFirst = true; !signal?.aborted; await pause()) {
      if (failure !== undefined)
        throw new GedankenError("unreadable_input", `The inputs cannot be watched: ${messageOf(failure)}`);
      const ages = agesOf(pending);
      // A little longer than a file must wait, so that the two halves of a rename come in one batch.
      const isDue = [...ages.values()].some((age) => age >= 1.25 * stillMs) || (isFirst && ages.size === 0);
      if (!isDue) continue;
      // A file that is renamed must be missed no later than it is found.
      const hasRemoval =
        isFirst || [...pending].some(([path, { state }]) => state === GONE && digests.has(path));
      const still = [...ages].flatMap(([path, age]) => (age >= stillMs ? path : []));
      for (const path of still) pending.delete(path);
      const files: string[] = [];
      for (const path of still.sort()) {
        const digest = stateOf(path) === GONE ? undefined : await digestOf(path);
        if (digest === undefined) digests.delete(path);
        else if (digest !== digests.get(path)) {
          digests.set(path, digest);
          files.push(path);
        }
      }
      if (hasRemoval || files.length > 0) yield { files, hasRemoval, hasUnfinished: pending.size > 0 };
      isFirst = false;
    }
  } finally {
    await watcher.close();
  }
}

/** Looks at each file again, and gives how many milliseconds it has been as it is. One with an unfinished name has no age. */
function agesOf(pending: Map<string, Sighting>): Map<string, number> {
  const [ages, now] = [new Map<string, number>(), performance.now()];
  for (const [path, seen] of pending) {
    const state = stateOf(path);
    if (state !== seen.state) pending.set(path, { state, since: now });
    if (state === GONE || !UNFINISHED.test(path)) ages.set(path, state === seen.state ? now - seen.since : 0);
  }
  return ages;
}

/** Changes with each write. Anything but a regular file counts as gone. */
function stateOf(path: string): string {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? `${stats.size} ${stats.ctimeMs}` : GONE;
  } catch {
    return GONE;
  }
}

/** A file that cannot be read is extraction's to report. */
async function digestOf(path: string): Promise<string> {
  const hash = createHash("sha256").setEncoding("base64");
  return pipeline(createReadStream(path), hash).then(() => hash.read() as string, messageOf);
}

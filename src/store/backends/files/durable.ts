import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { type FileHandle, link, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../../base/index.js";

/** The permissions of a new file that holds records, documents or conversations. */
export const OWNER_ONLY = 0o600;

const RENAME_PATIENCE_MS = 10_000;

/** After a crash at any moment, `file` holds either the old text or the new. */
export async function replaceFile(file: string, text: string, mode?: number): Promise<void> {
  await withStagedFile(file, text, (staged) => renameFile(staged, file), mode);
  await syncFolder(dirname(file));
}

/** Like `replaceFile`, but fails rather than overwrite. Call it under the store's lock. */
export async function createFile(file: string, text: string): Promise<void> {
  await withStagedFile(file, text, (staged) =>
    link(staged, file).catch((error: unknown) => {
      // For a file system without hard links. No other writer can come between the look and the rename.
      if (existsSync(file)) throw error;
      return renameFile(staged, file);
    }),
  );
  await syncFolder(dirname(file));
}

/** Puts `text` durably beside `file`, for `publish` to move into place, and leaves nothing else behind. */
export async function withStagedFile(
  file: string,
  text: string,
  publish: (staged: string) => Promise<void>,
  mode?: number,
): Promise<void> {
  const staged = `${file}.${randomUUID()}.tmp`;
  try {
    const handle = await openSuccessor(staged, file, mode);
    try {
      await handle.writeFile(text);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await publish(staged);
  } finally {
    await rm(staged, { force: true });
  }
}

/** Opens a new file that is to replace `file`, with the permissions and owner of that one, or else with `mode`. */
export async function openSuccessor(staged: string, file: string, mode?: number): Promise<FileHandle> {
  const old = statSync(file, { throwIfNoEntry: false });
  const handle = await open(staged, "w", old?.mode ?? mode);
  // Not every user may give a file away, and not every file system has permissions.
  if (old) await handle.chown(old.uid, old.gid).catch(() => {});
  if (old) await handle.chmod(old.mode).catch(() => {});
  return handle;
}

/** On Windows a rename fails while a virus scanner or an indexer has either file open, so it is retried with backoff. */
export async function renameFile(from: string, to: string): Promise<void> {
  const deadline = Date.now() + RENAME_PATIENCE_MS;
  for (let waitMs = 5; ; waitMs = Math.min(2 * waitMs, 200)) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isBusy =
        process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
      if (!isBusy || Date.now() > deadline) throw error;
    }
    await sleep(waitMs);
  }
}

/** The file that a staged one was meant to become. */
export function targetOfStaged(file: string): string | undefined {
  return /^(.+)\.[0-9a-f-]{36}\.tmp$/.exec(file)?.[1];
}

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder; its file system journals a rename by itself.
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  try {
    await handle.sync();
  } catch (error) {
    // Network shares and the shared folders of virtual machines cannot sync a folder.
    if (!["EINVAL", "ENOTSUP"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    await handle.close();
  }
}

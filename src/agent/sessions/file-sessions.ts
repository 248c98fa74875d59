import { createHash } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  acquireLock,
  diskError,
  OWNER_ONLY,
  readIfPresent,
  replaceFile,
  syncFolder,
} from "../../store/backends/index.js";
import type { SessionBackend } from "./session-backend.js";

/** A file for each session, and a lock beside it while a run holds it. */
export function fileSessions(location: string): SessionBackend {
  const folder = resolve(location);
  const fileOf = (id: string) => join(folder, fileName(id));
  const onDisk = <T>(work: Promise<T>) =>
    work.catch((error: unknown) => Promise.reject(diskError(error, folder)));
  return {
    read: async (id) => readIfPresent(fileOf(id)),
    async hold(id, signal, work) {
      const file = fileOf(id);
      // Conversations are private, to the machine's other users and to git.
      if (await onDisk(mkdir(folder, { recursive: true, mode: 0o700 })))
        await onDisk(writeFile(join(folder, ".gitignore"), "*\n"));
      const release = await onDisk(acquireLock(`${file}.lock`, { signal }));
      try {
        return await work({
          read: async () => readIfPresent(file),
          write: (text) => onDisk(replaceFile(file, text, OWNER_ONLY)),
          remove: () => onDisk(rm(file, { force: true }).then(() => syncFolder(folder))),
        });
      } finally {
        release();
      }
    },
    close: async () => {},
  };
}

/** The hash tells ids apart on any file system, whatever they hold. What is before it only helps a person to find the file. */
function fileName(id: string): string {
  const hash = createHash("sha256").update(JSON.stringify(id)).digest("hex").slice(0, 32);
  return `${id.slice(0, 40).replaceAll(/[^\w-]/g, "_")}-${hash}.json`;
}

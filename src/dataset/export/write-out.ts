import { randomUUID } from "node:crypto";
import { mkdir, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { GedankenError, invalidOption, messageOf } from "../../base/index.js";

type Output = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/** A store keeps no file of these kinds, so they are safe to write inside its folder. */
const NEVER_STORED = /\.(?:html?|csv|tsv|xlsx|parquet)$/i;

/**
 * Writes an export or a report atomically: after any failure, `file` holds what it held before. Refuses a file
 * that belongs to the store in the folder `store`. An error thrown by `content` passes through unchanged.
 */
export async function writeOut(file: string, content: Output, { store }: { store?: string }): Promise<void> {
  const target = await followLinks(file);
  if (store !== undefined && isInside(target, await followLinks(store)) && !NEVER_STORED.test(target))
    throw invalidOption(`${file} is among the store's own files. Give --out a file outside ${store}.`);
  try {
    const earlier = await stat(file).catch(() => undefined);
    // A device or a pipe, such as /dev/stdout, cannot be replaced. A folder fails here with the system's reason.
    if (earlier?.isFile() === false) await writeFile(file, content);
    else await replace(target, content, earlier?.mode);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new GedankenError(
      "unwritable_file",
      `Cannot write ${file} (${messageOf(error)}). Give --out the name of a file that you may write, on a disk with room.`,
      { cause: error },
    );
  }
}

async function replace(file: string, content: Output, mode: number | undefined): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const staged = join(dirname(file), `.gedanken-${randomUUID()}.tmp`);
  const handle = await open(staged, "wx");
  try {
    try {
      if (mode !== undefined) await handle.chmod(mode);
      await writeFile(handle, content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(staged, file);
  } finally {
    await rm(staged, { force: true });
  }
}

/** The absolute path with every symbolic link resolved, as far as the path exists. */
async function followLinks(path: string): Promise<string> {
  const absolute = resolve(path);
  return realpath(absolute).catch(async () =>
    dirname(absolute) === absolute
      ? absolute
      : join(await followLinks(dirname(absolute)), basename(absolute)),
  );
}

function isInside(file: string, folder: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

import { constants, copyFileSync, existsSync } from "node:fs";
import { ignoreOurFiles } from "./gitignore.js";
import type { Layout } from "./layout.js";

/** Copies a file that a repair is about to replace to a name that git ignores, and gives that. Undefined if there is no file. */
export async function keepBackup(layout: Layout, file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  await ignoreOurFiles(layout);
  const copy = `${file}.damaged-${new Date().toISOString().replace(/\W/g, "")}`;
  copyFileSync(file, copy, constants.COPYFILE_EXCL);
  return copy;
}

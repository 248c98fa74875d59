import { createReadStream, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { codeOf, GedankenError, messageOf } from "../../schema/gedanken-error.js";
import type { DocumentFailure } from "../document.js";

export const STANDARD_INPUT = "-";

/** A file, or a stream such as standard input. */
export interface Input {
  readonly source: string;
  readonly extension: string;
  /** It can be read only once, and holds something else the next time. */
  readonly isStream: boolean;
  open(): AsyncIterable<Uint8Array>;
}

/**
 * Every file under `paths`, once, in the order of their names. Hidden files and the store are left out of folders.
 * A source starts at the folder that holds the store, so it depends on neither the working folder nor the spelling.
 */
export function findInputs(
  paths: readonly string[],
  storeFolder: string | undefined,
): (Input | DocumentFailure)[] {
  const missing = paths.find((path) => path !== STANDARD_INPUT && !existsSync(path));
  if (missing !== undefined)
    throw new GedankenError("invalid_option", `There is no file or folder at ${missing}. Check the path.`);
  const store = storeFolder === undefined ? undefined : realPath(storeFolder);
  const seen = new Set(store === undefined ? [] : [store]);
  const sourceOf = (path: string): string => {
    const inner = store === undefined ? path : relative(dirname(store), path);
    return (inner.split(sep)[0] === ".." || isAbsolute(inner) || inner === "" ? path : inner)
      .replaceAll(sep, "/")
      .normalize();
  };

  function visit(path: string, { isNamed }: { isNamed: boolean }): (Input | DocumentFailure)[] {
    const real = realPath(path);
    if (seen.has(real)) return [];
    seen.add(real);
    const source = sourceOf(real);
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        const names = readdirSync(path).filter((name) => !isHidden(name));
        return names.sort().flatMap((name) => visit(join(path, name), { isNamed: false }));
      }
      const open = (): AsyncIterable<Uint8Array> => createReadStream(path);
      if (stats.isFile()) return [{ source, extension: extname(path), isStream: false, open }];
      // A pipe that is named, as by the shell's <(…), is meant to be read. One that lies in a folder may never end.
      if (isNamed) return [{ source: "stdin", extension: extname(path), isStream: true, open }];
      return [{ source, reason: "It is not a regular file. Move it out of the folder." }];
    } catch (error) {
      return [{ source, reason: describeFileError(error) }];
    }
  }

  return [...new Set(paths)].flatMap((path) =>
    path === STANDARD_INPUT
      ? { source: "stdin", extension: "", isStream: true, open: () => process.stdin }
      : visit(path, { isNamed: true }),
  );
}

export function describeFileError(error: unknown): string {
  const code = codeOf(error);
  if (error instanceof GedankenError) return error.message;
  if (code === "ENOENT" || code === "ENOTDIR")
    return "It is gone, or is a link to nothing. Mend or remove the link.";
  if (code === "EACCES" || code === "EPERM")
    return "You have no permission to read it. Change its permissions.";
  return `It cannot be read: ${messageOf(error)}`;
}

/** Windows and Office hide their files by an attribute, which Node cannot see. */
function isHidden(name: string): boolean {
  return /^(?:\.|~\$|Thumbs\.db$|desktop\.ini$|__MACOSX$)/i.test(name);
}

/** With links resolved, as far as the path exists. */
function realPath(given: string): string {
  const path = resolve(given);
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), relative(parent, path));
  }
}

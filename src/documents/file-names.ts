import { extname } from "node:path";

/** Windows and Office hide their files by an attribute, which Node cannot see. */
export function isHidden(name: string): boolean {
  return /^(?:\.|~\$|Thumbs\.db$|desktop\.ini$|__MACOSX$)/i.test(name);
}

/** Gives each name back, but a second `scan.pdf` as `scan-2.pdf`. */
export function uniqueNames(taken: readonly string[] = []): (name: string) => string {
  const counts = new Map(taken.map((name) => [name, 1]));
  return function unique(name): string {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : unique(`${stemOf(name)}-${count}${extname(name)}`);
  };
}

export function stemOf(name: string): string {
  return name.slice(0, name.length - extname(name).length);
}

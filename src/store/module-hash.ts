import { createHash } from "node:crypto";

/** Line endings and a byte order mark are ignored: git and editors change them, and that is no edit. */
export function moduleHash(source: string): string {
  return createHash("sha256")
    .update(source.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"))
    .digest("hex");
}

import { replaceFile } from "./durable.js";
import type { Layout } from "./layout.js";
import { readIfPresent } from "./read-file.js";

const HEADING = "# Data and working files stay out of git.";
const PATTERNS = ["records/", ".lock*", "*.tmp", "*.torn", "*.damaged-*"];

/** The patterns that the folder's `.gitignore` lacks. */
export function unignored({ gitignore }: Layout): string[] {
  const lines = (readIfPresent(gitignore) ?? "").split("\n").map((line) => line.trim());
  return PATTERNS.filter((pattern) => !lines.includes(pattern));
}

/** Adds what is lacking, and keeps the user's own lines. */
export async function ignoreOurFiles(layout: Layout): Promise<void> {
  const missing = unignored(layout);
  if (missing.length === 0) return;
  const own = readIfPresent(layout.gitignore)?.trimEnd() ?? "";
  const lines = [own, own.includes(HEADING) ? "" : HEADING, ...missing].filter(Boolean);
  await replaceFile(layout.gitignore, `${lines.join("\n")}\n`);
}

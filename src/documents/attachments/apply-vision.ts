import type { Reading } from "../document.js";
import { type ReaderContext, someOf } from "../entry.js";

const MAX_NAMES = 10;

/** Under `--vision always` every attachment is shown at once. Under `never` none is, and a note names them. */
export function applyVision(reading: Reading, { vision = "auto", note }: ReaderContext): Reading {
  if (vision === "auto" || !(reading.attachments ?? reading.onRequest)) return reading;
  const { attachments = [], onRequest = [], files, ...rest } = reading;
  const all = [...attachments, ...onRequest].sort((a, b) => a.start - b.start);
  if (vision === "always") return { ...rest, attachments: all, ...(files && { files }) };
  if (all.length > 0) note(`--vision is never, so the model is not shown ${namesOf(all)}.`);
  return rest;
}

/** For a note. */
export function namesOf(attachments: readonly { readonly name: string }[]): string {
  return someOf(
    attachments.slice(0, MAX_NAMES).map(({ name }) => name),
    attachments.length,
  );
}

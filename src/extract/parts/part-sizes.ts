import { type Attachment, endOfPart, type Reading } from "../../documents/index.js";
import { estimateTokens, type ModelCapacity } from "../../models/index.js";
import type { DocumentOutcome } from "../document-work.js";

/** Of a picture or a scanned page. Providers charge between 250 and 2,500. */
const TOKENS_PER_PAGE = 1600;
/** Models miss more of a longer text, whatever their context holds. */
const MAX_TOKENS = 40_000;
/** Most documents give an answer far shorter than themselves, so one of this size is first asked whole. */
const MIN_WHOLE_TOKENS = 16_000;
/** For the instructions, the tools and the types. */
const TOKENS_AROUND = 6000;
/** If a part of a line or two is still too large, its size is not the cause. */
const MIN_TOKENS = 40;
/** The answer for a part this small is written within minutes, so a time-out has another cause. */
const MIN_SLOW_TOKENS = 4000;
/** A guess at a scanned page, once it is rendered as a picture. */
const BYTES_PER_PAGE = 1e6;

const TOO_LARGE = new Set(["token_limit_reached", "request_too_large", "reply_too_large"]);

export function tokensOf({ text, attachments = [] }: Reading): number {
  return estimateTokens(text) + attachments.reduce((sum, { pages }) => sum + pages * TOKENS_PER_PAGE, 0);
}

/** Weighs the parts of `whole`: in tokens, or as Infinity if one request cannot carry a part's pictures and pages. */
export function partWeigher(whole: Reading, { takesPdf, files }: ModelCapacity): (part: Reading) => number {
  const bytesOf = attachmentSizer(whole);
  return (part) => {
    const { attachments = [] } = part;
    let [documents, pictures, bytes] = [0, 0, 0];
    for (const attachment of attachments) {
      const { mediaType, pages } = attachment;
      const isPdf = mediaType === "application/pdf";
      if (isPdf && takesPdf) {
        documents++;
        bytes += bytesOf(attachment);
      } else {
        pictures += pages;
        // A larger picture is scaled down before it is sent.
        bytes += pages * Math.min(isPdf ? BYTES_PER_PAGE : bytesOf(attachment), files.pictureBytes);
      }
    }
    const fits = documents <= files.documents && pictures <= files.pictures && bytes <= files.requestBytes;
    // One attachment cannot be cut, so the provider must judge it.
    return fits || attachments.length === 1 ? tokensOf(part) : Infinity;
  };
}

/** Pages that are still in their file are taken to have an equal share of its bytes. */
function attachmentSizer({
  attachments = [],
  onRequest = [],
  files = {},
}: Reading): (attachment: Attachment) => number {
  const lastPages = new Map<string, number>();
  for (const each of [...attachments, ...onRequest])
    if ("file" in each)
      lastPages.set(each.file, Math.max(lastPages.get(each.file) ?? 0, each.firstPage + each.pages - 1));
  return (each) =>
    "file" in each
      ? (Buffer.byteLength(files[each.file] ?? "", "base64") * each.pages) / (lastPages.get(each.file) ?? 1)
      : Buffer.byteLength(each.base64, "base64");
}

/** In tokens: the longest document that is asked whole, and a part of a longer one. */
export function partSizes({ contextTokens, outputTokens }: ModelCapacity): { whole: number; part: number } {
  if (contextTokens === Infinity) return { whole: Infinity, part: MAX_TOKENS };
  const room = Math.min(
    MAX_TOKENS,
    Math.max(contextTokens - outputTokens - TOKENS_AROUND, contextTokens / 8),
  );
  return {
    whole: Math.min(room, Math.max(2 * outputTokens, MIN_WHOLE_TOKENS)),
    // The answer for a list is about as long as the list.
    part: Math.max(MIN_TOKENS, Math.min(room, 0.75 * outputTokens)),
  };
}

/**
 * The size to try after `part` failed for its size: the request did not fit, or the reply was cut off or held back for
 * too long. Undefined after any other outcome, and if the part cannot be made smaller.
 */
export function smallerPart(
  part: Reading,
  outcome: DocumentOutcome,
  { holdsCalls }: ModelCapacity,
): number | undefined {
  if (outcome.kind !== "failed") return undefined;
  const tokens = tokensOf(part);
  const wasTooSlow = holdsCalls && outcome.timedOut === true && tokens > MIN_SLOW_TOKENS;
  const size = tokens / 2;
  if (!(TOO_LARGE.has(outcome.code) || wasTooSlow) || size < MIN_TOKENS) return undefined;
  const end = endOfPart(part, { start: 0, end: part.text.length }, { size, weigh: tokensOf });
  return /\S/.test(part.text.slice(end)) ? size : undefined;
}

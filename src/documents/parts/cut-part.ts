import type { Attachment, Reading } from "../document.js";

/** Where a part may start, the best kind of place first. Each pattern matches just before the place. */
const BOUNDARIES = [
  /\n(?=--- (?:Page \d+|Attachment: .*) ---$)|\f/gm,
  /\n(?=#{1,6} )/g,
  /\n\n(?=\S)/g,
  /\n\n(?!\n)/g,
  /\n(?=(?:[-*•]|\d{1,9}[.)]) )/g,
  /\n(?=\S)/g,
  /\n/g,
  /[.!?;] (?=\S)|[。！？]/g,
  /\s/g,
];

/** A part is at least this share of the longest that would fit, whatever better boundary lies before. */
const MIN_SHARE = 0.25;
/** No text has more characters to a unit of weight, so the search for a part's end need not look further. */
const MAX_CHARACTERS_PER_UNIT = 8;

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** A row or a value would not be one any more. */
export function canBeCut({ format }: Reading): boolean {
  return format !== "json" && format !== "yaml" && format !== "csv";
}

/** The text and the attachments of a stretch. */
export function partOf<Whole extends Reading>(whole: Whole, { start, end }: Stretch): Whole {
  const shift = (each: Attachment): Attachment => ({
    ...each,
    start: Math.max(each.start - start, 0),
    end: each.end - start,
  });
  return {
    ...whole,
    text: whole.text.slice(start, end),
    attachments: whole.attachments?.filter((each) => each.start >= start && each.start < end).map(shift),
    // A page on request may be cut, and can then be asked for from either part.
    onRequest: whole.onRequest?.filter((each) => each.end > start && each.start < end).map(shift),
  };
}

/**
 * Where the first part of `rest` ends, if it is to weigh no more than `size` tokens. The part is never empty, and it is
 * heavier only if it is one attachment.
 */
export function endOfPart(
  whole: Reading,
  rest: Stretch,
  { size, weigh }: { size: number; weigh: (part: Reading) => number },
): number {
  const { text, attachments = [] } = whole;
  const { start } = rest;
  let fitting = start + 1;
  for (let most = Math.min(rest.end, start + Math.ceil(size * MAX_CHARACTERS_PER_UNIT)); fitting < most;) {
    const middle = Math.ceil((fitting + most) / 2);
    if (weigh(partOf(whole, { start, end: middle })) <= size) fitting = middle;
    else most = middle - 1;
  }
  if (fitting === rest.end) return fitting;

  const earliest = start + Math.ceil((fitting - start) * MIN_SHARE);
  const end = lastBoundary(text, { start: earliest, end: fitting }, attachments) ?? fitting;
  const cut = attachmentAround(end, attachments);
  if (cut !== undefined)
    return cut.start > start && /\S/.test(text.slice(start, cut.start)) ? cut.start : cut.end;
  const splitsCharacter = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return splitsCharacter ? end + 1 : end;
}

function lastBoundary(text: string, window: Stretch, attachments: readonly Attachment[]): number | undefined {
  // The patterns look ahead, by a line at most.
  const searched = text.slice(window.start, window.end + 300);
  for (const pattern of BOUNDARIES) {
    const place = [...searched.matchAll(pattern)]
      .map((match) => window.start + match.index + match[0].length)
      .findLast((at) => at <= window.end && attachmentAround(at, attachments) === undefined);
    if (place !== undefined) return place;
  }
  return undefined;
}

function attachmentAround(place: number, attachments: readonly Attachment[]): Attachment | undefined {
  return attachments.find(({ start, end }) => start < place && place < end);
}

/** The lines above `place` that a reader of the text from there needs: the headings in force, and the header of a table. */
export function headingsAbove(text: string, place: number): string[] {
  const before = text.slice(0, place);
  let headings: string[] = [];
  const levelOf = (line: string): number => line.indexOf(" ");
  const closeBy = (line: string): string[] => headings.filter((open) => levelOf(open) < levelOf(line));
  for (const [line] of before.matchAll(/^#{1,6} .{1,200}/gm)) headings = [...closeBy(line), line];
  const [next] = /^#{1,6} /.exec(text.slice(place, place + 7)) ?? [];
  if (next !== undefined) headings = closeBy(next);

  if (!text.startsWith("|", place)) return headings;
  const lines = before.trimEnd().split("\n");
  const header = lines[lines.findLastIndex((line) => !line.startsWith("|")) + 1];
  // A first row with a digit is as likely to be an entry, which must not be given twice.
  return header === undefined || /\d/.test(header) ? headings : [...headings, header.slice(0, 2000)];
}

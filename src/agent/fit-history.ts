import { estimateTokens, filesIn, type Message } from "../models/index.js";

const NOTICE = "(Some earlier messages of this conversation are left out, to keep it within your context.)";
/** About what providers count for a picture or a page. */
const PAGE_TOKENS = 1600;
/** A file's pages are not counted, but guessed from its size. */
const BASE64_A_PAGE = 65_000;

/** The part of a history that is sent: the messages at `pinned`, and all from `start` on. */
export interface HistoryWindow {
  readonly pinned: readonly number[];
  readonly start: number;
}

export const WHOLE_HISTORY: HistoryWindow = { pinned: [], start: 0 };

/**
 * Drops the oldest messages until the rest fit. A reply and its results stay or go together, and the run's prompt and
 * the newest exchange always stay.
 *
 * Each cut frees half of the room, so that many requests share one start, and with it the provider's cache and the
 * model's thinking. The cuts are found by replaying the history, and so need not be stored.
 */
export function fitHistory(messages: readonly Message[], prompt: string, maxTokens: number): HistoryWindow {
  const promptAt = messages.findLastIndex((each) => each.role === "user" && each.texts.at(-1) === prompt);
  const tokensBefore = [0];
  const latestUser: number[] = [];
  for (const [index, message] of messages.entries()) {
    tokensBefore.push(tokensBefore[index]! + tokensOf(message));
    latestUser.push(message.role === "user" ? index : (latestUser.at(-1) ?? 0));
  }
  const tokensIn = (from: number, to: number) => tokensBefore[to]! - tokensBefore[from]!;
  // Providers want a user's message first, so a window that starts at a reply keeps the message that led to it.
  const pinnedFor = (start: number) =>
    [...new Set([promptAt, latestUser[start]!])].filter((index) => index >= 0 && index < start);
  const roomAt = (start: number) =>
    pinnedFor(start).reduce((room, index) => room - tokensIn(index, index + 1), maxTokens - NOTICE.length);

  let start = 0;
  for (let end = 1; end <= messages.length; end++) {
    const wasSent = end === messages.length || messages[end]?.role === "assistant";
    if (!wasSent || tokensIn(start, end) <= (start === 0 ? maxTokens : roomAt(start))) continue;
    for (let next = start + 1; next < end; next++) {
      if (!mayStartAt(messages, next)) continue;
      start = next;
      if (tokensIn(start, end) <= roomAt(start) / 2) break;
    }
  }
  const pinned = pinnedFor(start);
  return pinned.length === start ? WHOLE_HISTORY : { pinned, start };
}

/** The messages in the window. The first says that some are missing. */
export function messagesIn(messages: readonly Message[], { pinned, start }: HistoryWindow): Message[] {
  const kept = [...pinned.map((index) => messages[index]!), ...messages.slice(start)];
  const [first] = kept;
  return start > 0 && first?.role === "user"
    ? kept.with(0, { ...first, texts: [NOTICE, ...first.texts] })
    : kept;
}

/** Not at results, nor at the rest of a turn that the provider paused. */
function mayStartAt(messages: readonly Message[], index: number): boolean {
  const role = messages[index]?.role;
  return role === "user" || (role === "assistant" && messages[index - 1]?.role !== "assistant");
}

const estimates = new WeakMap<Message, number>();

function tokensOf(message: Message): number {
  const known = estimates.get(message);
  if (known !== undefined) return known;
  const tokens = filesIn([message]).reduce(
    (sum, { mediaType, base64 }) => {
      if (mediaType.startsWith("text/")) return sum + Math.ceil(base64.length / 4);
      return (
        sum + PAGE_TOKENS * (mediaType.startsWith("image/") ? 1 : Math.ceil(base64.length / BASE64_A_PAGE))
      );
    },
    estimateTokens(JSON.stringify(wordsOf(message))),
  );
  estimates.set(message, tokens);
  return tokens;
}

/** Without signatures and the like, which are long and cost no tokens. */
function wordsOf(message: Message): unknown {
  if (message.role === "assistant") return message.parts.map(({ providerData, ...part }) => part);
  return message.role === "user" ? message.texts : message.results.map(({ files, ...result }) => result);
}

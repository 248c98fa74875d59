import { filesIn } from "../client/files.js";
import type { ModelRequest } from "../client/model-client.js";

/** A response with an error status. */
export interface ProviderError {
  readonly status: number;
  /** The message, as the client read it. */
  readonly said: string;
  readonly body: string;
  readonly headers: Readonly<Record<string, unknown>>;
  readonly isRetryable: boolean;
}

type RefusalKind =
  | "rate_limit"
  | "timeout"
  | "overloaded"
  | "key"
  | "quota"
  | "unknown_model"
  | "too_large"
  | "blind"
  | "flagged"
  | "other";

/** A longer wait is a quota for the day or the month, and no run should sit it out. */
const MAX_RATE_LIMIT_WAIT_MS = 600_000;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "i");

// Providers use the same few statuses for faults of the account, of the request and of the moment, so their codes and
// words decide. "Quota" and "billing" alone say nothing: Gemini and Groq use them for a limit per minute too.
const SPENT = anyOf(
  /insufficient_quota|billing_(hard_limit|not_active|error)/, // OpenAI, Anthropic
  /credit balance is too low|reached your specified (workspace )?API usage limits|spend_limit/, // Anthropic, Groq
  /"quotaId":\s*"\w*PerDay|limit: 0\b|credits are depleted|spending cap|enable billing/, // Gemini
  /too many tokens per day/, // Bedrock
  /all available credits|any credits|insufficient (credits|balance)/, // xAI, OpenRouter
  /(key|budget) limit exceeded/, // OpenRouter, with status 403
);
const BAD_KEY =
  /API_KEY_INVALID|API key (not valid|expired)|(incorrect|invalid) API key|location is not supported/i;
const NO_SUCH_MODEL =
  /model_not_found|model_decommissioned|invalid.model\b|model identifier is invalid|not a valid model/i;
/** OpenAI and Groq say this, with status 429 or 413, of a request that is larger than the limit per minute. */
const NEVER_FITS = /request too large/i;
const OVER_CONTEXT = anyOf(
  /context_length_exceeded|exceed_context_size|maximum (context|prompt) length|too large for model/,
  /(prompt|input) is too long|too many (input )?tokens|input token count.{0,40}exceeds/,
  /exceeds? (the )?(available |model's )?context|reduce the length of the messages/,
);
const OVER_FILE_LIMITS = anyOf(
  /too (many|much) (images|documents|media)|number of (images|documents)|maximum of \d+ (images|PDF pages)/,
  /(image|document|file|payload)( size| dimensions?)? (is )?(too large|exceeds?)|image_too_large|maximum document size/,
);
/** A filter stopped this input, and says nothing of the next. OpenRouter answers 403, and OpenAI and Azure 400. */
const FLAGGED = anyOf(
  /flagged_input|(input|prompt) was flagged|request blocked:|blocked by (a )?guardrail/,
  /content_policy_violation|"content_filter"|"error_type":\s*"refusal"|SAFETY_CHECK_TYPE/,
);
const BLIND = anyOf(
  /(not|n't|only|found that) support.{0,80}(image|vision|file|pdf|document)/,
  /(image|vision|file|pdf|document|media type|mime type).{0,80}(not|only|n't) (supported|enabled|allowed)/,
  /multi-?modal|content must be a string/, // vLLM, Groq
);

/** What is to blame for an error status. */
export function refusalKind(error: ProviderError, request: ModelRequest): RefusalKind {
  const { status, said } = error;
  const text = `${said}\n${error.body}`;
  // First, since the body may quote the input, whose words must not be taken for the provider's.
  if ((status === 400 || status === 403) && FLAGGED.test(text)) return "flagged";
  if (status === 402 || SPENT.test(text)) return "quota";
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(text))) return "key";
  if (status === 413 || NEVER_FITS.test(said)) return "too_large";
  if (status === 429) {
    if ((retryAfterMs(error) ?? 0) > MAX_RATE_LIMIT_WAIT_MS) return "quota";
    return isOverInputLimit(error, request) ? "too_large" : "rate_limit";
  }
  if (filesIn(request.messages).length > 0) {
    if (OVER_FILE_LIMITS.test(text)) return "too_large";
    if (BLIND.test(said)) return "blind";
  }
  if (OVER_CONTEXT.test(text)) return "too_large";
  if (status === 404 || (status === 400 && NO_SUCH_MODEL.test(text))) return "unknown_model";
  if (status === 408 || status === 504) return "timeout";
  // Groq says 498 when it has no capacity.
  return status >= 500 || status === 498 || error.isRetryable ? "overloaded" : "other";
}

/** The wait that the provider asks for: in a header, or as Gemini does, in the body's `RetryInfo`. */
export function retryAfterMs({ headers, body }: ProviderError): number | undefined {
  const after = String(headers["retry-after"]);
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  return [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(delay) * 1000,
  ]
    .map((ms) => Math.max(0, Math.ceil(ms)))
    .find((ms) => !Number.isNaN(ms));
}

/** Anthropic and Gemini name their limit of input tokens per minute, but not the size of the request that met it. */
function isOverInputLimit({ said, body }: ProviderError, { messages }: ModelRequest): boolean {
  const limit =
    /([\d,]+) input tokens per minute/.exec(said)?.[1] ??
    /"quotaId":\s*"\w*InputTokens\w*PerMinute[^]{0,300}?"quotaValue":\s*"(\d+)"/.exec(body)?.[1];
  if (limit === undefined) return false;
  const words = messages.flatMap((message) => (message.role === "user" ? message.texts : [])).join(" ");
  // Few texts have as many as five characters to a token, so this errs towards waiting.
  return words.replaceAll(/\s+/g, " ").length / 5 > Number(limit.replaceAll(",", ""));
}

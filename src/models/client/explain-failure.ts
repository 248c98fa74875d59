import { GedankenError, isObject, messageOf } from "../../base/index.js";
import { PROVIDERS, readVariable } from "../providers/providers.js";
import { type ProviderError, refusalKind, retryAfterMs } from "../providers/read-refusal.js";
import type { ResolvedModel } from "../providers/resolve-model.js";
import { cannotSee, filesIn } from "./files.js";
import type { ModelRequest } from "./model-client.js";
import { TransientFault } from "./transient-fault.js";

/** The shapes of providers' keys, for those that did not come from the environment, and a password in a URL. */
const SECRET = /\b(?:sk-|gsk_|xai-|AIza)[\w*-]{8,}|(?<=\/\/)[^\s/@]+(?=@)/g;
const MAX_MESSAGE_LENGTH = 600;
const MAX_BODY_LENGTH = 20_000;

/**
 * What a model threw, as a transient fault or as our own error.
 * A client's error is never kept as the cause: it holds the whole request, and may quote the key.
 */
export function explainFailure(
  error: unknown,
  model: ResolvedModel,
  request: ModelRequest,
): TransientFault | GedankenError {
  if (error instanceof TransientFault) return new TransientFault(error.kind, redact(error.message));
  if (error instanceof GedankenError) return error;
  if (!isObject(error)) return threw(model, error);
  const said = redact(String(error.message));
  const { statusCode: status, name } = error;
  if (typeof status === "number" && status >= 400) {
    // An error in the middle of a stream has no body, but the same fields.
    const body =
      typeof error.responseBody === "string"
        ? error.responseBody
        : JSON.stringify([error.code, error.type, error.data]);
    const headers = isObject(error.responseHeaders) ? error.responseHeaders : {};
    const refusal = {
      status,
      said,
      body: body.slice(0, MAX_BODY_LENGTH),
      headers,
      isRetryable: error.isRetryable === true,
    };
    return explainRefusal(refusal, at(error.url), model, request);
  }
  // A client wraps what our own `fetch` throws while the body is read.
  if (name === "AI_APICallError" && error.cause instanceof GedankenError) return error.cause;
  if (name === "TimeoutError") return new TransientFault("timeout", said);
  if (name === "AI_APICallError") return new TransientFault("unreachable", `${said}${at(error.url)}`);
  if (/^AI_Load(APIKey|Setting)Error$/.test(String(name)))
    return new GedankenError("missing_key", `${model.name} cannot be used yet. ${said}`);
  const files = filesIn(request.messages);
  if (name === "AI_UnsupportedFunctionalityError" && files.length > 0)
    return cannotSee(model.name, files, said);
  if (String(name).startsWith("AI_")) return refused(model, said);
  // A model of the user's own may call `fetch` with no client around it.
  if (name === "TypeError" && said === "fetch failed") return new TransientFault("unreachable", said);
  return threw(model, error);
}

function explainRefusal(
  error: ProviderError,
  address: string,
  model: ResolvedModel,
  request: ModelRequest,
): TransientFault | GedankenError {
  const { name } = model;
  const detail = `status ${error.status}: ${error.said}`;
  const waitMs = retryAfterMs(error);
  const kind = refusalKind(error, request);
  switch (kind) {
    case "rate_limit":
    case "timeout":
    case "overloaded":
      return new TransientFault(kind, detail, waitMs);
    case "key": {
      const variable = model.keyVariable?.();
      // We cannot blank out a key that we never saw, and a provider may quote the one that it refuses.
      const quote = variable === undefined && error.status === 401 ? "status 401" : detail;
      const advice = `Check ${variable ?? "the model's key"}, and that it may use this model.`;
      return new GedankenError("key_refused", `${name} refused the key (${quote}). ${advice}`);
    }
    case "quota": {
      const wait = waitMs ? `, and asks for a wait of ${Math.ceil(waitMs / 1000)} s` : "";
      const advice = "Check the account's credit and limits, or run again later.";
      return new GedankenError(
        "out_of_quota",
        `${name} is out of credit or quota${wait} (${detail}). ${advice}`,
      );
    }
    case "unknown_model":
      return new GedankenError(
        "unknown_model",
        `${name} was not found (${detail}). Check the model's id, and the address${address}.`,
      );
    case "too_large":
      return new GedankenError(
        "request_too_large",
        `The request is too large for ${name} (${detail}). Send less, or choose a model or a plan that takes more.`,
      );
    case "blind":
      return cannotSee(name, filesIn(request.messages), detail);
    case "flagged":
      return new GedankenError(
        "model_refused",
        `A content filter of ${name} stopped the request (${detail}). Reword the prompt, or choose another model.`,
      );
    case "other":
      return refused(model, detail);
  }
}

function threw({ name }: ResolvedModel, cause: unknown): GedankenError {
  const message = `The model ${name} threw: ${redact(messageOf(cause))}\nMend it, or choose another.`;
  return new GedankenError("model_threw", message, { cause });
}

function refused({ name }: ResolvedModel, detail: string): GedankenError {
  const advice = "Check the model's settings, the tools, and the size of the prompt.";
  return new GedankenError("request_refused", `${name} refused the request (${detail}). ${advice}`);
}

/** The address without its query or password. */
function at(url: unknown): string {
  if (typeof url !== "string" || !URL.canParse(url)) return "";
  const { origin, pathname } = new URL(url);
  return ` at ${origin}${pathname}`;
}

/** A provider's message, short and on one line, with no key in it. */
function redact(message: string): string {
  let text = message.slice(0, MAX_BODY_LENGTH);
  for (const variable of [...PROVIDERS.values()].flatMap((provider) => provider.keys)) {
    const key = readVariable(variable);
    // A stand-in such as "x" or "test" is no secret, and blanking it would garble the message.
    if (key !== undefined && key.length >= 8) text = text.replaceAll(key, `[${variable}]`);
  }
  text = text.replaceAll(SECRET, "[hidden]").replaceAll(/\s+/g, " ").trim();
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

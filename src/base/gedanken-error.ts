import type { ErrorCode } from "./error-code.js";
import type { Issue } from "./issue.js";

export interface SpentUsage {
  readonly requests: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cachedTokens?: number;
  readonly reasoningTokens?: number;
}

/** Every error that gedanken throws. The message names the cause and the next step; `code` is stable. */
export class GedankenError extends Error {
  override readonly name: string = "GedankenError";
  /** Any other string is from a later release, or from an error that your own code made. */
  readonly code: ErrorCode | (string & {});
  /** The evidence, where the cause is one or more places in a schema or a value. */
  readonly issues: readonly Issue[];
  /** What the run or the extraction had used when this error ended it. */
  declare readonly usage?: SpentUsage;
  /** Of a few stored records that are the cause. Only a person's call gets them, and no message has them. */
  declare readonly recordIds?: readonly string[];

  constructor(
    code: string,
    message: string,
    options: {
      issues?: readonly Issue[] | undefined;
      cause?: unknown;
      recordIds?: readonly string[] | undefined;
    } = {},
  ) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.issues = options.issues ?? [];
    if (options.recordIds) Object.assign(this, { recordIds: options.recordIds });
  }
}

/** Notes the usage on an error of ours. An outer run calls this after an inner one, so its total is what stays. */
export function withUsage<Thrown>(error: Thrown, usage: SpentUsage | undefined): Thrown {
  return error instanceof GedankenError && usage !== undefined ? Object.assign(error, { usage }) : error;
}

/** Wrong use. The message says what to give. */
export function invalidOption(message: string): GedankenError {
  return new GedankenError("invalid_option", message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a gedanken, Node or database error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/**
 * What to throw when the import of an optional peer fails. Write that `await import("name")` directly inside a `try`
 * block: only there do esbuild, webpack and Turbopack all let a package be absent.
 */
export function missingPeer(error: unknown, neededBy: string, install: string): unknown {
  // The second code is a bundler's.
  if (codeOf(error) !== "ERR_MODULE_NOT_FOUND" && codeOf(error) !== "MODULE_NOT_FOUND") return error;
  const message = `${neededBy} needs a package that is not installed. Run: npm install ${install}`;
  return new GedankenError("missing_package", message, { cause: error });
}

import { isDeepStrictEqual } from "node:util";
import { GedankenError, isList, isObject, messageOf, traced } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { RunInfo, VerifierDoubt, VerifierFailure } from "../engine/capability.js";
import type { Context } from "../tools/tool-contract.js";

/** A user's check of an output type and an answer. One that throws ends the run. */
export interface Verifier<Output = unknown> {
  readonly name: string;
  /** The names of the types to check; by default, all. */
  readonly appliesTo?: readonly string[] | undefined;
  check(input: VerifierInput<Output>): VerifierResult | Promise<VerifierResult>;
}

export interface VerifierInput<Output = unknown> {
  readonly outputType: OutputType;
  /** Valid under `outputType`. Undefined when the run ended in text. */
  readonly output: Output | undefined;
  /** Undefined where the host has none, as over MCP. */
  readonly prompt: string | undefined;
  readonly context: Context;
  readonly signal: AbortSignal;
}

export interface VerifierResult {
  readonly passed: boolean;
  /** What the model should change. */
  readonly message?: string | undefined;
  /** Values for a person to look at, each by its JSON Pointer. They fail no answer, and are never stored. */
  readonly doubts?: readonly { readonly path: string; readonly message: string }[] | undefined;
}

export interface VerifiedRun {
  readonly settings: { readonly verifiers: readonly Verifier[] };
  readonly info: RunInfo;
}

/** What is checked. */
export interface Subject {
  readonly type: OutputType;
  readonly output: unknown;
  /** In the place of the run's. */
  readonly prompt?: () => string;
  /** Receives the doubts that the verifiers raise. */
  readonly raised?: VerifierDoubt[];
}

/** Runs a run's verifiers on one answer, and tells its listeners. Failures that `excused` also gives do not count. */
export async function runChecks(
  run: VerifiedRun,
  subject: Subject,
  { excused }: { excused?: () => Promise<readonly VerifierFailure[]> } = {},
): Promise<VerifierFailure[]> {
  const all = await runVerifiers(run, subject);
  const known = all.length > 0 && excused ? await excused() : [];
  const failures = all.filter((failure) => !known.some((each) => isDeepStrictEqual(each, failure)));
  run.info.emit({ kind: "verification", outputType: subject.type, passed: failures.length === 0, failures });
  return failures;
}

/** Runs the verifiers that apply side by side, and gives the failures in the verifiers' order. */
export async function runVerifiers(
  { settings, info }: VerifiedRun,
  { type: outputType, output, prompt, raised }: Subject,
): Promise<VerifierFailure[]> {
  const applying = settings.verifiers.filter(({ appliesTo }) => appliesTo?.includes(outputType.name) ?? true);
  if (applying.length === 0) return [];
  const input = {
    outputType,
    output,
    prompt: prompt?.() ?? info.prompt,
    context: info.context,
    signal: info.signal,
  };
  const siblings = new AbortController();
  const { signal } = siblings;
  // Not `AbortSignal.any`, whose signals Node 20 keeps for as long as the run's own lives: one for each row of a table.
  const abort = (): void => siblings.abort(info.signal.reason);
  if (info.signal.aborted) abort();
  info.signal.addEventListener("abort", abort);
  try {
    const results = await Promise.all(applying.map((verifier) => traceOne(verifier, { ...input, signal })));
    for (const { path, message } of results.flatMap(({ doubts = [] }) => doubts))
      raised?.push({ path, kind: "verifier", message });
    return results.flatMap(({ passed, message = "" }, index) =>
      passed ? [] : { verifier: applying[index]!.name, message },
    );
  } catch (error) {
    siblings.abort(error);
    input.signal.throwIfAborted();
    throw error;
  } finally {
    info.signal.removeEventListener("abort", abort);
  }
}

export function isVerifier(value: unknown): value is Verifier {
  return (
    isObject(value) &&
    typeof value.name === "string" &&
    typeof value.check === "function" &&
    (value.appliesTo === undefined || isList(value.appliesTo))
  );
}

function traceOne(verifier: Verifier, input: VerifierInput): Promise<VerifierResult> {
  return traced(
    () => askVerifier(verifier, input),
    () => ({
      name: `verify ${verifier.name}`,
      attributes: {
        "gedanken.verifier.name": verifier.name,
        "gedanken.type.name": input.outputType.name,
        "gedanken.type.version": input.outputType.version,
      },
      onResult: ({ passed, message }) => ({
        attributes: { "gedanken.verifier.passed": passed },
        content: () => ({ "gedanken.verifier.message": passed ? undefined : message }),
      }),
    }),
  );
}

/** One verifier's result, with its defaults filled in. Throws `verifier_threw` if it throws or gives anything else. */
export async function askVerifier(
  verifier: Verifier,
  input: VerifierInput,
): Promise<Required<VerifierResult>> {
  const broken = (fault: string, cause: unknown): GedankenError =>
    new GedankenError(
      "verifier_threw",
      `The verifier "${verifier.name}" ${fault}. Mend it: to refuse an answer, return { passed: false, message }.`,
      { cause },
    );
  let result: unknown;
  try {
    result = await verifier.check(input);
  } catch (error) {
    throw broken(`threw: ${messageOf(error)}`, error);
  }
  if (!isObject(result) || typeof result.passed !== "boolean") throw broken("gave no { passed }", result);
  const { passed, message, doubts = [] } = result;
  if (!isList(doubts) || !doubts.every(isDoubt))
    throw broken("gave doubts that are no list of { path, message }, with a JSON Pointer as path", result);
  return { passed, message: typeof message === "string" ? message : "failed, and gave no reason", doubts };
}

function isDoubt(value: unknown): value is { path: string; message: string } {
  const { path, message } = isObject(value) ? value : {};
  return typeof path === "string" && /^(?:\/|$)/.test(path) && typeof message === "string";
}

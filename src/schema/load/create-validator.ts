import { compileFunction } from "node:vm";
import { z } from "zod";
import { childPointer, isList, isObject, messageOf, once, type Verdict } from "../../base/index.js";
import { hasOnlyUneditedHelpers } from "../generate/helpers.js";
import { LIMITS, withinTime } from "../model/index.js";
import { type Acceptor, compileAcceptor } from "./compile-acceptor.js";
import { explainIssues, withEnglishMessages } from "./explain-issues.js";
import { measureValue, patternCost } from "./measure-value.js";
import type { Survey } from "./survey-module.js";
import { isPlainObject, type ZodNode } from "./zod-internals.js";

type Validate = (value: unknown) => Verdict<unknown>;

/** Most modules judge one answer, and would never earn back the time that compiling takes. */
const CALLS_BEFORE_COMPILING = 4;
const LARGE_VALUE_CHARACTERS = 50_000;
/** A few milliseconds of matching. Below it, the watchdog would cost more than the patterns can. */
const MAX_UNWATCHED_STEPS = 1e7;
const MAX_UNWATCHED_MS = 20;
/** The time that `z.compile` takes grows exponentially with shared definitions. */
const MAX_INLINED_SIZE = 2000;

/**
 * Compiled anew for each module. A closure would share one call site among all modules, and V8 could then not inline
 * `accepts`, which costs a third of the time on a small answer. If `accepts` throws, `judgeSafely` finds out why.
 */
const VALIDATE = `return (value) => {
  try {
    if (shortcut.accepts?.(value, ${MAX_UNWATCHED_MS})) return { ok: true, value };
  } catch {}
  return judgeSafely(value);
};`;

/**
 * A module's `validate`, which neither throws nor hangs, and gives back every key that it was given.
 *
 * Zod's parser judges the first few values, and explains every rejection. After those, compiled code accepts in its
 * place: our acceptor's for a purely declarative module, and that of `z.compile` for a module with code of its own.
 */
export function createValidator(root: ZodNode, survey: Survey, source: string): Validate {
  const { changesValues, multipliesWork, patterns } = survey;
  const steps = patternCost(patterns);
  const trustsHelpers = once(() => hasOnlyUneditedHelpers(source));
  const isDeclarative = (): boolean => !survey.needsZodParser && (!survey.hasHelperRules || trustsHelpers());
  const acceptor = once(() =>
    compileAcceptor(root, { trustsHelpers: trustsHelpers(), watchesClock: multipliesWork }),
  );
  /** The acceptor, where it is safe to call without first measuring the value. */
  const shortcut: { accepts: Acceptor["accepts"] | undefined } = { accepts: undefined };
  let accepts: Acceptor["accepts"] | undefined;
  let calls = 0;

  function compile(): Acceptor["accepts"] {
    if (!isDeclarative()) {
      const compiled = survey.inlinedSize <= MAX_INLINED_SIZE ? z.compile(root) : root;
      // Without a fast path, `judge` would parse an invalid value twice.
      return (value) => compiled !== root && z.validate(compiled, value);
    }
    const { accepts, callsZod } = acceptor();
    if (patterns.size === 0 && !(multipliesWork && callsZod)) shortcut.accepts = accepts;
    return accepts;
  }

  function judge(value: unknown, hasProtoKey: boolean, zodMessages: ReadonlySet<string>): Verdict<unknown> {
    if ((!hasProtoKey || isDeclarative()) && accepts?.(value, Infinity)) return { ok: true, value };
    // `jitless` spares Zod from compiling each object, since `accepts` takes over when the module is busy.
    const result = z.safeParse(root, value, { jitless: !changesValues });
    if (!result.success)
      return { ok: false, issues: explainIssues(result.error.issues, { value, zodMessages }) };
    const [falseDate] = survey.coercesDates ? falseDates(result.data, value) : [];
    if (falseDate !== undefined) return failure("wrong_type", "Expected a date as text.", falseDate);
    if (changesValues) return { ok: true, value: withDroppedKeys(result.data, value) };
    // Zod skips this key, whereas the acceptor treats it as any other.
    if (hasProtoKey && !acceptor().accepts(value, Infinity))
      return failure("rule_failed", "This key or its value is not allowed here.", protoKeyPaths(value)[0]);
    return { ok: true, value };
  }

  function judgeWithinLimits(value: unknown): Verdict<unknown> {
    const size = measureValue(value);
    if (size.isTooDeep)
      return failure(
        "too_deep",
        `The value is nested more than ${LIMITS.valueLevels} levels deep. Flatten it.`,
      );
    const isWarm = ++calls > CALLS_BEFORE_COMPILING || size.characters > LARGE_VALUE_CHARACTERS;
    if (!changesValues && (isWarm || size.hasProtoKey)) accepts ??= compile();
    const isCheap = !multipliesWork && steps(size) <= MAX_UNWATCHED_STEPS;
    // Outside the watchdog, which would skip the `finally` that restores the host's locale.
    return withEnglishMessages((zodMessages) => {
      const work = (): Verdict<unknown> => judge(value, size.hasProtoKey, zodMessages);
      return isCheap ? work() : (withinTime(work) ?? tooSlow(patterns));
    });
  }

  function judgeSafely(value: unknown): Verdict<unknown> {
    try {
      return judgeWithinLimits(value);
    } catch (error) {
      return failure("rule_threw", `A rule of the module could not judge this value: ${messageOf(error)}`);
    }
  }

  return compileFunction(VALIDATE, ["shortcut", "judgeSafely"]).call(
    undefined,
    shortcut,
    judgeSafely,
  ) as Validate;
}

function failure(code: string, message: string, path = ""): Verdict<never> {
  return { ok: false, issues: [{ code, path, message }] };
}

function protoKeyPaths(value: unknown, path = ""): string[] {
  if (!isObject(value) && !isList(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    key === "__proto__" ? `${path}/${key}` : protoKeyPaths(item, childPointer(path, key)),
  );
}

/** Models write `null` for a date that they do not know, or a number such as 20260304. `new Date` puts both in 1970. */
function falseDates(parsed: unknown, given: unknown, path = ""): string[] {
  if (parsed instanceof Date)
    return typeof given !== "string" && parsed.getTime() === Number(given) ? [path] : [];
  if (!isObject(given) && !isList(given)) return [];
  return Object.entries(given).flatMap(([key, item]) =>
    falseDates(Reflect.get(Object(parsed) as object, key), item, childPointer(path, key)),
  );
}

function tooSlow(patterns: ReadonlySet<RegExp>): Verdict<never> {
  const suspects = [...patterns].filter(
    (pattern) => patternCost([pattern])(measureValue("x".repeat(1000))) > MAX_UNWATCHED_STEPS,
  );
  const cause =
    suspects.length > 0
      ? `A pattern is too slow on it, probably ${suspects
          .slice(0, 3)
          .map(({ source }) => source.slice(0, 200))
          .join(" or ")}. Rewrite the pattern without nested or adjacent repetition.`
      : "The schema applies too many subschemas to each part of it. Use fewer overlapping branches.";
  return failure("too_slow", `Judging this value took more than ${LIMITS.validationMs} ms. ${cause}`);
}

/** A hand-written `z.object()` drops the keys that it does not know. They are part of the answer, so they go back. */
function withDroppedKeys(parsed: unknown, given: unknown): unknown {
  if (isList(parsed) && isList(given) && parsed.length === given.length)
    return parsed.map((item, index) => withDroppedKeys(item, given[index]));
  if (!isPlainObject(parsed) || !isObject(given)) return parsed;
  const kept = Object.entries(parsed).map(([key, item]): [string, unknown] => [
    key,
    withDroppedKeys(item, given[key]),
  ]);
  return { ...given, ...Object.fromEntries(kept) };
}

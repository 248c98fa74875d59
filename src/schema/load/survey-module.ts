import { z } from "zod";
import { childPointer } from "../../base/index.js";
import { compilePattern } from "../model/index.js";
import { standardFormat } from "./derive-check.js";
import {
  checkDefinition,
  checksOf,
  copiedFrom,
  definitionOf,
  isExactOptional,
  isInstanceCheck,
  isZodNode,
  lazyTarget,
  literalsOf,
  nodesIn,
  pipeInput,
  statedKeywords,
  templatePattern,
  textFormOf,
  type ZodCheck,
  type ZodNode,
} from "./zod-internals.js";

/** What one pass over a module's Zod schema shows. */
export interface Survey {
  /** The containers that are used more than once, each with the field that first holds it. */
  readonly shared: Map<ZodNode, string>;
  readonly patterns: Set<RegExp>;
  /** The fields whose value a hand-written function replaces. */
  readonly transformed: Set<string>;
  /** Some rule, such as a `.refine()`, is missing from the derived schema. */
  hasHandRules: boolean;
  /** Some check is a `rule()`, which states its own keywords. */
  hasHelperRules: boolean;
  /**
   * A verdict depends on how Zod builds its output or collects its issues: a rule may see an object whose unknown keys
   * were stripped, or an intersection may forgive a key that one side rejects.
   */
  needsZodParser: boolean;
  /** The number of schemas if each shared one were written out at every use, as `z.compile` does. */
  inlinedSize: number;
  /** Parsing may give another value than it was given. */
  changesValues: boolean;
  /** Some `z.coerce.date()` would take `null` for 1 January 1970. */
  coercesDates: boolean;
  /** Many subschemas judge the same part of a value, or their number grows with its depth. */
  multipliesWork: boolean;
}

interface Visited {
  readonly path: string;
  /** Both are undefined while the node's own parts are being visited. */
  visits?: number;
  inlinedSize?: number;
}

/** A part of a module that cannot judge a model's answer. */
export class UnanswerableError extends Error {
  /** The field's name, and the Zod function at fault: what to look for in the source. */
  readonly clues: readonly string[];

  constructor(path: string, fault: string, callee = "") {
    super(`${path === "" ? "The root" : `The field ${path}`} ${fault}`);
    this.clues = [path.split("/").findLast((key) => key !== "*") ?? "", callee];
  }
}

const INSTEAD = new Map(
  Object.entries({
    date: "z.iso.date(), z.iso.datetime({ offset: true }) or z.coerce.date()",
    bigint: "z.int(), or z.coerce.bigint() for larger numbers",
    set: "z.array()",
    map: "z.record()",
    undefined: ".optional()",
    void: ".optional()",
    nan: "z.null()",
    file: "z.base64()",
    symbol: "z.string()",
    function: "z.string()",
    promise: "the schema of its value",
  }),
);
const CONTAINERS = new Set(["object", "record", "array", "tuple", "union", "intersection"]);
/** Zod's formats that check more than their pattern says. */
const BEYOND_PATTERN = new Set(["base64", "base64url", "cidrv6", "credit_card", "iban"]);
const MAX_VISITS = 20;
/** The weight of a scalar in a count of visits: judging one again costs little. */
const SCALAR_VISIT = 0.1;

/** Throws an `UnanswerableError` for a part that no JSON value can pass. */
export function surveyModule(root: ZodNode): Survey {
  const survey: Survey = {
    shared: new Map(),
    patterns: new Set(),
    transformed: new Set(),
    hasHandRules: false,
    hasHelperRules: false,
    needsZodParser: false,
    inlinedSize: 0,
    changesValues: false,
    coercesDates: false,
    multipliesWork: false,
  };
  const seen = new Map<ZodNode, Visited>();
  const intersected: ZodNode[] = [];
  let isRecursive = false;
  let stripsKeys = false;
  /** How many `z.preprocess()` functions the value has passed, any of which may have made a date of its text. */
  let preprocessors = 0;

  /** Gives the number of times that one part of a value may be judged below this node. */
  const visit = (node: unknown, path: string): number => {
    if (!isZodNode(node))
      throw new UnanswerableError(
        path,
        "is not a Zod schema. Is a call missing, as in z.string for z.string()?",
      );
    const known = seen.get(node);
    if (known) {
      if (CONTAINERS.has(definitionOf(node).type) || known.visits === undefined)
        survey.shared.set(node, known.path);
      isRecursive ||= known.visits === undefined;
      survey.inlinedSize += known.inlinedSize ?? 1;
      return known.visits ?? 1;
    }
    const entry: Visited = { path };
    const sizeBefore = survey.inlinedSize;
    seen.set(node, entry);
    const parent = copiedFrom(node);
    let visits = parent ? visit(parent, path) : visitParts(node, path);
    if (!parent) survey.inlinedSize = sizeBefore + 1 + (survey.inlinedSize - sizeBefore) * timesInlined(node);
    for (const check of checksOf(node).slice(parent ? checksOf(parent).length : 0)) {
      surveyCheck(check, path, survey);
      for (const subschema of nodesIn(statedKeywords(check))) visits += visit(subschema, path);
    }
    survey.multipliesWork ||= visits > MAX_VISITS;
    entry.inlinedSize = survey.inlinedSize - sizeBefore;
    return (entry.visits = visits);
  };

  const visitParts = (node: ZodNode, path: string): number => {
    const definition = definitionOf(node);
    const most = (counts: number[]): number => counts.reduce((a, b) => Math.max(a, b), 1);
    const inside = (...nodes: (ZodNode | null | undefined)[]): number[] =>
      nodes.map((inner) => (inner ? visit(inner, `${path}/*`) : 0));
    const coerces = "coerce" in definition && definition.coerce === true;
    if (coerces) survey.hasHandRules = survey.changesValues = true;
    survey.coercesDates ||= coerces && definition.type === "date";
    switch (definition.type) {
      case "object":
        stripsKeys ||= definition.catchall === undefined;
        return most([
          ...Object.entries(definition.shape).map(([name, field]) => visit(field, childPointer(path, name))),
          ...inside(definition.catchall),
        ]);
      case "record":
        return most(inside(definition.keyType, definition.valueType));
      case "array":
        return most([visit(definition.element, `${path}/*`)]);
      case "tuple":
        return most(inside(...definition.items, definition.rest));
      case "union": {
        const counts = definition.options.map((option) => visit(option, path));
        return "discriminator" in definition ? most(counts) : counts.reduce((a, b) => a + b, 0);
      }
      case "intersection":
        intersected.push(definition.left, definition.right);
        return visit(definition.left, path) + visit(definition.right, path);
      case "lazy":
        return visit(lazyTarget(node), path);
      case "pipe": {
        survey.hasHandRules = survey.changesValues = true;
        if (isTransform(node)) survey.transformed.add(path);
        const step = Number(pipeInput(definition) === definition.out);
        preprocessors += step;
        const visits = visit(pipeInput(definition), path);
        preprocessors -= step;
        return visits;
      }
      case "catch":
      case "success":
      case "transform":
        survey.hasHandRules = survey.changesValues = true;
        break;
      case "default":
      case "prefault":
        survey.changesValues = true;
        break;
      case "optional":
        survey.needsZodParser ||= isExactOptional(node);
        break;
      case "template_literal": {
        const pattern = templatePattern(node);
        if (pattern) survey.patterns.add(pattern);
        break;
      }
      default:
        if (!(textFormOf(node) && (coerces || preprocessors > 0))) refuseIfUnanswerable(node, path);
    }
    return "innerType" in definition ? visit(definition.innerType, path) : SCALAR_VISIT;
  };

  const visits = visit(root, "");
  survey.multipliesWork ||= isRecursive && visits >= 2;
  survey.needsZodParser ||=
    survey.hasHandRules || (stripsKeys && survey.hasHelperRules) || canRejectKeys(intersected);
  return survey;
}

/** `z.compile` writes a record's values once for each kind of key, and a tuple's optional slots twice. */
function timesInlined(node: ZodNode): number {
  const definition = definitionOf(node);
  if (definition.type === "record") return Math.max(2, literalsOf(definition.keyType).length);
  return definition.type === "tuple" ? 2 : 1;
}

/** Whether one of these schemas, or one that judges the same value for it, can reject a key for its name. */
function canRejectKeys(start: readonly ZodNode[]): boolean {
  const nodes = new Set(start);
  for (const node of nodes) {
    const definition = definitionOf(node);
    const { catchall, keyType, options, innerType, left, right } = definition as unknown as Partial<
      Record<string, unknown>
    >;
    if (isZodNode(catchall) && definitionOf(catchall).type === "never") return true;
    if (isZodNode(keyType) && (definitionOf(keyType).type !== "string" || checksOf(keyType).length > 0))
      return true;
    const target = definition.type === "lazy" ? lazyTarget(node) : undefined;
    const members = checksOf(node).map((check) => {
      const rule = statedKeywords(check);
      return [rule?.allOf, rule?.then, rule?.else, rule?.dependentSchemas];
    });
    for (const inner of nodesIn([options, innerType, left, right, target, members])) nodes.add(inner);
  }
  return false;
}

function isTransform(node: ZodNode): boolean {
  const definition = definitionOf(node);
  if (definition.type !== "pipe") return definition.type === "transform";
  return definition.transform !== undefined || isTransform(definition.in) || isTransform(definition.out);
}

/** Such as `.trim()`, which hides nothing. Zod makes a new closure for each use, so only their text is alike. */
function isZodsOwnOverwrite(check: ZodCheck): boolean {
  const textOf = (one: ZodCheck): string => String(Reflect.get(checkDefinition(one), "tx"));
  return [z.trim(), z.toLowerCase(), z.toUpperCase(), z.normalize()].some(
    (own) => textOf(own) === textOf(check),
  );
}

function refuseIfUnanswerable(node: ZodNode, path: string): void {
  const definition = definitionOf(node);
  const isBigLiteral =
    definition.type === "literal" && definition.values.some((value) => typeof value === "bigint");
  const type = isBigLiteral ? "bigint" : isInstanceCheck(node) ? "instanceof" : definition.type;
  const instead = type === "instanceof" ? "the schema of its JSON form" : INSTEAD.get(type);
  if (instead !== undefined)
    throw new UnanswerableError(
      path,
      `is z.${type}(), which no model can answer, because an answer is JSON. Write ${instead} instead.`,
      type,
    );
}

function surveyCheck(check: ZodCheck, path: string, survey: Survey): void {
  const definition = checkDefinition(check);
  const keywords = statedKeywords(check);
  survey.hasHelperRules ||= keywords !== undefined;
  for (const source of Object.keys(keywords?.patternProperties ?? {}))
    survey.patterns.add(compilePattern(source));
  switch (definition.check as string) {
    case "custom":
      if ("fn" in definition && definition.fn.constructor.name === "AsyncFunction")
        throw new UnanswerableError(
          path,
          "has an async rule, but answers are judged at once. Move the rule into a verifier.",
          "refine",
        );
      survey.hasHandRules ||=
        keywords === undefined && !("fn" in definition && definition.fn === Number.isInteger);
      break;
    case "string_format": {
      const { format, pattern } = definition as z.core.$ZodCheckStringFormatDef;
      if (standardFormat(check) !== undefined) break;
      if (pattern && (format === "regex" || "fn" in definition)) survey.patterns.add(pattern);
      survey.hasHandRules ||=
        pattern === undefined || /[imsy]/.test(pattern.flags) || BEYOND_PATTERN.has(format);
      survey.changesValues ||= format === "url";
      break;
    }
    case "overwrite":
      if (!isZodsOwnOverwrite(check)) survey.transformed.add(path);
      survey.hasHandRules = survey.changesValues = true;
      break;
    case "property":
    case "properties":
      survey.hasHandRules = true;
  }
}

import { canonicalJson, formatIssues, isList, isObject, type Issue, type Verdict } from "../../base/index.js";
import { embedSchemas, extractSchema, type SchemaObject } from "../../schema/model/index.js";
import type { Call } from "../engine/call-outcome.js";
import type { RunInfo } from "../engine/capability.js";
import { ADDS_ONLY, type Mend, type Tool, type ToolCallContext } from "./tool-contract.js";
import { type Refusal, type Refused, unfit } from "./refusal.js";

export const FINAL_RESULT = "final_result";

export interface FinalResult {
  readonly name: string | undefined;
  readonly data: unknown;
  readonly extras?: unknown;
  readonly doubts?: unknown;
  readonly continues?: boolean;
}

interface FinalResultOptions {
  /** The types to spell out as `data`, by name. With none, `data` is left open. */
  readonly schemas: ReadonlyMap<string, SchemaObject>;
  readonly needsName: boolean;
  /** Further optional arguments. */
  readonly beside?: Readonly<Record<string, SchemaObject>>;
  readonly execute: (input: FinalResult, call: ToolCallContext) => Promise<string>;
}

/** The answer tool. Its schema only informs the model: `execute` judges `data`, by the type as it is by then. */
export function finalResultTool({
  schemas,
  needsName,
  beside,
  execute,
}: FinalResultOptions): Tool<FinalResult> {
  return {
    name: FINAL_RESULT,
    description: needsName ? "Answer with `data` of the type `name`." : "Hand in your answer, as `data`.",
    inputSchema: inputSchemaFor(schemas, needsName, beside),
    annotations: ADDS_ONLY,
    final: true,
    parse: parseFinalResult,
    execute,
  };
}

export function parseFinalResult(input: unknown): Verdict<FinalResult> {
  if (!isObject(input) || input.data === undefined) {
    const message = 'Put the answer under "data", as in {"name": "the_type", "data": {…}}.';
    return { ok: false, issues: [{ code: "missing_field", path: "/data", message }] };
  }
  const { name, data, extras, doubts } = input;
  const continues = [true, false].find(
    (value) => String(value) === input.continues || value === input.continues,
  );
  return {
    ok: true,
    value: { name: typeof name === "string" ? name : undefined, data, extras, doubts, continues },
  };
}

/** The types that a `final_result` definition spells out, by name. */
export function offeredSchemas(inputSchema: SchemaObject): Map<string, SchemaObject> {
  const { name, data } = inputSchema.properties ?? {};
  const names = isObject(name) && isList(name.examples) ? name.examples.map(String) : [];
  const branches = typeof data !== "object" ? [] : names.length > 1 ? (data.anyOf ?? []) : [data];
  const offered = new Map<string, SchemaObject>();
  for (const [index, type] of names.entries()) {
    const branch = branches[index];
    if (typeof branch !== "object") continue;
    const { title, ...untitled } = branch;
    offered.set(type, extractSchema(title === type ? untitled : branch, inputSchema.$defs ?? {}));
  }
  return offered;
}

export function reportMends({ emit }: RunInfo, id: string, mends: readonly Mend[]): void {
  for (const { habit, path } of mends) emit({ kind: "mend", habit, id, path: `/data${path}` });
}

export function invalidAnswer(type: string, issues: readonly Issue[]): Refusal {
  return { cause: "unfit", reason: `The answer does not fit ${type}:\n${formatIssues(issues)}`, issues };
}

/** To accept the first of two different answers would end the run, and the model would never learn of the second's fate. */
export function refuseRivalAnswers(reply: readonly Call[]): void {
  const answers = reply.filter(({ tool, fault }) => tool === FINAL_RESULT && fault === undefined);
  if (answers.length < 2 || new Set(answers.map(({ input }) => canonicalJson(input))).size < 2) return;
  throw unfit(
    `This reply has ${answers.length} answers, and a run has only one, so none of them was used.`,
    `Call ${FINAL_RESULT} once, with one answer that holds all that you have to give.`,
  );
}

export function alreadyAnswered(): Refused {
  return unfit("An answer has been accepted already, and a run has only one. This call was not used.");
}

function inputSchemaFor(
  types: ReadonlyMap<string, SchemaObject>,
  needsName: boolean,
  beside: FinalResultOptions["beside"],
): SchemaObject {
  const { schemas, $defs } = embedSchemas(types);
  const names = [...schemas.keys()];
  const [
    only = {
      description: "The answer, as JSON that fits the output type.",
      ...(needsName && { type: "object" }),
    },
  ] = schemas.values();
  return {
    type: "object",
    properties: {
      // Not an enum: a type that is authored in the same reply may be named too.
      name: {
        type: "string",
        ...(!needsName && { description: "May be left out." }),
        ...(names.length > 0 && { examples: names }),
      },
      data:
        names.length > 1 ? { anyOf: [...schemas].map(([title, schema]) => ({ title, ...schema })) } : only,
      ...beside,
    },
    required: needsName ? ["name", "data"] : ["data"],
    ...(Object.keys($defs).length > 0 && { $defs }),
  };
}

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { GedankenError, invalidOption, isObject, refuseUnknownOptions } from "../../base/index.js";
import { checkDocument, compileSchema } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { judgeMended } from "./mend-habits.js";
import { isStandardSchema, type Judge, judgeFor } from "./standard-schema.js";
import type { Tool, ToolAnnotations, ToolCallContext } from "./tool-contract.js";

/** Zod, any other Standard Schema that can give its JSON Schema, or JSON Schema. */
export type ToolSchema = StandardSchemaV1 | SchemaObject;

export type ToolInputOf<Schema> = Schema extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Schema>
  : Record<string, unknown>;

export interface ToolOptions<Schema extends ToolSchema = SchemaObject> {
  readonly name: string;
  readonly description?: string | undefined;
  /** Describes an object. Leave it out for a tool that takes no arguments. */
  readonly input?: Schema | undefined;
  /** The fields of the result, by which tool search can find the tool. Results are not checked against it. */
  readonly output?: ToolSchema | undefined;
  /** For MCP clients, where the tool is served to one. */
  readonly annotations?: ToolAnnotations | undefined;
  /** A string reaches the model as text, anything else as JSON. Without `execute`, a call waits for a value. */
  readonly execute?: ((input: ToolInputOf<Schema>, call: ToolCallContext) => unknown) | undefined;
  /** Pause the run until a person approves the call: always, or when the function says so. */
  readonly requiresApproval?:
    | boolean
    | ((input: ToolInputOf<Schema>, call: ToolCallContext) => boolean | Promise<boolean>)
    | undefined;
}

const OPTIONS = ["name", "description", "input", "output", "annotations", "execute", "requiresApproval"];
const NO_INPUT: SchemaObject = { type: "object", properties: {} };

/** Makes a function into a tool. Arguments that do not fit `input` go back to the model, and never reach `execute`. */
export function tool<Schema extends ToolSchema = SchemaObject>(
  options: ToolOptions<Schema>,
): Tool<ToolInputOf<Schema>> {
  // A misspelt `requiresApproval` must not let a call run unapproved.
  refuseUnknownOptions(options, OPTIONS, "tool()");
  const { name, description = "", input = NO_INPUT, output, execute, requiresApproval = false } = options;
  if (typeof name !== "string" || name === "") throw invalidOption("A tool has no name. Give it one.");
  if (execute !== undefined && typeof execute !== "function")
    throw invalidOption(
      `The \`execute\` of ${name} is not a function. Give one, or leave it out to wait for a value.`,
    );
  if (typeof requiresApproval !== "boolean" && typeof requiresApproval !== "function")
    throw invalidOption(`Give the \`requiresApproval\` of ${name} as true, false or a function.`);
  const { jsonSchema, validate } = judgeOf(input, name) as Judge<ToolInputOf<Schema>>;
  if (![jsonSchema.type ?? "object"].flat().includes("object"))
    throw invalidOption(
      `The \`input\` of ${name} is not an object, and models send only objects. Make it a field of one.`,
    );
  const judge: Judge<ToolInputOf<Schema>> = {
    jsonSchema,
    validate: (value) =>
      isObject(value)
        ? validate(value)
        : { ok: false, issues: [{ code: "wrong_type", path: "", message: "Give a JSON object." }] },
  };
  return {
    name,
    description,
    inputSchema: { ...jsonSchema, type: "object" },
    outputSchema: output && judgeOf(output, name).jsonSchema,
    ...(options.annotations && { annotations: options.annotations }),
    async parse(given, onMends) {
      const { data, mends, ...verdict } = await judgeMended(given, judge);
      onMends?.(mends);
      return verdict;
    },
    execute,
    requiresApproval: requiresApproval === true ? () => true : requiresApproval || undefined,
  };
}

function judgeOf(schema: ToolSchema, name: string): Judge {
  if (isStandardSchema(schema)) return naming(name, () => judgeFor(schema));
  if (!isObject(schema) || Object.values(schema).some(isStandardSchema))
    throw invalidOption(
      `A schema of ${name} is neither Zod nor JSON Schema. Put Zod fields inside z.object({ … }).`,
    );
  const jsonSchema = naming(name, () => checkDocument(schema).schema);
  // Compiling waits for a call: a catalog may hold thousands of tools, of which a run calls a few.
  let compiled: Judge["validate"] | undefined;
  return {
    jsonSchema,
    validate: (value) => (compiled ??= compileSchema(jsonSchema))(value),
  };
}

/** Says which tool a faulty schema belongs to. */
function naming<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    throw new GedankenError(error.code, `In the tool ${name}: ${error.message}`, { issues: error.issues });
  }
}

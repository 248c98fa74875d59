import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { z } from "zod";
import { invalidOption, isObject } from "../base/index.js";
import { compileSchema, type OutputType } from "../schema/index.js";
import { reloadOutputType } from "../store/index.js";
import { label } from "../store/versions/index.js";
import type { AnsweringRun } from "./engine/answering-run.js";
import type { Call } from "./engine/call-outcome.js";
import type { Answer, Capability, VerifierDoubt } from "./engine/capability.js";
import {
  alreadyAnswered,
  FINAL_RESULT,
  finalResultTool,
  invalidAnswer,
  refuseRivalAnswers,
  reportMends,
} from "./tools/final-result.js";
import { judgeMended } from "./tools/mend-habits.js";
import { Refused } from "./tools/refusal.js";
import { type Judge, judgeFor } from "./tools/standard-schema.js";
import { AttemptsExhaustedError, formatFailures } from "./verifiers/attempts-exhausted-error.js";
import { runChecks, type Verifier } from "./verifiers/verifier.js";

/** An output type from a store, a Zod schema, or any other Standard Schema that can give its JSON Schema. */
export type OutputSchema<T = unknown> = StandardSchemaV1<unknown, T> &
  (StandardJSONSchemaV1<unknown, T> | z.core.$ZodType);

interface Checks {
  readonly verifiers?: readonly Verifier[];
  readonly maxRetries?: number;
}

/** Makes a run end in an answer of one type that the user chose. Throws at once for one that cannot serve. */
export function fixedOutput(
  schema: OutputSchema,
  { verifiers = [], maxRetries = 3 }: Checks = {},
): Capability {
  const given: Judge = isOutputType(schema) ? schema : judgeFor(schema);
  const standIn = isOutputType(schema) ? schema : standInFor(schema, given);
  // Only a type from a store has a name by which a shared list of verifiers could be meant to pass it over.
  const idle = verifiers.find(({ appliesTo }) => appliesTo?.includes(standIn.name) === false);
  if (idle !== undefined && !isOutputType(schema))
    throw invalidOption(
      `The verifier ${idle.name} would never run: this \`outputType\` has no name. Leave out its \`appliesTo\`.`,
    );
  return {
    name: "output_type",
    async start(info): Promise<AnsweringRun> {
      const { fixedTools, prompt } = info;
      const outputType = isOutputType(schema) ? await reloadOutputType(schema) : undefined;
      const judge = outputType ?? given;
      const { jsonSchema } = judge;
      const types = new Map([[standIn.name, jsonSchema]]);
      let failedAttempts = typeof info.state === "number" ? info.state : 0;
      let reply: readonly Call[] = [];
      let answer: Answer | undefined;

      async function verify(output: unknown, raised: VerifierDoubt[]): Promise<void> {
        const type = outputType ?? standIn;
        const failures = await runChecks({ settings: { verifiers }, info }, { type, output, raised });
        if (failures.length === 0) return;
        if (++failedAttempts > maxRetries)
          throw new AttemptsExhaustedError(failedAttempts, {
            lastAnswer: output,
            outputType: type,
            failures,
          });
        const reason = `The answer did not pass these checks:\n${formatFailures(failures)}`;
        throw new Refused({ cause: "check", reason }, `Mend it and call ${FINAL_RESULT} again.`);
      }

      const tool = finalResultTool({
        // A hand edit between two runs of a session must not change the tools where they are fixed.
        schemas: fixedTools ? new Map() : types,
        needsName: false,
        async execute({ data }, { callId }) {
          if (answer !== undefined) throw alreadyAnswered();
          refuseRivalAnswers(reply);
          const verdict = await judgeMended(data, judge);
          reportMends(info, callId, verdict.mends);
          if (!verdict.ok) {
            throw new Refused(
              invalidAnswer(outputType ? label(outputType) : "the output type", verdict.issues),
              `Mend it and call ${FINAL_RESULT} again.`,
            );
          }
          const doubts: VerifierDoubt[] = [];
          if (verifiers.length > 0) await verify(verdict.value, doubts);
          answer = {
            output: verdict.value,
            outputType,
            awaitingReview: false,
            ...(doubts.length > 0 && { doubts }),
          };
          return "Accepted.";
        },
      });
      return {
        instructions: `Give your answer by calling ${FINAL_RESULT}.`,
        briefing: fixedTools
          ? `The \`data\` of ${FINAL_RESULT} must fit this JSON Schema:\n${JSON.stringify(jsonSchema)}`
          : undefined,
        tools: () => [tool],
        answer: () => answer,
        state: verifiers.length > 0 ? () => failedAttempts : undefined,
        beginReply: (calls) => void (reply = calls),
        task: () => ({ prompt, types, hasHiddenTypes: false, allowText: false }),
        finish: () => `A reply in text is not an answer. Call ${FINAL_RESULT} with the answer as \`data\`.`,
      };
    },
  };
}

/** What verifiers and errors are given as the `outputType` of a schema that no store holds. */
function standInFor(schema: OutputSchema, { jsonSchema }: Judge): OutputType {
  const identity = { name: "answer", version: 0 };
  let compiled: OutputType["validate"] | undefined;
  const validate = (value: unknown) => (compiled ??= compileSchema(jsonSchema))(value);
  return {
    ...identity,
    source: "",
    zod: schema instanceof z.ZodType ? schema : z.custom((value) => validate(value).ok),
    jsonSchema,
    validate,
    toJSON: () => identity,
    "~standard": schema["~standard"] as OutputType["~standard"],
  };
}

function isOutputType(schema: OutputSchema): schema is OutputType {
  return isObject(schema) && isObject(schema["~standard"]) && schema["~standard"].vendor === "gedanken";
}

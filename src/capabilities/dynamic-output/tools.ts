import { GedankenError, isObject, Mutex, type Verdict } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { EXTRAS_INPUT } from "../extras/extras.js";
import { alreadyAnswered, type FinalResult, finalResultTool } from "../tools/final-result.js";
import { mendHabits } from "../tools/mend-habits.js";
import type { Tool, ToolCallContext } from "../tools/tool-contract.js";
import { AUTHORING_TOOLS } from "./author-tool.js";
import { byName } from "./describe-types.js";
import { DOUBTS_INPUT } from "./judge-answer.js";
import { DEACTIVATE_TOOL, LOOKUP_TOOLS } from "./manage-tools.js";
import type { Opening } from "./opening.js";
import type { OutputRun, OutputTool, OutputToolInput } from "./output-run.js";
import { refuseIfDraftGone } from "./refusals.js";

/** Gives the tools of a run as they are at each request. */
export function outputTools(
  run: OutputRun,
  {
    spellsOutTypes,
    showsAllTypes,
    withExtras,
    mayAuthor,
  }: Opening & Record<"withExtras" | "mayAuthor", boolean>,
): () => readonly Tool[] {
  const { policy, core, info } = run;
  const serially = serializer(run);
  // These callers get the authoring tools even in a frozen store, which then refuses their calls: an MCP client keeps its
  // list of tools after the store is unfrozen, and the offline model learns of a freeze from the refusal.
  const listsEvenIfFrozen =
    (info.sessionless || info.modelIsCode) && !core.isReadOnly && policy.type === undefined;
  const listsChanges = mayAuthor || listsEvenIfFrozen;
  const changing = listsChanges ? [...AUTHORING_TOOLS, ...(policy.isBatch ? [] : [DEACTIVATE_TOOL])] : [];
  const toolsFor = (isBrief: boolean): Tool[] => {
    // If the model is shown every type, it needs the lookup tools only to go back from a draft or after a lost race.
    const needsLookups = !showsAllTypes || (listsChanges && (info.fixedTools || !isBrief));
    return [...changing, ...(needsLookups ? LOOKUP_TOOLS : []), ...(policy.tools ?? [])].map(
      ({ run: work, brief, ...tool }): Tool<OutputToolInput> => ({
        ...tool,
        ...(isBrief && brief),
        parse: parserFor(tool),
        execute: serially(work),
      }),
    );
  };
  const beside = { ...(withExtras && { extras: EXTRAS_INPUT }), doubts: DOUBTS_INPUT, ...policy.beside };
  const execute = serially((_, given: FinalResult, callId) => policy.takeAnswer(run, { ...given, callId }));
  return () => {
    const offered = spellsOutTypes ? [...run.offer.types.values()].sort(byName) : [];
    const schemas = new Map(offered.map((type) => [type.name, run.asked(type).jsonSchema]));
    // A draft or a race changes the offer, so from then on the batch's cached prefix is of no use to this run.
    const keepsPrefix = info.fixedTools || (run.authorings === 0 && !run.hasLostRace);
    const answering = finalResultTool({ schemas, needsName: true, beside, execute });
    return [...toolsFor(policy.isBatch === true && keepsPrefix && !info.modelIsCode), answering];
  };
}

/** A host may run the calls of one reply side by side, and these all change the same state. */
function serializer(run: OutputRun) {
  const mutex = new Mutex();
  return <Input, Result>(work: (run: OutputRun, input: Input, callId: string) => Promise<Result>) =>
    (input: Input, call: ToolCallContext): Promise<Result> =>
      mutex.run(async () => {
        if (run.answer !== undefined && !run.reply.results?.has(call.callId)) throw alreadyAnswered();
        call.signal.throwIfAborted();
        noteCaller(run, call);
        try {
          return await work(run, input, call.callId);
        } catch (error) {
          if (error instanceof GedankenError && error.code !== "limit_exceeded") await refuseIfDraftGone(run);
          throw error;
        }
      });
}

function noteCaller(run: OutputRun, { agent, model, metadata }: ToolCallContext): void {
  const name = ["agent", agent?.name, model && `(${model})`].filter(Boolean).join(" ");
  const source = run.source ?? metadata?.source;
  run.actor = { kind: "agent", name, source: typeof source === "string" ? source : undefined };
  run.model = model;
}

/** Checks that required arguments are present and strings are strings. Only a `final` tool insists on its `reason`. */
function parserFor({ inputSchema, final }: Omit<OutputTool, "run">): Tool<OutputToolInput>["parse"] {
  const schema = inputSchema as SchemaObject;
  const needed = (schema.required ?? []).filter((key) => key !== "reason" || final);
  const fields = (schema.properties ?? {}) as Readonly<Record<string, SchemaObject>>;
  return (given, onMends): Verdict<OutputToolInput> => {
    const { value, mends } = mendHabits(given, schema);
    onMends?.(mends);
    const input = Object.fromEntries(
      Object.entries(isObject(value) ? value : {}).filter(
        ([key, field]) =>
          Object.hasOwn(fields, key) && (fields[key]?.type !== "string" || typeof field === "string"),
      ),
    );
    const issues = needed
      .filter((key) => input[key] === undefined)
      .map((key) => ({
        code: "missing_field",
        path: `/${key}`,
        message: `This argument is required. ${fields[key]?.description ?? ""}`.trim(),
      }));
    return issues.length > 0 ? { ok: false, issues } : { ok: true, value: input as OutputToolInput };
  };
}

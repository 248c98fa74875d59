import { isList, isObject } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { loadOutputType, reloadOutputType, type Snapshot, type StoredDoubt } from "../../store/index.js";
import { activeVersion, findVersion, label } from "../../store/versions/index.js";
import { splitExtras } from "../extras/extras.js";
import { invalidAnswer } from "../tools/final-result.js";
import { judgeMended } from "../tools/mend-habits.js";
import { Refused, unfit } from "../tools/refusal.js";
import type { Mend } from "../tools/tool-contract.js";
import { unknownType } from "./manage-tools.js";
import type { GivenAnswer, OutputRun, ValidAnswer } from "./output-run.js";

const MAX_DOUBTS = 50;

export const DOUBTS_INPUT: SchemaObject = {
  type: "array",
  items: {
    type: "object",
    properties: { path: { type: "string", description: "As in /a/0/b" }, message: { type: "string" } },
  },
};

export type JudgedAnswer = ValidAnswer & { readonly mends: readonly Mend[] };

/** Finds the answer's type, mends the answer and validates it. Throws the refusal for the model. */
export async function judgeAnswer(
  run: OutputRun,
  snapshot: Snapshot,
  given: GivenAnswer,
): Promise<JudgedAnswer> {
  const { offer, reply } = run;
  const name = given.name ?? (offer.types.size === 1 ? [...offer.types.keys()][0] : undefined);
  const refusedChange = name === undefined ? undefined : reply.refusedNames.get(name);
  const notMade = `This answer was not used, because your change to ${name} was not made. That call's result says what to do.`;
  if (refusedChange === "blocks_answer") throw unfit(notMade);
  const offered = name === undefined ? undefined : offer.types.get(name);
  const type = await currentType(run, snapshot, name, offered);
  if (type === undefined) throw refusedChange ? unfit(notMade) : unknownType(run, snapshot.manifest, name);

  const judge = async (under: OutputType) => {
    const { data, extras } = splitExtras(run, snapshot.manifest, under, given);
    return { type: under, extras, verdict: await judgeMended(data, run.asked(under)) };
  };
  let judged = await judge(type);
  // An answer that needs nothing of the pending draft does not wait for its review.
  const pending = offer.authored.has(type.name)
    ? undefined
    : findVersion(snapshot.manifest, type.name, type.version);
  const active = pending?.status === "draft" ? activeVersion(snapshot.manifest, type.name) : undefined;
  if (active !== undefined && (!judged.verdict.ok || pending?.migration.length === 0)) {
    const underActive = await judge(await loadOutputType(run.core, snapshot, active));
    const losesField = Object.keys(underActive.extras ?? {}).length > Object.keys(judged.extras ?? {}).length;
    if (underActive.verdict.ok && !losesField) judged = underActive;
  }
  const { verdict, extras } = judged;
  if (verdict.ok) {
    const { data, value: output, mends } = verdict;
    const { callId, continues, known } = given;
    const doubts = [...doubtsOf(given.doubts, judged.type), ...(known?.doubts ?? [])];
    const answer = { ...known, type: judged.type, data, output, mends, extras, continues, callId };
    return { ...answer, doubts: doubts.length > 0 ? doubts : undefined };
  }

  const failed = run.failedPaths.get(type.name) ?? new Set();
  run.failedPaths.set(
    type.name,
    verdict.issues.reduce((paths, { path }) => paths.add(path), failed),
  );
  const isUnseen = type.source !== offered?.source;
  const advice = [
    refusedChange
      ? `Your change to ${type.name} was not made: see that call's result.`
      : "Mend the answer and call final_result again.",
    run.mayChange(snapshot.manifest, type.name)
      ? !refusedChange && "Only if the type is wrong about the input, change it."
      : verdict.issues.some(({ code }) => code === "unknown_field") &&
        "Leave out what the type has no field for.",
    isUnseen && `\nIts schema is: ${JSON.stringify(run.asked(type).jsonSchema)}`,
  ];
  const refusal = invalidAnswer(label(type), verdict.issues);
  // A person has edited the module since the model saw it.
  const cause = isUnseen && offered !== undefined ? "race" : refusal.cause;
  throw new Refused({ ...refusal, cause }, advice.filter(Boolean).join(" "));
}

/** The named type as its module is now, since a person may have edited it during the run. */
export async function currentType(
  { offer, deactivations, policy }: OutputRun,
  snapshot: Snapshot,
  name: string | undefined,
  offered: OutputType | undefined,
): Promise<OutputType | undefined> {
  const isUsable = name !== undefined && !deactivations.has(name) && policy.type === undefined;
  const known = offered ?? (isUsable ? await offer.addHead(snapshot, name) : undefined);
  const current = known && (await reloadOutputType(known));
  if (current !== undefined) offer.types.set(current.name, current);
  return current;
}

/** A malformed doubt still tells a person to check the answer, so it is repaired and never refused. */
function doubtsOf(given: unknown, { jsonSchema }: OutputType): StoredDoubt[] {
  return (isList(given) ? given : given ? [given] : []).slice(0, MAX_DOUBTS).map((doubt): StoredDoubt => {
    const { path, message } = isObject(doubt) ? doubt : { path: "", message: doubt };
    const pointer = typeof path !== "string" ? "" : path === "" || path.startsWith("/") ? path : `/${path}`;
    const isFromArguments = /^\/data(\/|$)/.test(pointer) && jsonSchema.properties?.data === undefined;
    return {
      kind: "model",
      path: isFromArguments ? pointer.slice("/data".length) : pointer,
      message: typeof message === "string" ? message : JSON.stringify(doubt),
    };
  });
}

import { GedankenError, isObject, type JsonValue, memoized } from "../../base/index.js";
import { compileSchema, lintSchema } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import {
  authorDraft,
  changeForCandidate,
  commitRun,
  discardDrafts,
  type FieldCandidate,
  GATE_REFUSALS,
  headVersion,
  listCandidates,
  loadOutputType,
  reasonForAdding,
  saveLastError,
  type StoreCore,
  takeSnapshot,
  oneAtATime,
  withoutValues,
} from "../../store/index.js";
import { label, settingsFor } from "../../store/versions/index.js";
import { OutputRun, type ValidAnswer } from "../dynamic-output/output-run.js";
import { formatFailures } from "../verifiers/attempts-exhausted-error.js";
import { runChecks } from "../verifiers/verifier.js";

const MAX_ADDED_AT_ONCE = 100;
const LOST_RACE = new Set(["version_conflict", "change_conflict"]);

/** For each store, the additions that were refused. */
const refusals = new WeakMap<StoreCore, Set<string>>();

/**
 * After `answer` was stored, adds the fields that enough documents now have. The version passes the verifiers and the
 * gate like any other. If it does not, the facts stay in extras, and the answer stands.
 */
export async function promoteDueFields(run: OutputRun, answer: ValidAnswer): Promise<void> {
  const { core } = run;
  if (!settingsFor((await takeSnapshot(core)).manifest, answer.type.name).promoteAfter) return;
  const refused = memoized(refusals, core, () => new Set<string>());
  // Not the mutex of the type itself, which a run that was rebased still holds.
  await oneAtATime(core, `${answer.type.name} extras`, async () => {
    let limit = MAX_ADDED_AT_ONCE;
    for (;;) {
      const { candidates, mark } = await dueCandidates(run, answer.type.name, refused);
      const due = candidates.slice(0, limit);
      if (due.length === 0) return;
      const outcome = await addFields(run, answer, due);
      // One key that can be no field's name must not bar the others.
      if (outcome === "invalid" && due.length > 1) limit = 1;
      else if (outcome !== "done") for (const { key } of due) refused.add(mark(key));
    }
  });
}

async function dueCandidates(run: OutputRun, name: string, refused: ReadonlySet<string>) {
  const { core } = run;
  const snapshot = await takeSnapshot(core);
  const head = headVersion(snapshot.manifest, name);
  const { promoteAfter } = settingsFor(snapshot.manifest, name);
  const mark = (key: string): string => `${head && label(head)} ${key}`;
  if (!promoteAfter || head === undefined || !run.mayChange(snapshot.manifest, name))
    return { candidates: [], mark };
  const { properties = {} } = (await snapshot.load(head)).outputType.jsonSchema;
  const candidates = (await listCandidates(core, name)).filter(
    ({ key, count }) => count >= promoteAfter && !Object.hasOwn(properties, key) && !refused.has(mark(key)),
  );
  return { candidates, mark };
}

async function addFields(
  run: OutputRun,
  answer: ValidAnswer,
  due: readonly FieldCandidate[],
): Promise<"done" | "refused" | "invalid"> {
  const { core, actor, info } = run;
  const { name } = answer.type;
  const suggested = run.deferredFields.get(name);
  const changes = [];
  for (const { key } of due)
    changes.push(
      await changeForCandidate(core, name, key, (values) => ifItFits(suggested?.get(key), values)),
    );
  const made = [];
  try {
    const reason = reasonForAdding(due);
    const { version, head, isExisting } = await authorDraft(core, { name, changes, reason, actor });
    if (version.version === head?.version) return "refused";
    if (!isExisting) made.push(version);
    const outputType = await loadOutputType(core, await takeSnapshot(core), version);
    info.emit({ kind: "schema_authored", outputType, reason, warnings: [] });
    const added = Object.entries(answer.extras ?? {}).filter(([key]) => due.some((each) => each.key === key));
    const verdict = outputType.validate({ ...(answer.data as object), ...Object.fromEntries(added) });
    const failures = await runChecks(run, {
      ...answer,
      type: outputType,
      output: verdict.ok ? verdict.value : undefined,
    });
    if (failures.length > 0) {
      await saveLastError(
        core,
        version,
        withoutValues(formatFailures(failures), [answer.data, answer.extras]),
      );
      return "refused";
    }
    const types = [{ name, version: version.version, own: { hash: version.hash, head: head?.version } }];
    const { activated } = await commitRun(core, { actor, types, deactivations: [], hasSeen: () => true });
    if (activated.length > 0) info.emit({ kind: "schema_activated", outputType, reason });
    return "done";
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    const isInvalid = error.code.startsWith("invalid_");
    if (!LOST_RACE.has(error.code) && !GATE_REFUSALS.has(error.code) && !isInvalid) throw error;
    await discardDrafts(core, made);
    // A lost race has moved the head, so the same keys are tried again on it.
    return isInvalid ? "invalid" : "refused";
  }
}

/** The model's own schema for the field has its description and format, so it is preferred if every value fits it. */
function ifItFits(schema: unknown, values: readonly JsonValue[]): SchemaObject | undefined {
  const holder = { type: "object", properties: { value: schema } };
  if (!isObject(schema) || lintSchema(holder).errors.length > 0) return undefined;
  const validate = compileSchema(holder as SchemaObject);
  return values.every((value) => validate({ value }).ok) ? schema : undefined;
}

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { invalidOption, isObject, toPointer, type Verdict } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import { storeOf } from "../modules/output-types.js";
import { unknownSchema, versionOfSchema } from "../modules/version-of-schema.js";
import { RecordReader } from "../records/record-reader.js";
import { takeSnapshot } from "../snapshot.js";
import { versionsByName } from "../versions/versions.js";

/** The name that each schema was last found under, so that other types' answers need no search. */
const names = new WeakMap<object, string>();

/**
 * An answer under `outputType`, migrated to the version that `schema` stands for, and judged by its rules. Undefined if
 * that is another type's.
 */
export async function answerAs(
  outputType: OutputType,
  output: unknown,
  schema: StandardSchemaV1,
): Promise<Verdict<unknown> | undefined> {
  const core = storeOf(outputType);
  // An agent's fixed `outputType`, which has judged the answer already.
  if (core === undefined && Object.is(outputType.zod, schema)) return { ok: true, value: output };
  if (core === undefined) throw invalidOption("Give the verifier an output type that came from a store.");
  const snapshot = await takeSnapshot(core);
  const likely = [outputType.name, names.get(schema) ?? []].flat();
  for (const name of new Set([...likely, ...versionsByName(snapshot.manifest).keys()])) {
    const version = await versionOfSchema(snapshot, name, schema);
    if (version === undefined) continue;
    names.set(schema, name);
    if (name !== outputType.name) return undefined;
    const verdict: Verdict<unknown> =
      version.version === outputType.version
        ? { ok: true, value: output }
        : (
            await (
              await RecordReader.for(snapshot, version, { isTyped: true })
            ).fitValues({ data: output, version: outputType.version })
          ).verdict;
    // A store that holds no code has not run the module's hand-written rules.
    return verdict.ok && core.folder === undefined ? judge(schema, verdict.value) : verdict;
  }
  throw unknownSchema(undefined);
}

async function judge(schema: StandardSchemaV1, value: unknown): Promise<Verdict<unknown>> {
  const result = await schema["~standard"].validate(value);
  if (result.issues === undefined) return { ok: true, value: result.value };
  const issues = result.issues.map(({ message, path = [] }) => ({
    code: "rule_failed",
    path: toPointer(path.map((step) => String(isObject(step) ? step.key : step))),
    message,
  }));
  return { ok: false, issues };
}

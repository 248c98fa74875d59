import { destinationOf, type Issue, parsePointer, startsWith, type Verdict } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { applyChanges } from "../changes/apply-changes.js";
import { diffSchemas } from "../diff/diff-schemas.js";
import { unitingMoves } from "../migration/list-fields.js";
import { Outline } from "../migration/outline.js";
import { fieldMoves, type Migration, type MigrationStep } from "../migration/migration.js";
import { mergeKeywords } from "./merge-keywords.js";
import { pointersOf, type Transposed, transposeSteps } from "./transpose-steps.js";

/** A 2020-12 schema, with the steps that lead to it from the base. */
export interface Branch {
  readonly schema: SchemaObject;
  readonly migration: Migration;
}

export interface MergedBranches extends Transposed {
  readonly schema: SchemaObject;
}

/**
 * The schema that has the changes of both branches, with the steps that lead to it from each. The issues are the places
 * where the changes do not commute. Without a base, a field is required only if both branches require it.
 */
export function mergeBranches(
  base: SchemaObject | undefined,
  ours: Branch,
  theirs: Branch,
): Verdict<MergedBranches> {
  const uniting = [ours, theirs].flatMap(({ migration }) => unitingMoves(new Outline(base ?? {}), migration));
  const renames = (steps: Migration) => steps.filter(staysInObject).filter((step) => !uniting.includes(step));
  const steps = transposeSteps(ours.migration, theirs.migration, uniting);
  if (!steps.ok) return steps;
  const { afterOurs, afterTheirs } = steps.value;
  const issues: Issue[] = [];
  const origin = base ?? { required: [...(ours.schema.required ?? []), ...(theirs.schema.required ?? [])] };
  // With every rename made in all three, a change to a field meets the field under its new name.
  const old = withRenames(origin, renames([...ours.migration, ...afterOurs]), []);
  const [own, other] = [
    withRenames(ours.schema, renames(afterOurs), issues),
    withRenames(theirs.schema, renames(afterTheirs), issues),
  ];
  issues.push(
    ...changesUnderSteps(old, own, afterOurs, renames),
    ...changesUnderSteps(old, other, afterTheirs, renames),
  );
  const merged = mergeKeywords(old, own, other);
  const found = issues.length > 0 ? issues : merged.issues;
  return found.length > 0
    ? { ok: false, issues: found }
    : { ok: true, value: { ...steps.value, schema: merged.schema } };
}

type MoveStep = Extract<MigrationStep, { op: "move" }>;

function staysInObject(step: MigrationStep): step is MoveStep {
  const parentOf = (pointer: string) => pointer.slice(0, pointer.lastIndexOf("/") + 1);
  return step.op === "move" && parentOf(step.from) === parentOf(step.to);
}

function withRenames(schema: SchemaObject, renames: readonly MoveStep[], issues: Issue[]): SchemaObject {
  return renames.reduce((current, { from, to }) => {
    const result = applyChanges(current, [{ op: "rename", path: from, to }]);
    if (result.ok) return result.value.schema;
    if (result.issues.some(({ code }) => code === "change_conflict")) {
      const message = `One branch renames ${from} to it, and the other has another field of that name.`;
      issues.push({ code: "change_conflict", path: to, message });
    }
    return current;
  }, schema);
}

/** A rule that was written for the old values, such as a minimum in cents, may be wrong for the migrated ones. */
function changesUnderSteps(
  base: SchemaObject,
  changed: SchemaObject,
  steps: Migration,
  renames: (steps: Migration) => MoveStep[],
): Issue[] {
  if (renames(steps).length === steps.length) return [];
  const changes = diffSchemas(base, changed).filter(({ kind }) => kind !== "description_changed");
  return steps.flatMap((step, index) => {
    if (renames([step]).length > 0) return [];
    const moves = fieldMoves(renames(steps.slice(index + 1)));
    const places = pointersOf(step).map((pointer) => destinationOf(parsePointer(pointer), moves));
    const change = changes.find(({ path }) => places.some((place) => startsWith(parsePointer(path), place)));
    const message = `One branch changes its schema, and the other migrates it with ${JSON.stringify(step)}.`;
    return change ? { code: "change_conflict", path: change.path, message } : [];
  });
}

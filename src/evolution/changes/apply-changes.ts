import {
  canonicalJson,
  childPointer,
  type Issue,
  messageOf,
  parsePointer,
  toPointer,
  type Verdict,
} from "../../base/index.js";
import { toDraft2020 } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { declaredBefore } from "../migration/list-fields.js";
import type { Migration, MigrationStep } from "../migration/migration.js";
import { Outline } from "../migration/outline.js";
import { type ChangeStep, parseChanges } from "./change-step.js";
import { addField, makeOptional, removeField, renameField, requirePlace } from "./field-changes.js";
import { widen } from "./widen.js";
import { ChangeRefusal, WorkingCopy } from "./working-copy.js";

export interface ChangedSchema {
  /** In draft 2020-12. It has not been linted. */
  readonly schema: SchemaObject;
  /** A `move` for each rename and a `remove` for each removal. */
  readonly migration: Migration;
  /** The changes that the schema had already. If that is all of them, `schema` means what the given one does. */
  readonly alreadyMade: readonly ChangeStep[];
}

/**
 * Applies a list of changes, in order, to a copy of a schema. It makes all of them or none. An issue's path points into
 * the list, and a `change_conflict` shows both sides.
 *
 * `add` and `describe` reach every use of a shared definition. The other changes reach their own path only.
 */
export function applyChanges(schema: unknown, changes: unknown): Verdict<ChangedSchema> {
  const parsed = parseChanges(changes);
  if (!parsed.ok) return parsed;
  const original = new Outline(toDraft2020(schema));
  const copy = new WorkingCopy(schema);
  const migration: MigrationStep[] = [];
  const alreadyMade: ChangeStep[] = [];
  const issues: Issue[] = [];
  for (const [index, change] of parsed.value.entries()) {
    try {
      if (!applyChange(copy, change)) alreadyMade.push(change);
      // No stored record has a field that an earlier change of this list added.
      else if (declaredBefore(original, parsePointer(change.path), migration))
        migration.push(...stepsOf(change));
    } catch (error) {
      issues.push(toIssue(error, `/${index}`));
    }
  }
  if (issues.length > 0) return { ok: false, issues };
  const changed = alreadyMade.length < parsed.value.length ? copy.finish() : toDraft2020(schema);
  return { ok: true, value: { schema: changed, migration, alreadyMade } };
}

/** Says whether the schema changed. */
function applyChange(copy: WorkingCopy, change: ChangeStep): boolean {
  const path = parsePointer(change.path);
  switch (change.op) {
    case "add":
      return addField(copy, path, copy.takeDefinitions(change.schema));
    case "rename":
      return renameField(copy, path, change.to);
    case "remove":
      return removeField(copy, path);
    case "make_optional":
      return makeOptional(copy, path);
    case "widen":
      return widen(copy, path, copy.takeDefinitions(change.schema));
    case "describe": {
      const schemas = requirePlace(copy, path);
      const before = canonicalJson(schemas);
      for (const schema of schemas) {
        if (change.description === "") delete schema.description;
        else schema.description = change.description;
      }
      return canonicalJson(schemas) !== before;
    }
  }
}

function stepsOf(change: ChangeStep): MigrationStep[] {
  const { path } = change;
  if (change.op !== "rename") return change.op === "remove" ? [{ op: "remove", path }] : [];
  return [{ op: "move", from: path, to: toPointer([...parsePointer(path).slice(0, -1), change.to]) }];
}

function toIssue(error: unknown, at: string): Issue {
  if (error instanceof ChangeRefusal)
    return { code: error.code, path: childPointer(at, error.key), message: error.message };
  // The solver throws these for a malformed keyword or pattern.
  if (!(error instanceof TypeError || error instanceof SyntaxError)) throw error;
  return {
    code: "invalid_step",
    path: `${at}/schema`,
    message: `This is not a valid JSON Schema: ${messageOf(error)}.`,
  };
}

import {
  formatIssues,
  GedankenError,
  isList,
  isObject,
  type Issue,
  type JsonValue,
  parsePointer,
  toPointer,
} from "../../base/index.js";
import {
  applyChanges,
  CHANGES_SCHEMA,
  describeEvolution,
  MIGRATION_SCHEMA,
  pathAfter,
} from "../../evolution/index.js";
import { formatWarnings, type OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { changesBetween, discardDrafts, takeSnapshot, verdictsBetween } from "../../store/index.js";
import { label, requireVersion } from "../../store/versions/index.js";
import { deferAddedFields, deferNewProperties, describeDeferred } from "../extras/extras.js";
import { unfit } from "../tools/refusal.js";
import { ADDS_ONLY } from "../tools/tool-contract.js";
import { describeModule } from "./describe-types.js";
import { type Activated, author } from "./lifecycle.js";
import type { OutputRun, OutputTool, OutputToolInput } from "./output-run.js";
import { refusalFor } from "./refusals.js";
import { resumeDraft } from "./resume-draft.js";

const MAX_AUTHORINGS_A_REPLY = 3;
/** A run may also author once for each of its `maxRetries`. */
const BASE_AUTHORINGS_A_RUN = 3;

const REASON_INPUT = {
  type: "string",
  description: "What in the input called for this, in one sentence.",
} as const;

const AUTHOR_INPUT: SchemaObject = {
  type: "object",
  properties: {
    name: {
      type: "string",
      description: "The kind of input, in snake_case. An existing name makes that type's next version.",
    },
    json_schema: {
      type: "object",
      description: "The whole JSON Schema (2020-12) of one answer. Its root is an object.",
    },
    reason: REASON_INPUT,
    migration: MIGRATION_SCHEMA,
    key: {
      type: "array",
      items: { type: "string" },
      description: "JSON Pointers to the fields that say which thing a record is about, if any do.",
    },
  },
  required: ["name", "json_schema", "reason"],
};

const CHANGE_INPUT: SchemaObject = {
  type: "object",
  properties: {
    name: { type: "string", description: "The output type to change." },
    reason: REASON_INPUT,
    changes: CHANGES_SCHEMA,
  },
  required: ["name", "reason", "changes"],
};

export const AUTHORING_TOOLS: readonly OutputTool[] = [
  {
    name: "author_output_schema",
    description:
      "Write a new output type, or rewrite an existing one whole. It is your output type at once. You get back the module that will judge your answer, or the issues to mend.",
    inputSchema: AUTHOR_INPUT,
    brief: {
      description: "Write a type for a new kind of input: small, closed, each field described, few required.",
      inputSchema: bareArguments(AUTHOR_INPUT),
    },
    annotations: ADDS_ONLY,
    run: authorType,
  },
  {
    name: "change_output_schema",
    description:
      "Add, rename, remove, widen or describe fields of an existing output type, and keep the rest. The new version is your output type at once.",
    inputSchema: CHANGE_INPUT,
    brief: {
      description:
        "Add a described field for a fact that matters: {op: add, path: /a/*/b, schema}. Also widen, make_optional, describe, rename, remove.",
      inputSchema: bareArguments(CHANGE_INPUT),
    },
    annotations: ADDS_ONLY,
    run: changeType,
  },
];

/** Each argument but `migration`, with its type alone. A refusal gives the grammar of changes or migrations to a model that needs it. */
function bareArguments({
  properties: { migration: _, ...properties } = {},
  required,
}: SchemaObject): SchemaObject {
  const bare = ({ type, items }: SchemaObject): SchemaObject => ({
    type,
    ...(isObject(items) && { items: bare(items) }),
  });
  const fields = Object.entries(properties).map(
    ([name, field]) => [name, bare(field as SchemaObject)] as const,
  );
  return { type: "object", properties: Object.fromEntries(fields), required };
}

function authorType(
  run: OutputRun,
  { name, reason = "", json_schema, migration, key }: OutputToolInput,
): Promise<string> {
  return withinLimits(run, name, async () => {
    const given = withNumericBounds(json_schema);
    const schema = migration === undefined ? await deferNewProperties(run, name, given) : given;
    const proposed = await author(run, { name, reason, schema, migration, key });
    const { version, outputType, warnings } = proposed;
    const sections = [announce(proposed), describeDeferred(run, name), describeModule(outputType)];
    if (!proposed.isShared && version.base !== null) {
      const snapshot = await takeSnapshot(run.core);
      const base = requireVersion(snapshot.manifest, name, version.base);
      const changes = changesBetween((await snapshot.load(base)).outputType, outputType);
      const verdicts = await verdictsBetween(snapshot, { older: base, newer: version });
      sections.push(`Since v${base.version}:\n${describeEvolution(changes, verdicts)}`);
    }
    return [...sections, describeWarnings(warnings)].filter(Boolean).join("\n\n");
  });
}

function changeType(run: OutputRun, { name, reason = "", changes: given }: OutputToolInput): Promise<string> {
  return withinLimits(run, name, async () => {
    const { offer } = run;
    await resumeDraft(run, name);
    const [seen, own] = [offer.types.get(name), offer.authored.get(name)];
    const listed = withNumericBounds(isObject(given) ? [given] : given);
    const changes = isList(listed) ? await deferAddedFields(run, name, listed) : listed;
    if (isList(listed) && listed.length > 0 && isList(changes) && changes.length === 0)
      return describeDeferred(run, name);
    const isWholeDraft =
      seen !== undefined &&
      own !== undefined &&
      own.changes === undefined &&
      offer.shown.get(name) !== seen.version;
    const proposed = await author(
      run,
      isWholeDraft
        ? { name, reason, ...(await changeOwnDraft(run, seen, changes)) }
        : {
            name,
            reason,
            changes: isList(changes) ? [...stillWanted(own?.changes ?? [], changes), ...changes] : changes,
          },
    );
    const unseen = seen === undefined && `Its schema is: ${JSON.stringify(proposed.outputType.jsonSchema)}`;
    return [announce(proposed), describeDeferred(run, name), unseen, describeWarnings(proposed.warnings)]
      .filter(Boolean)
      .join("\n");
  });
}

/** Changes to a draft that the run wrote whole make another whole draft. */
async function changeOwnDraft(
  { core }: OutputRun,
  draft: OutputType,
  changes: unknown,
): Promise<{ schema: SchemaObject; migration: unknown; key: unknown }> {
  const result = applyChanges(draft.jsonSchema, changes);
  if (!result.ok) throw unfit(`No version was made. Mend the changes:\n${formatIssues(result.issues)}`);
  const { base, migration, key } = requireVersion(
    (await takeSnapshot(core)).manifest,
    draft.name,
    draft.version,
  );
  return {
    schema: result.value.schema,
    key: key?.flatMap((pointer) => {
      const path = pathAfter(parsePointer(pointer), result.value.migration);
      return path ? toPointer(path) : [];
    }),
    migration: base === null ? [] : [...migration, ...result.value.migration],
  };
}

/** The run's earlier changes, less those to a field that it now adds anew. */
function stillWanted(earlier: readonly JsonValue[], changes: readonly unknown[]): JsonValue[] {
  const added = new Set(changes.map((change) => isObject(change) && change.op === "add" && change.path));
  return earlier.filter(
    (change) =>
      !isObject(change) || change.op === "rename" || change.op === "remove" || !added.has(change.path),
  );
}

/** Keeps a model that only ever authors from filling the store with drafts. */
async function withinLimits(run: OutputRun, name: string, work: () => Promise<string>): Promise<string> {
  const { reply, settings, core, drafts } = run;
  const { furtherTypes = 0 } = run.policy;
  if (++reply.authorings > MAX_AUTHORINGS_A_REPLY + furtherTypes) {
    reply.refusedNames.set(name, "blocks_answer");
    throw unfit(
      `This call was not run: a reply may author or change types ${MAX_AUTHORINGS_A_REPLY + furtherTypes} times at most.`,
      "Put all the changes to one type in one call.",
    );
  }
  const limit = BASE_AUTHORINGS_A_RUN + furtherTypes + settings.maxRetries;
  if (run.authorings >= limit) {
    await discardDrafts(core, drafts);
    throw new GedankenError(
      "limit_exceeded",
      `The model authored ${limit} versions and gave no answer that passed, so the run was ended and its unused drafts were dropped. Try a stronger model.`,
    );
  }
  try {
    const result = await work();
    run.authorings++;
    return result;
  } catch (error) {
    const refused = await refusalFor(run, name, error);
    if (!reply.refusedNames.has(name)) reply.refusedNames.set(name, "other");
    throw refused;
  }
}

function announce({ version, isShared }: Activated): string {
  return isShared
    ? `That is ${label(version)}, which exists already. It is on offer.`
    : `${label(version)} is now your output type. It goes live once an answer passes under it.`;
}

function describeWarnings(warnings: readonly Issue[]): string {
  return warnings.length > 0 ? `Warnings:\n${formatWarnings(warnings)}` : "";
}

const BOUNDS = new Set(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]);

/** A bound such as 2^63 - 1 arrives as text, like any number that a double cannot hold. As a bound it may be rounded. */
function withNumericBounds(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (key, field: unknown) =>
    BOUNDS.has(key) && typeof field === "string" && /^-?\d{16}[\d.]*$/.test(field) ? Number(field) : field,
  );
}

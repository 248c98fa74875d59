import { GedankenError } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import {
  describeDeactivation,
  headVersion,
  headVersions,
  loadForShowing,
  refuseAgentDeactivation,
  takeSnapshot,
} from "../../store/index.js";
import { activeVersion, findVersion, label, listNames, type Manifest } from "../../store/versions/index.js";
import { type Refused, unfit } from "../tools/refusal.js";
import { ADDS_ONLY, READS_ONLY } from "../tools/tool-contract.js";
import { describeModule, describeType } from "./describe-types.js";
import { typeIndexOf } from "./offer.js";
import type { OutputRun, OutputTool } from "./output-run.js";

const MAX_LISTED = 20;
const MAX_FIELDS_LISTED = 30;

const NAME_INPUT: SchemaObject = {
  type: "object",
  properties: { name: { type: "string", description: "The output type's name." } },
  required: ["name"],
};

export const LOOKUP_TOOLS: readonly OutputTool[] = [
  {
    name: "list_output_schemas",
    description: "List the output types that exist, with their fields. A query gives those that match it.",
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "Words for the kind of input. Leave out to list all." },
      },
    },
    annotations: READS_ONLY,
    run: listTypes,
  },
  {
    name: "use_output_schema",
    description: "Show an existing output type in full, and put it on offer for your answer.",
    inputSchema: NAME_INPUT,
    annotations: READS_ONLY,
    run: useType,
  },
];

export const DEACTIVATE_TOOL: OutputTool = {
  name: "deactivate_output_schema",
  description: "Deactivate an output type that should no longer be used by anyone. Its records are kept.",
  inputSchema: NAME_INPUT,
  annotations: { ...ADDS_ONLY, destructiveHint: true },
  run: deactivateType,
};

async function listTypes(run: OutputRun, { query }: { query?: string }): Promise<unknown> {
  const { core, offer } = run;
  const snapshot = await takeSnapshot(core);
  const names = usableNames(run, snapshot.manifest);
  const matching = query?.trim()
    ? (await typeIndexOf(core, snapshot)).match(query, MAX_LISTED).filter((name) => names.includes(name))
    : names;
  const types = [];
  for (const name of matching.slice(0, MAX_LISTED)) {
    const head = headVersion(snapshot.manifest, name);
    const type = ownType(run, name) ?? (head && (await loadForShowing(core, snapshot, head)).outputType);
    if (type === undefined) continue;
    const { description = "", properties = {} } = type.jsonSchema;
    types.push({
      name,
      version: type.version,
      description,
      fields: Object.keys(properties).slice(0, MAX_FIELDS_LISTED),
    });
  }
  offer.noteList(snapshot.manifest);
  return { types, total: names.length };
}

async function useType(run: OutputRun, { name }: { name: string }): Promise<string> {
  const snapshot = await takeSnapshot(run.core);
  const own = ownType(run, name);
  // A draft that has been refused gives way to the head, so that the model has a way back.
  const wasRefused =
    own &&
    findVersion(snapshot.manifest, name, own.version)?.lastError &&
    headVersion(snapshot.manifest, name);
  const type = own && !wasRefused ? own : await run.offer.addHead(snapshot, name);
  if (type === undefined) throw unknownType(run, snapshot.manifest, name);
  run.deactivations.delete(name);
  const described = `On offer: ${describeType(run, snapshot.manifest, type, { withSchema: true })}`;
  return run.mayChange(snapshot.manifest) ? `${described}\n\n${describeModule(type)}` : described;
}

async function deactivateType(run: OutputRun, { name }: { name: string }): Promise<string> {
  const snapshot = await takeSnapshot(run.core);
  const { manifest } = snapshot;
  const active = activeVersion(manifest, name);
  if (active === undefined && ownType(run, name) === undefined) throw unknownType(run, manifest, name);
  try {
    if (active !== undefined) await refuseAgentDeactivation(snapshot, name, run.actor);
  } catch (error) {
    throw error instanceof GedankenError ? unfit(error.message) : error;
  }
  run.offer.remove(name);
  if (active === undefined) return `Your draft of ${name} is no longer on offer.`;
  run.deactivations.set(name, active.version);
  return `${label(active)} is no longer on offer. It is deactivated for others once this run passes; its records are kept.`;
}

export function unknownType(run: OutputRun, manifest: Manifest, name: string | undefined): Refused {
  const names = usableNames(run, manifest);
  const fault =
    name === undefined
      ? 'Give the output type\'s "name".'
      : `There is no output type ${JSON.stringify(name)} to use.`;
  const deactivation =
    name === undefined || !run.mayChange(manifest) ? undefined : describeDeactivation(manifest, name);
  const choices = [
    names.length > 0 && `Name one of ${listNames(names)}.`,
    deactivation ??
      (run.mayChange(manifest, name ?? "") && "For a new kind of input, call author_output_schema."),
  ];
  return unfit([fault, ...choices].filter(Boolean).join(" "));
}

function ownType({ offer }: OutputRun, name: string): OutputType | undefined {
  return offer.authored.has(name) || offer.isProposed(name) ? offer.types.get(name) : undefined;
}

function usableNames({ offer, deactivations, policy }: OutputRun, manifest: Manifest): string[] {
  if (policy.type !== undefined) return [policy.type];
  const shared = headVersions(manifest).flatMap(({ name }) => (deactivations.has(name) ? [] : name));
  return [
    ...new Set([
      ...offer.authored.keys(),
      ...shared,
      ...[...offer.types.keys()].filter((name) => offer.isProposed(name)),
    ]),
  ];
}

// What a run is told of the store before its prompt.
import { GedankenError } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  activeSchemas,
  describeDeactivation,
  headVersions,
  listCandidates,
  type Snapshot,
} from "../../store/index.js";
import { requireActive, settingsFor, versionsByName } from "../../store/versions/index.js";
import { byName, describeType } from "./describe-types.js";
import { AUTHORING } from "./guidance.js";
import type { OutputRun } from "./output-run.js";

/** A batch's prefix spells out every type, up to this many and this size. */
const MAX_TYPES_IN_PREFIX = 20;
const MAX_PREFIX_CHARACTERS = 60_000;
/** Types that are not on offer are still named, up to this many. A batch pays for the list once. Beyond, the model must search. */
const MAX_TYPES_NAMED = { inBatch: 200, inRun: 50 };
const MAX_DEACTIVATED_TOLD = 20;
const MAX_DESCRIPTION_CHARACTERS = 80;
const MAX_CANDIDATES_TOLD = 30;

export interface Opening {
  /** The same for every document of a batch, so that it can join the cached instructions. */
  readonly prefix?: string;
  readonly briefing?: string;
  /** The definition of `final_result` holds the schemas on offer. Otherwise they are in the text. */
  readonly spellsOutTypes: boolean;
  /** The batch's prefix has every type that the run may use. */
  readonly showsAllTypes?: boolean;
}

/** Makes the first offer. Its words stay true however the store changes, since they stay in the conversation. */
export async function openOffer(run: OutputRun, snapshot: Snapshot): Promise<Opening> {
  const { offer, info, policy } = run;
  const { type: only, isBatch = false } = policy;
  const count = headVersions(snapshot.manifest).length;
  if (count === 0 && run.core.isReadOnly && !run.settings.allowText)
    throw new GedankenError(
      "no_active_version",
      `${run.core.location} was opened read-only and has no active type, so there is nothing to answer with.`,
    );
  const fitsPrefix = isBatch && (only !== undefined || (await fitsInPrefix(run, snapshot)));
  const types =
    only === undefined
      ? await offer.addUnknown(snapshot, policy.query ?? info.prompt ?? "", fitsPrefix ? count : undefined)
      : [await offer.addShared(snapshot, requireActive(snapshot.manifest, only))];
  for (const [name, proposed] of policy.proposed ?? [])
    if (!offer.knownNames.has(name) && run.mayChange(snapshot.manifest, name))
      types.push(offer.addProposed(proposed));
  const [fault] = offer.faults.values();
  if (fault !== undefined && (only !== undefined || offer.faults.size === count)) throw fault;

  const spellsOutTypes = !info.fixedTools && (!isBatch || fitsPrefix);
  // By name, so that the prefix stays the same when a proposed type goes live.
  const offered = types
    .sort(byName)
    .map((type) => `- ${describeType(run, snapshot.manifest, type, { withSchema: !spellsOutTypes })}`);
  const onOffer = offered.length > 0 ? ["Types on offer at the start:", ...offered].join("\n") : undefined;
  const listed =
    count + types.length === 0
      ? "The store had no active output type at the start."
      : fitsPrefix || (!isBatch && types.length === count)
        ? undefined
        : await describeCatalog(run, snapshot);
  const catalog = joined(listed, describeDeactivated(run, snapshot));
  const mayWriteType =
    isBatch && !(policy.expectsFit && types.length > 0) && run.mayChange(snapshot.manifest);
  const ofInput = joined(
    mayWriteType ? `${AUTHORING}\n` : undefined,
    await describeCandidates(run, snapshot, types),
    policy.briefing,
  );
  if (!isBatch) return { briefing: joined(onOffer, catalog, ofInput), spellsOutTypes };
  return fitsPrefix
    ? { prefix: joined(onOffer, catalog), briefing: ofInput, spellsOutTypes, showsAllTypes: true }
    : { prefix: catalog, briefing: joined(onOffer, ofInput), spellsOutTypes };
}

const sizes = new WeakMap<object, number>();

async function fitsInPrefix({ core }: OutputRun, snapshot: Snapshot): Promise<boolean> {
  if (headVersions(snapshot.manifest).length > MAX_TYPES_IN_PREFIX) return false;
  const schemas = await activeSchemas(core, snapshot);
  for (const schema of schemas)
    if (!sizes.has(schema)) sizes.set(schema, JSON.stringify(schema.jsonSchema).length);
  return (
    schemas.length < 2 ||
    schemas.reduce((sum, schema) => sum + sizes.get(schema)!, 0) <= MAX_PREFIX_CHARACTERS
  );
}

/** Search goes by words, so it misses the type of a document in another language. A name does not. */
async function describeCatalog({ core, policy }: OutputRun, snapshot: Snapshot): Promise<string> {
  const heads = headVersions(snapshot.manifest);
  if (heads.length > (policy.isBatch ? MAX_TYPES_NAMED.inBatch : MAX_TYPES_NAMED.inRun))
    return `The store has ${heads.length} types, and only those that match the input are put on offer. Search with list_output_schemas, in the language of the types, before you conclude that none fits.`;
  const descriptions = new Map(
    (await activeSchemas(core, snapshot)).map(({ name, jsonSchema }) => [name, jsonSchema.description]),
  );
  const lines = heads.map(({ name }) => {
    const description = descriptions.get(name)?.replaceAll(/\s+/g, " ").slice(0, MAX_DESCRIPTION_CHARACTERS);
    return description ? `- ${name}: ${description}` : `- ${name}`;
  });
  return [
    "All types in the store at the start. To see one that is not on offer, call use_output_schema:",
    ...lines,
  ].join("\n");
}

/** A model that knew nothing of a deactivated type would write it again under another name. */
function describeDeactivated(run: OutputRun, { manifest }: Snapshot): string | undefined {
  const names = run.mayChange(manifest) ? [...versionsByName(manifest).keys()] : [];
  const deactivations = names.flatMap((name) => describeDeactivation(manifest, name) ?? []);
  return joined(
    ...deactivations.slice(-MAX_DEACTIVATED_TOLD),
    run.policy.isBatch && deactivations.length > 0
      ? "Skip an input that only a deactivated type would fit."
      : undefined,
  );
}

/** A fact is counted by its key, so later documents must use the keys that earlier ones did. */
async function describeCandidates(
  { core, policy, offer }: OutputRun,
  { manifest }: Snapshot,
  types: readonly OutputType[],
): Promise<string | undefined> {
  const lines = [];
  for (const { name } of policy.keepsExtras ? types : []) {
    if (!settingsFor(manifest, name).promoteAfter || offer.faults.has(name) || offer.isProposed(name))
      continue;
    const keys = (await listCandidates(core, name)).slice(0, MAX_CANDIDATES_TOLD).map(({ key }) => key);
    if (keys.length > 0)
      lines.push(`Keys in the extras of ${name} so far, to reuse: ${JSON.stringify(keys)}`);
  }
  return joined(...lines);
}

function joined(...texts: readonly (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

import { canonicalJson, getField, isSameJson } from "../../base/index.js";
import { author, conclude, type OutputRun, refusalFor } from "../../capabilities/index.js";
import type { Spelling } from "../../documents/index.js";
import { coreOf, discardDrafts, type Mapping, saveMapping, takeSnapshot } from "../../store/index.js";
import { findVersion, requireVersion, settingsFor } from "../../store/versions/index.js";
import { AGENT_NAME } from "../document-policy.js";
import type { VersionedMapping } from "./row-mapper.js";
import type { TableView } from "./table-view.js";
import type { TableWork } from "./table-work.js";

export interface CommittedMapping extends VersionedMapping {
  /** False for a frozen type, or where it cannot be reviewed. The mapping then serves this table only. */
  readonly isKept: boolean;
  /** Its new file, unless it is not kept or is the mapping in force. */
  readonly file?: string;
}

/**
 * Takes the type of a mapping that has passed its trial through the verifiers and the gate, and then saves the mapping.
 * Throws the refusal for the model.
 */
export async function commitMapping(
  run: OutputRun,
  { type: name, version: tried, ...rest }: Mapping,
  { reason, inForce }: { reason: string; inForce: Mapping | undefined },
): Promise<CommittedMapping> {
  const { core, offer } = run;
  const { manifest } = await takeSnapshot(core);
  const isReviewed = settingsFor(manifest, name).review === "always";
  // With `--type` no draft can be made, and so no mapping reviewed.
  const isKept = isReviewed ? run.mayChange(manifest, name) : !settingsFor(manifest, name).frozen;
  // Only versions are reviewed. So the mapping gets a draft with the same schema, which holds its rows for a person to see.
  if (isKept && isReviewed && findVersion(manifest, name, tried)?.status === "active") {
    const schema = offer.types.get(name)?.jsonSchema;
    await author(run, { name, reason, schema, carriesMapping: true }).catch(async (error: unknown) => {
      throw await refusalFor(run, name, error);
    });
  }
  const [refused] = (await conclude(run, { answers: [], withoutAnswer: name })).values();
  if (refused !== undefined) throw refused;
  await discardDrafts(core, run.drafts);

  // The review draft above, or a rebase after a lost race, may have changed the version's number.
  const number = offer.types.get(name)?.version ?? tried;
  const version = requireVersion((await takeSnapshot(core)).manifest, name, number);
  const mapping = { type: name, version: number, authoredAt: version.createdAt, reason, ...rest };
  const meaning = ({ authoredAt, steps, ask }: Mapping) => [authoredAt, steps, ask];
  const isInForce = inForce !== undefined && isSameJson(meaning(inForce), meaning(mapping));
  const file = isKept && !isInForce ? await saveMapping(core, mapping, run.actor) : undefined;
  return { mapping, version, isKept, file };
}

/**
 * Saves the mapping anew if a later table has changed what it should assume of the next. It forgets a date order that
 * the table contradicts, so that ambiguous dates then fail. A column of bare numbers takes the first currency that it
 * meets, so that no other is mixed in.
 */
export async function updateSpellings(
  { mapping, version }: VersionedMapping,
  { names, toRemember }: TableView,
  { store }: Pick<TableWork, "store">,
): Promise<void> {
  const changed = [...names].flatMap(([name, mapped]) => {
    const [known = {}, now = {}] = [getField(mapping.spellings ?? {}, mapped), getField(toRemember, name)];
    // An order is never learnt here, or one that was forgotten would come back with the next table.
    const next: Spelling = {
      ...known,
      dateOrder: known.dateOrder && now.dateOrder,
      unit: known.unit ?? (now.unit === "mixed" || now.unit === "%" ? undefined : now.unit),
    };
    return canonicalJson(next) === canonicalJson(known) ? [] : [[mapped, next] as const];
  });
  if (changed.length === 0) return;
  const core = coreOf(store);
  const { frozen, review } = settingsFor((await takeSnapshot(core)).manifest, version.name);
  if (frozen || review === "always") return;
  const spellings = { ...mapping.spellings, ...Object.fromEntries(changed) };
  const reason = "A later table writes a column in another way.";
  const own = { type: version.name, version: version.version, reason };
  await saveMapping(core, { ...mapping, ...own, spellings }, { kind: "agent", name: AGENT_NAME });
}

import { isSameJson } from "../../base/index.js";
import { author, conclude, type OutputRun, refusalFor } from "../../capabilities/index.js";
import { discardDrafts, type Mapping, saveMapping, takeSnapshot } from "../../store/index.js";
import { findVersion, requireVersion, settingsFor } from "../../store/versions/index.js";
import type { VersionedMapping } from "./row-mapper.js";

export interface CommittedMapping extends VersionedMapping {
  /** False where the run may not change the type. The mapping then serves this table only. */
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
  const isKept = run.mayChange(manifest, name);
  // Only versions are reviewed. So the mapping gets a draft with the same schema, which holds its rows for a person to see.
  if (
    isKept &&
    settingsFor(manifest, name).review === "always" &&
    findVersion(manifest, name, tried)?.status === "active"
  ) {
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

import { dirname } from "node:path";
import { shellQuoted } from "../../../base/index.js";
import { pathOf } from "../../../documents/index.js";
import { keyOf, type OpenDraft, openDrafts, type Snapshot } from "../../../store/index.js";
import { currentVersion, sharesDrafts, stampedName } from "../../../store/versions/index.js";
import { type MappingView, mappingViews } from "./mapping-views.js";

const MAX_INPUTS = 10;

/** What a person needs, beside its versions, to decide on a type. */
export interface TypeFacts {
  readonly key?: readonly string[];
  readonly drafts: readonly OpenDraft[];
  /** If so, a draft that awaits review can no longer be accepted once another version has gone live. */
  readonly sharesDrafts: boolean;
  readonly mappings: readonly MappingView[];
  /** The arguments of `gedanken extract` that cover the type's documents. Absent if there are none, or too many. */
  readonly inputs?: string;
}

export async function typeFacts(
  snapshot: Snapshot,
  name: string,
  storeFolder: string | undefined,
): Promise<TypeFacts> {
  const { manifest } = snapshot;
  return {
    key: keyOf(manifest, currentVersion(manifest, name)),
    drafts: await openDrafts(snapshot, name),
    sharesDrafts: sharesDrafts(manifest, name),
    mappings: await mappingViews(snapshot, name),
    inputs: await inputsOf(snapshot, name, storeFolder),
  };
}

async function inputsOf(
  snapshot: Snapshot,
  name: string,
  storeFolder: string | undefined,
): Promise<string | undefined> {
  const fold = await snapshot.fold("all");
  const files = [...fold.files].filter((file) =>
    fold
      .presentIn(file)
      .some(({ last }) =>
        last?.traits.versions.some((stamp) => stampedName(snapshot.manifest, stamp) === name),
      ),
  );
  // The folder that holds the store is mostly a whole project, so it never stands for the files in it.
  const inputs =
    files.length > 3 ? [...new Set(files.map((file) => (file.includes("/") ? dirname(file) : file)))] : files;
  if (inputs.length === 0 || inputs.length > MAX_INPUTS) return undefined;
  return inputs.map((input) => shellQuoted(pathOf(input, storeFolder))).join(" ");
}

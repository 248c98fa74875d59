import {
  bareKey,
  formatIssues,
  GedankenError,
  isList,
  isObject,
  isSameJson,
  messageOf,
} from "../../base/index.js";
import type { StoreCore } from "../core.js";
import { headVersion } from "../gate/pending-draft.js";
import { schemaOf } from "../modules/migration-between.js";
import { type Snapshot, transact, type Transaction } from "../snapshot.js";
import { type Actor, logEntry } from "../versions/actor.js";
import { ancestry } from "../versions/lineage.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { stampedName, stampedVersion } from "../versions/stamps.js";
import { isOvertaken, label, requireVersion, versionsOf } from "../versions/versions.js";
import { type Mapping, mappingIssues, mappingText, parseMapping } from "./mapping.js";

/** A mapping also serves a list of objects that lack up to this fraction of its columns. */
const MAX_MISSING_KEYS = 0.25;

export interface StoredMapping {
  /** From the store's folder, such as `mappings/order.1.json`. */
  readonly file: string;
  readonly mapping: Mapping;
  /** The version that it leads to, under the name and number that it has now. */
  readonly version: Version | undefined;
  /** `withdrawn`: a person has rejected its version or deactivated its type. `replaced`: another has its columns. */
  readonly state: "active" | "pending" | "withdrawn" | "replaced";
}

export interface BrokenMapping {
  readonly file: string;
  readonly reason: string;
  /** Undefined if not even these can be read. It may then be any table's. */
  readonly columns: readonly string[] | undefined;
}

/** Oldest first. */
export async function listMappings(
  snapshot: Snapshot,
): Promise<{ mappings: StoredMapping[]; broken: BrokenMapping[] }> {
  const { manifest, backend } = snapshot;
  const mappings: StoredMapping[] = [];
  const broken: BrokenMapping[] = [];
  for (const [name, text] of await backend.readMappings()) {
    const file = `mappings/${name}`;
    let given: unknown;
    try {
      given = JSON.parse(text.replace(/^\uFEFF/, ""));
      const verdict = parseMapping(given);
      if (!verdict.ok) throw new SyntaxError(`\n${formatIssues(verdict.issues)}`);
      const mapping = verdict.value;
      const version = versionOf(manifest, mapping);
      const state = dropsRestoredField(manifest, mapping, version) ? "withdrawn" : stateOf(manifest, version);
      mappings.push({ file, mapping, version, state });
    } catch (error) {
      const reason = `${file} is no valid mapping. Mend or remove it: ${messageOf(error)}`;
      const columns = isObject(given) && isList(given.columns) ? given.columns.map(String) : [];
      broken.push({ file, reason, columns: columns.length > 0 ? columns : undefined });
    }
  }
  const order = ({ version }: StoredMapping): string => version?.createdAt ?? "";
  mappings.sort(
    (a, b) => order(a).localeCompare(order(b)) || a.file.localeCompare(b.file, "en", { numeric: true }),
  );
  const identity = ({ version, mapping }: StoredMapping): string =>
    `${version?.name} ${columnsKey(mapping.columns)}`;
  // Rows follow a rollback as records do, unless an earlier mapping reads the same columns.
  const isRolledBack = ({ version }: StoredMapping): number => Number(version?.stage === "rolled_back");
  const latest = new Map(
    mappings
      .toSorted((a, b) => isRolledBack(b) - isRolledBack(a))
      .flatMap((each) => (each.state === "active" ? [[identity(each), each]] : [])),
  );
  return {
    mappings: mappings.map((each) =>
      each.state === "active" && latest.get(identity(each)) !== each ? { ...each, state: "replaced" } : each,
    ),
    broken,
  };
}

/** `authoredAt` finds a version that was renumbered. Where that never had the number, a person has edited the number. */
function versionOf(manifest: Manifest, { type: name, version, authoredAt }: Mapping): Version | undefined {
  const stamped = stampedVersion(manifest, { name, version, authoredAt });
  if (stamped?.name !== name) return stamped;
  const hadNumber = [stamped, ...(stamped.formerly ?? [])].some((each) => each.version === version);
  return hadNumber ? stamped : requireVersion(manifest, name, version);
}

/** A mapping may repeat its version's migration. Once a removal is rolled back, the column must be read again. */
function dropsRestoredField(manifest: Manifest, { steps }: Mapping, version: Version | undefined): boolean {
  if (version?.stage !== "rolled_back") return false;
  return ancestry(manifest, version.name, version.version)
    .flatMap(({ stage, migration }) => (stage === "rolled_back" ? migration : []))
    .some((undone) => undone.op === "remove" && steps.some((step) => isSameJson(step, undone)));
}

/** A mapping is reviewed with its version, and so takes its state from that. */
function stateOf(manifest: Manifest, version: Version | undefined): StoredMapping["state"] {
  if (version === undefined || version.stage === "rejected" || !headVersion(manifest, version.name))
    return "withdrawn";
  if (version.status !== "draft") return "active";
  // A pending draft stops being pending when a later draft takes in its changes. The later one then decides.
  const successor =
    version.stage === "pending"
      ? version
      : versionsOf(manifest, version.name).findLast(
          (later) =>
            later.version > version.version &&
            later.base === version.base &&
            (later.stage === "pending" || later.status !== "draft"),
        );
  if (successor === undefined || successor.stage === "rejected" || isOvertaken(manifest, successor))
    return "withdrawn";
  return successor.status === "draft" ? "pending" : "active";
}

interface TableShape {
  readonly columns: readonly string[];
  /** They are the keys of a list's items. */
  readonly areKeys: boolean;
  /** Its file's source, with its sheet if that has a name. */
  readonly name: string;
  readonly file: string;
}

/** Whether a record with this `model` was made from a table's row by a stored mapping. */
export function isMappingFile(model: string | undefined): boolean {
  return model?.startsWith("mappings/") === true;
}

/** The mapping in force for a table, of any type or of `name`. Throws if a person's edit has broken one. */
export async function findMapping(
  snapshot: Snapshot,
  { columns, areKeys, ...table }: TableShape,
  name?: string,
): Promise<StoredMapping | undefined> {
  const { mappings, broken } = await listMappings(snapshot);
  const isExact = (own: readonly string[]): boolean => columnsKey(own) === columnsKey(columns);
  const covers = (own: readonly string[]): boolean => {
    const known = new Set(own.map(bareKey));
    return (
      areKeys &&
      columns.every((key) => known.has(bareKey(key))) &&
      columns.length >= known.size * (1 - MAX_MISSING_KEYS)
    );
  };
  const inTheWay = broken.find(({ columns: own }) => own === undefined || isExact(own) || covers(own));
  if (inTheWay !== undefined) throw new GedankenError("mapping_broken", inTheWay.reason);
  const usable = mappings.filter(
    ({ state, version }) =>
      (state === "active" || state === "pending") && version?.name === (name ?? version?.name),
  );
  const exact = usable.filter(({ mapping }) => isExact(mapping.columns));
  const found = await likeliest(
    snapshot,
    exact.length > 0 ? exact : usable.filter(({ mapping }) => covers(mapping.columns)),
    table,
  );
  const fault = found && (await faultOf(snapshot, found));
  if (fault) throw new GedankenError("mapping_broken", fault);
  return found;
}

/** Customers and products may both be `id,name`. The type of the file's records wins, then one that its name has, then the latest. */
async function likeliest(
  snapshot: Snapshot,
  mappings: readonly StoredMapping[],
  { name, file }: Pick<TableShape, "name" | "file">,
): Promise<StoredMapping | undefined> {
  const typeOf = ({ version }: StoredMapping): string => version?.name ?? "";
  if (new Set(mappings.map(typeOf)).size < 2) return mappings.at(-1);
  const { manifest } = snapshot;
  const fold = await snapshot.fold("all");
  const recorded = new Set(
    fold
      .presentIn(file)
      .flatMap((row) => fold.standing(manifest, row)?.traits.versions ?? [])
      .map((stamp) => stampedName(manifest, stamp)),
  );
  const title = bareKey(name.split("/").at(-1) ?? "");
  const rank = (each: StoredMapping): number =>
    2 * Number(recorded.has(typeOf(each))) + Number(title.includes(bareKey(typeOf(each))));
  return mappings.toSorted((a, b) => rank(a) - rank(b)).at(-1);
}

/** Why a mapping does not lead to its version, if it does not. */
export async function faultOf(
  snapshot: Snapshot,
  { file, mapping, version }: StoredMapping,
): Promise<string | undefined> {
  const issues = version ? mappingIssues(mapping, await schemaOf(snapshot, version)) : [];
  return version && issues.length > 0
    ? `${file} does not lead to ${label(version)}. Mend it:\n${formatIssues(issues)}`
    : undefined;
}

/** Equal for tables with the same columns, in any order or case. */
export function columnsKey(columns: readonly string[]): string {
  return JSON.stringify(columns.map(bareKey).sort());
}

/** Writes the mapping under its type's next number, and gives its file. */
export async function addMapping(
  { backend, manifest }: Transaction,
  mapping: Mapping,
  actor: Actor,
): Promise<string> {
  const { type: name, version, reason = "" } = mapping;
  const file = nextMappingFile(name, (await backend.readMappings()).keys());
  await backend.saveMapping(file, mappingText(mapping));
  await backend.saveManifest(manifest, [
    logEntry(actor, { event: "mapped", name, version, reason, mapping: `mappings/${file}` }),
  ]);
  return `mappings/${file}`;
}

export function saveMapping(core: StoreCore, mapping: Mapping, actor: Actor): Promise<string> {
  return transact(core, (transaction) => addMapping(transaction, mapping, actor));
}

export function nextMappingFile(name: string, files: Iterable<string>): string {
  const numbers = [...files].map((file) =>
    file.startsWith(`${name}.`) ? Number.parseInt(file.slice(name.length + 1)) || 0 : 0,
  );
  return `${name}.${Math.max(0, ...numbers) + 1}.json`;
}

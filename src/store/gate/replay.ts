import {
  EVERY_ITEM,
  isList,
  isObject,
  type Issue,
  memoized,
  parsePointer,
  toPointer,
  valueAt,
} from "../../base/index.js";
import { Outline } from "../../evolution/index.js";
import { schemaOf } from "../modules/migration-between.js";
import { isExcluded, journalRecords } from "../records/journal-records.js";
import { RecordReader } from "../records/record-reader.js";
import type { Snapshot } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";

const MAX_FAULTS_TOLD = 5;
const MAX_IDS = 3;

/** What reading the records as a version shows. It holds no value of theirs, since a model or a stranger may be told. */
export interface Replay {
  readonly seen: number;
  readonly misfits: number;
  /** It ended at a record that took too long to judge. */
  readonly isCutShort?: boolean;
  /** The commonest first. */
  readonly issues: readonly Issue[];
  /** Of a few of the misfits, for a person to look at. */
  readonly recordIds: readonly string[];
}

/**
 * Reads every record, as corrected, as `target`, in flat memory. One that misfits `current` too is not counted, and
 * neither is an excluded one, unless `withExcluded`.
 */
export async function replay(
  snapshot: Snapshot,
  target: Version,
  { current, withExcluded }: { current?: Version; withExcluded?: boolean } = {},
): Promise<Replay> {
  const asTarget = await RecordReader.for(snapshot, target);
  const asCurrent = current && (await RecordReader.for(snapshot, current));
  const outlines = await Promise.all(
    [target, current ?? []].flat().map(async (version) => new Outline(await schemaOf(snapshot, version))),
  );
  const faults = new Map<string, { path: string; code: string; fault: string; records: number }>();
  const tally = { seen: 0, misfits: 0, isCutShort: false, recordIds: [] as string[] };
  records: for await (const batch of journalRecords(snapshot, target.name, "live")) {
    for (const record of batch) {
      if (!withExcluded && isExcluded(record)) continue;
      const pending = asTarget.fit(record);
      const { verdict, data } = pending instanceof Promise ? await pending : pending;
      tally.seen++;
      if (verdict.ok) continue;
      const isOlder = asTarget.stateOf(record.written).version !== target.version;
      if (asCurrent && isOlder && !(await asCurrent.fit(record)).verdict.ok) continue;
      if (++tally.misfits <= MAX_IDS) tally.recordIds.push(record.written.id);
      const own = verdict.issues.map(({ code, path }) => ({
        code,
        path: generalPointer(path, outlines),
        fault: faultOf(code, valueAt(data, parsePointer(path))),
      }));
      for (const [key, fault] of new Map(own.map((each) => [JSON.stringify(each), each])))
        memoized(faults, key, () => ({ ...fault, records: 0 })).records++;
      // The change is refused by now, and each further record could take as long again.
      if ((tally.isCutShort = current !== undefined && own.some(({ code }) => code === "too_slow")))
        break records;
    }
  }
  const commonest = [...faults.values()].sort((a, b) => b.records - a.records).slice(0, MAX_FAULTS_TOLD);
  return {
    ...tally,
    issues: commonest.map(({ code, path, fault, records }) => ({
      code,
      path,
      message: `${records} record${records === 1 ? " has" : "s have"} ${fault}.`,
    })),
  };
}

/** The keys of a dictionary are values too, so only those that a schema declares are kept. */
function generalPointer(pointer: string, outlines: readonly Outline[]): string {
  const keys: string[] = [];
  for (const key of parsePointer(pointer))
    keys.push(outlines.some((outline) => outline.at(keys)?.fields.includes(key)) ? key : EVERY_ITEM);
  return toPointer(keys);
}

/** The issue's own message may quote the value, and so may one from a hand-written rule. */
function faultOf(code: string, value: unknown): string {
  if (code === "migration_failed") return "a value here on which a step of the migration fails";
  if (value === undefined) return "no value here";
  const kind =
    value === null ? "null" : isList(value) ? "a list" : isObject(value) ? "an object" : `a ${typeof value}`;
  if (code === "unknown_field") return `${kind} here, where the version has no field`;
  return code === "wrong_type"
    ? `${kind} here, which is not the field's type`
    : `${kind} here that the version refuses (${code})`;
}

import {
  copyJson,
  formatIssues,
  GedankenError,
  type Issue,
  parsePointer,
  putValue,
  toPointer,
} from "../../base/index.js";
import { formatFailures, OutputRun, runVerifiers } from "../../capabilities/index.js";
import type { Row } from "../../documents/index.js";
import { presentDocument } from "../../models/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  followPath,
  Journey,
  loadOutputType,
  type Mapping,
  type Migrator,
  Migrators,
  type NewRecord,
  pendingDraft,
  schemaOf,
  type StoreCore,
  takeSnapshot,
  type Values,
  VersionConflict,
  type VersionStamp,
} from "../../store/index.js";
import {
  activeVersion,
  label,
  stampedVersion,
  stampOf,
  type Version,
  type VersionId,
} from "../../store/versions/index.js";
import { compileMapping, type MappedRow } from "./compile-mapping.js";
import type { RowAnswers } from "./field-asker.js";
import { mapSideBySide, type RowFailure } from "./table-work.js";

export interface RowRecord extends NewRecord {
  readonly row: Row;
  readonly type: OutputType;
  readonly output: unknown;
}

/** A mapping, and the version that it leads to. */
export interface VersionedMapping {
  readonly mapping: Mapping;
  readonly version: Version;
}

/** Turns rows into records of the type as it is now: through a mapping, and then through the type's later migrations. */
export class RowMapper {
  /** What records are written under. */
  readonly type: OutputType;
  readonly #map: (row: Row) => MappedRow;
  /** The mapping's version, if the type has moved on since. */
  readonly #from: VersionId | undefined;
  readonly #stamp: VersionStamp;
  readonly #migrator: Migrator;
  /** The mapping's `ask` fields, as JSON Pointers into `type`. */
  readonly #askedFields: readonly string[];

  private constructor(
    type: OutputType,
    map: (row: Row) => MappedRow,
    { mapping, version: from }: VersionedMapping,
    migrator: Migrator,
  ) {
    this.type = type;
    this.#map = map;
    this.#from = from.version === type.version ? undefined : from;
    this.#stamp = stampOf(from);
    this.#migrator = migrator;
    this.#askedFields = (mapping.ask ?? []).flatMap(({ fields }) =>
      fields.flatMap((pointer) => this.#follow(pointer) ?? []),
    );
  }

  /** With `isTrial`, records stay under the mapping's own version. Throws `version_conflict` if that is withdrawn. */
  static async open(
    core: StoreCore,
    { mapping, version: stamp }: VersionedMapping,
    table: Parameters<typeof compileMapping>[2],
    { isTrial = false } = {},
  ): Promise<RowMapper> {
    const snapshot = await takeSnapshot(core);
    const { manifest } = snapshot;
    const from = stampedVersion(manifest, stampOf(stamp));
    const pending =
      from?.status === "draft"
        ? from.stage === "pending"
          ? from
          : pendingDraft(manifest, from.name)
        : undefined;
    const target = isTrial ? from : (pending ?? activeVersion(manifest, from?.name ?? ""));
    if (from === undefined || target === undefined || from.stage === "rejected")
      throw new VersionConflict(`${label(stamp)} was withdrawn while the table was read`);
    const map = compileMapping(mapping, await schemaOf(snapshot, from), table);
    const migrator = await new Migrators(snapshot, from.name).between(from.version, target.version);
    return new RowMapper(
      await loadOutputType(core, snapshot, target),
      map,
      { mapping, version: from },
      migrator,
    );
  }

  /** What the mapping alone makes of the row, valid or not. */
  readonly valuesOf = (row: Row): Values | undefined => {
    try {
      return { ...this.#stamp, ...this.#map(row) };
    } catch (error) {
      if (error instanceof GedankenError) return undefined;
      throw error;
    }
  };

  /** `answers` are a model's, for the mapping's `ask` fields. Without them, as in a trial, those fields may be missing. */
  map(row: Row, answers?: RowAnswers): RowRecord | RowFailure {
    const { type } = this;
    const unasked = answers ? [] : this.#askedFields;
    try {
      const mapped = this.#map(row);
      for (const [pointer, value] of answers?.values ?? [])
        putValue(mapped.data, parsePointer(pointer), copyJson(value));
      const { data, extras } = this.#from ? this.#migrated(mapped) : mapped;
      const verdict = type.validate(data);
      const issues = verdict.ok
        ? undefined
        : verdict.issues.filter(
            ({ code, path }) =>
              code !== "missing_field" || !unasked.some((pointer) => `${pointer}/`.startsWith(`${path}/`)),
          );
      if (issues?.length)
        return {
          row,
          kind: kindOf(issues),
          reason: `The row does not fit ${label(type)}:\n${formatIssues(issues)}`,
        };
      const doubts = answers?.doubts.map((doubt) => ({ ...doubt, path: this.#follow(doubt.path) ?? "" }));
      return {
        row,
        type,
        asked: this.#from,
        data,
        extras,
        doubts,
        output: verdict.ok ? verdict.value : undefined,
        passed: type.source,
      };
    } catch (error) {
      if (!(error instanceof GedankenError) || !["migration_failed", "invalid_document"].includes(error.code))
        throw error;
      const failure = { row, kind: kindOf(error.issues) || error.code, reason: error.message };
      const isAmbiguous = ["unclear_date", "unclear_percent"].includes(error.issues?.[0]?.code ?? "");
      return isAmbiguous ? { ...failure, isMapped: true } : failure;
    }
  }

  /** A field that only a rolled-back version declares becomes an extra. */
  #migrated({ data, extras }: MappedRow): Pick<Values, "data" | "extras"> {
    const journey = new Journey({ data: this.#migrator.migrate(data), extras });
    journey.prune(this.#migrator, () => true);
    return journey;
  }

  /** Where a field of the mapping's version is in `type`. Undefined if it has been removed. */
  #follow(pointer: string): string | undefined {
    const path = followPath(parsePointer(pointer), this.#migrator.steps);
    return path && toPointer(path);
  }
}

/** Runs the verifiers on each record, and gives the rows that fail. */
export async function verifyRows(
  run: OutputRun,
  records: readonly RowRecord[],
  concurrency: number,
): Promise<RowFailure[]> {
  if (run.settings.verifiers.length === 0) return [];
  const results = await mapSideBySide(records, concurrency, ({ row, type, output }) =>
    runVerifiers(run, { type, output, prompt: () => presentDocument(row) }),
  );
  return records.flatMap(({ row }, index) => {
    const failures = results[index] ?? [];
    if (failures.length === 0) return [];
    const kind = failures.map(({ verifier }) => verifier).join();
    return { row, kind, reason: `These checks failed:\n${formatFailures(failures)}` };
  });
}

function kindOf(issues: readonly Issue[] = []): string {
  return [...new Set(issues.map(({ code, path }) => `${code} ${path.replaceAll(/\/\d+/g, "/*")}`))].join();
}

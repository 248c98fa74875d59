import {
  childPointer,
  comparableText,
  formatIssues,
  isSameJson,
  parsePointer,
  scalarsOf,
  valueAt,
} from "../../base/index.js";
import {
  checksFailed,
  countFailure,
  currentType,
  type OutputRun,
  type OutputToolInput,
  runVerifiers,
  unfit,
  unknownType,
  type VerifiedRun,
} from "../../capabilities/index.js";
import { isFailure } from "../../documents/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  describeVeto,
  findErasedRows,
  listMappings,
  type Mapping,
  mappingIssues,
  parseMapping,
  schemaOf,
  type Snapshot,
  takeSnapshot,
} from "../../store/index.js";
import { requireVersion } from "../../store/versions/index.js";
import { verifyingTypeOnly } from "../parts/part-verifiers.js";
import { Halted } from "../scheduling/budget.js";
import { RowMapper, verifyRows, type VersionedMapping } from "./row-mapper.js";
import type { TableView } from "./table-view.js";
import { FailedRows, showRow, type TableWork } from "./table-work.js";
import type { Table } from "./table.js";

/** A mapping, and the rows of a table that it fails. */
export interface TriedMapping {
  readonly mapping: Mapping;
  readonly failed: FailedRows;
}

export interface Trial extends TriedMapping {
  /** The source code of the type's module at the time. The trial's result holds only while that is unchanged. */
  readonly moduleSource: string;
}

/** Tries the mappings that a model proposes for one table on all its rows, and stores nothing. */
export class MappingTrials {
  readonly #table: Table;
  readonly #view: TableView;
  readonly #work: TableWork;
  readonly #inForce: VersionedMapping | undefined;
  latest: Trial | undefined;

  constructor(table: Table, view: TableView, work: TableWork, inForce?: VersionedMapping) {
    this.#inForce = inForce;
    this.#table = table;
    this.#view = view;
    this.#work = work;
  }

  /**
   * Takes the arguments of `map_rows`. `isRepeat` says that the model has sent the latest trial's mapping again, which is
   * not tried twice. Throws the refusal of a mapping that cannot be tried.
   */
  async try(run: OutputRun, input: OutputToolInput): Promise<{ trial: Trial; isRepeat: boolean }> {
    const snapshot = await takeSnapshot(run.core);
    const type = await namedType(run, snapshot, input.name);
    const mapping = mappingFrom(input, type, this.#view);
    await refuseIfRejected(snapshot, mapping, type);
    await verifyOwnDraft(run, type);
    if (this.latest?.moduleSource === type.source && isSameJson(this.latest.mapping, mapping))
      return { trial: this.latest, isRepeat: true };
    const version = requireVersion(snapshot.manifest, type.name, type.version);
    await this.#refuseOtherValues(run, { mapping, version });
    const failed = await this.#failingRows(run, { mapping, version });
    this.latest = { mapping, moduleSource: type.source, failed };
    return { trial: this.latest, isRepeat: false };
  }

  /** A mapping is written for the rows that the one in force fails, but takes its place for all rows of later tables. */
  async #refuseOtherValues({ core }: OutputRun, proposed: VersionedMapping): Promise<void> {
    const inForce = this.#inForce;
    const { name, status, migration } = proposed.version;
    if (inForce?.version.name !== name || isSameJson(inForce.mapping.steps, proposed.mapping.steps)) return;
    const before = await RowMapper.open(core, inForce, this.#view);
    const after = await RowMapper.open(core, proposed, this.#view, { isTrial: true });
    const steps = status === "draft" ? migration : [];
    const rewritten = steps.flatMap((step) => (step.op === "move" ? [step.from, step.to] : step.path));
    const asked = proposed.mapping.ask?.flatMap(({ fields }) => fields) ?? [];
    const exempt = new Set([...rewritten, ...asked].map((pointer) => parsePointer(pointer)[0]));
    const textOf = (data: unknown, key: string) =>
      scalarsOf(valueAt(data, [key]))
        .map(comparableText)
        .join();
    for (const row of this.#table.profile.sample) {
      const [old, now] = [before.map(row), after.map(row)];
      if (isFailure(old)) continue;
      const keys = Object.keys(old.data as object).filter((key) => !exempt.has(key));
      const changed = isFailure(now)
        ? keys[0]
        : keys.find((key) => textOf(old.data, key) !== textOf(now.data, key));
      if (changed !== undefined)
        throw unfit(
          `It ${isFailure(now) ? "fails" : `changes ${childPointer("", changed)} in`} rows that the mapping in force reads well, such as ${showRow(row)}`,
          "Keep what that mapping gives for them.",
        );
    }
  }

  /** No model is asked for the `ask` fields in a trial. If there are any, the verifiers run only when rows are stored. */
  async #failingRows(run: OutputRun, proposed: VersionedMapping): Promise<FailedRows> {
    const { concurrency, isOpen } = this.#work;
    const mapper = await RowMapper.open(run.core, proposed, this.#view, { isTrial: true });
    const failed = new FailedRows();
    for await (const rows of this.#table.rows()) {
      if (!isOpen()) throw new Halted("aborted");
      const erased = await findErasedRows(await takeSnapshot(run.core), rows, mapper.valuesOf);
      const records = [];
      for (const row of rows) {
        if (erased.has(row)) continue;
        const record = mapper.map(row);
        if (isFailure(record)) failed.add(record);
        else records.push(record);
      }
      if (!proposed.mapping.ask?.length)
        for (const failure of await verifyRows(run, records, concurrency)) failed.add(failure);
    }
    return failed;
  }
}

/** The run with each verifier shown the type alone, and no answer. */
export function withTypeChecksOnly({ info, settings }: OutputRun): VerifiedRun {
  return { info, settings: { verifiers: settings.verifiers.map(verifyingTypeOnly) } };
}

async function namedType(run: OutputRun, snapshot: Snapshot, name: string | undefined): Promise<OutputType> {
  if (!name) throw unknownType(run, snapshot.manifest, undefined);
  if (run.reply.refusedNames.has(name))
    throw unfit(`The mapping was not tried, because your change to ${name} was not made.`);
  const type = await currentType(run, snapshot, name, run.offer.types.get(name));
  if (type === undefined) throw unknownType(run, snapshot.manifest, name);
  return type;
}

function mappingFrom({ steps, ask }: OutputToolInput, type: OutputType, view: TableView): Mapping {
  const parsed = parseMapping({
    type: type.name,
    version: type.version,
    columns: view.columns,
    steps: steps ?? [],
    ask: ask ?? undefined,
    spellings: view.toRemember,
  });
  const issues = parsed.ok ? mappingIssues(parsed.value, type.jsonSchema) : parsed.issues;
  if (!parsed.ok || issues.length > 0) throw unfit(`Mend the mapping:\n${formatIssues(issues)}`);
  return parsed.value;
}

/** The same steps into a type without the rejected change are another proposal. */
async function refuseIfRejected(
  snapshot: Snapshot,
  { columns, steps, ask }: Mapping,
  type: OutputType,
): Promise<void> {
  for (const { mapping, version } of (await listMappings(snapshot)).mappings)
    if (
      version?.stage === "rejected" &&
      isSameJson([mapping.columns, mapping.steps, mapping.ask], [columns, steps, ask]) &&
      isSameJson(await schemaOf(snapshot, version), type.jsonSchema)
    )
      throw unfit(
        `${describeVeto(version)} It came with this very mapping, which only a person can bring back.`,
      );
}

/** A verifier that objects to the type itself would otherwise fail every row, and the mapping would be blamed. */
async function verifyOwnDraft(run: OutputRun, type: OutputType): Promise<void> {
  if (!run.offer.authored.has(type.name)) return;
  const failures = await runVerifiers(withTypeChecksOnly(run), { type, output: undefined });
  if (failures.length === 0) return;
  await countFailure(run, { outputType: type, lastAnswer: undefined, failures });
  throw checksFailed(failures, { mayChange: true });
}

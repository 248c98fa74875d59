// The conversation in which a model maps a table. It is the usual conversation about a document, which is the table's
// first row, with the table's profile as a briefing and one more tool, `map_rows`. A model that answers the row instead
// has declined to map the table.
import type { RunEvent } from "../../agent/index.js";
import { bareKey } from "../../base/index.js";
import {
  ADDS_ONLY,
  type OutputPolicy,
  type OutputRun,
  type OutputToolInput,
  Refused,
  runChecks,
  unfit,
} from "../../capabilities/index.js";
import type { Row } from "../../documents/index.js";
import { MIGRATION_SCHEMA } from "../../evolution/index.js";
import { presentDocument } from "../../models/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { coreOf, discardDrafts, takeSnapshot } from "../../store/index.js";
import { converse } from "../ask-model.js";
import { documentRun } from "../document-policy.js";
import type { DocumentOutcome } from "../document-work.js";
import { commitMapping, type CommittedMapping } from "./commit-mapping.js";
import { MappingTrials, type Trial, type TriedMapping, withTypeChecksOnly } from "./mapping-trials.js";
import type { VersionedMapping } from "./row-mapper.js";
import { describeTable, earlierVersions, summarizeMapping } from "./table-briefing.js";
import type { TableWork } from "./table-work.js";
import { viewOf } from "./table-view.js";
import { type Table } from "./table.js";

/** A table of any length costs at most this many requests, unless the model declines. */
const MAX_REPLIES = 3;

const MAP_INPUT: SchemaObject = {
  type: "object",
  properties: {
    name: { type: "string", description: "The output type of the records." },
    steps: {
      ...MIGRATION_SCHEMA,
      description: "Steps, in order, from a row to a record. Paths are JSON Pointers, such as /Unit Price.",
    },
    ask: {
      type: "array",
      items: {
        type: "object",
        properties: {
          fields: { type: "array", items: { type: "string" }, description: "JSON Pointers into the record." },
          columns: { type: "array", items: { type: "string" }, description: "Names of columns." },
        },
        required: ["fields", "columns"],
      },
    },
    skip: {
      type: "string",
      description: "In the place of all that: why no row of this table is worth a record.",
    },
  },
};

const MAP_ROWS = {
  name: "map_rows",
  description: "Map all rows of the table to an output type.",
  inputSchema: MAP_INPUT,
  annotations: ADDS_ONLY,
  final: true,
};

export type TableVerdict =
  | (CommittedMapping & { readonly kind: "mapped"; readonly model?: string; readonly trial: Trial })
  | { readonly kind: "skipped"; readonly reason: string; readonly model?: string }
  /** The model has dealt with the first row alone. */
  | { readonly kind: "declined"; readonly row: Row; readonly outcome: DocumentOutcome }
  | { readonly kind: "unmapped"; readonly reason: string; readonly trial?: Trial };

/** `earlier` is the mapping in force, if there is one to improve on. */
export async function writeMapping(
  table: Table,
  first: Row,
  work: TableWork,
  earlier?: TriedMapping & VersionedMapping,
): Promise<TableVerdict> {
  const core = coreOf(work.store);
  const view = viewOf(table, earlier?.mapping, work);
  const { profile } = table;
  const trials = new MappingTrials(table, view, work, earlier);
  let verdict: TableVerdict | undefined;
  /** The number of the latest reply whose mapping was tried. */
  let triedInReply = 0;
  /** The latest refusal of another tool since then. If a change of type was refused, that is why no mapping follows. */
  let otherRefusal: string | undefined;

  async function mapRows(run: OutputRun, input: OutputToolInput): Promise<string> {
    if (typeof input.skip === "string" && input.skip !== "" && !input.name)
      return end({ kind: "skipped", reason: input.skip, model: run.model });
    const isLast = run.replies >= MAX_REPLIES;
    try {
      const trial = await passTrial(input, isLast);
      const reason = `Maps the columns of ${table.name.split("/").at(-1)}.`;
      const committed = await commitMapping(run, trial.mapping, { reason, inForce: earlier?.mapping });
      if (!committed.isKept && work.models.code !== "all")
        work.onNote?.(`Its mapping is not kept, because this run may not change ${trial.mapping.type}.`);
      return end({ kind: "mapped", ...committed, model: run.model, trial });
    } catch (error) {
      if (!(error instanceof Refused) || !isLast || error.refusal.cause === "race") throw error;
      return end({ kind: "unmapped", reason: otherRefusal ?? error.refusal.reason, trial: trials.latest });
    }
  }

  /** A mapping that fails some rows passes in the last reply, or when it is sent again: the model then blames the rows. */
  async function passTrial(input: OutputToolInput, isLast: boolean): Promise<Trial> {
    const { trial, isRepeat } = await trials.try(run, input);
    [triedInReply, otherRefusal] = [run.replies, undefined];
    const failures = trial.failed.sources.size;
    const somePass = failures < table.count;
    if (failures === 0 || (somePass && (isRepeat || isLast))) return trial;
    // A model that repeats a mapping which fails every row gets one more reply.
    if (isRepeat) run.replies = MAX_REPLIES;
    throw unfit(
      `${failures} of ${table.count} rows fail:\n${trial.failed.describe()}`,
      somePass
        ? "Mend the mapping or the type. If those rows are at fault, send the same mapping again."
        : "Mend the mapping.",
    );
  }

  function end(result: TableVerdict): string {
    verdict = result;
    run.answer = { output: undefined, outputType: undefined, awaitingReview: false };
    return result.kind === "unmapped" ? "The table has no mapping." : "Accepted.";
  }

  const snapshot = await takeSnapshot(core);
  const { promoteAfter = 0 } = snapshot.manifest.settings.all;
  const pastVersions = work.models.code === "none" ? [] : await earlierVersions(snapshot);
  const inForce =
    earlier && work.models.code !== "none" ? await summarizeMapping(snapshot, earlier) : undefined;
  const policy: Partial<OutputPolicy> = {
    expectsFit: false,
    sightings: {
      inputs: profile.rows,
      having(key) {
        const column = profile.columns.find((each) => bareKey(each) === bareKey(key));
        return column === undefined ? undefined : profile.filled(column);
      },
    },
    checker: (own) => (subject) =>
      runChecks(subject.data === undefined ? withTypeChecksOnly(own) : own, subject),
    task: () => ({
      document: first,
      table: {
        ...view,
        name: table.name,
        sample: [
          ...new Set([
            ...profile.sample,
            ...(earlier?.failed.examples ?? []),
            ...(trials.latest?.failed.examples ?? []),
          ]),
        ],
        somePassed:
          triedInReply === run.replies && (trials.latest?.failed.sources.size ?? Infinity) < table.count,
        first,
        isCommon: (key) =>
          !view.columns.includes(key) || profile.filled(key) >= Math.min(promoteAfter, profile.rows),
        earlier: pastVersions,
        inForce,
      },
    }),
  };
  const offersMapping = !work.rowByRow || work.models.code === "all";
  const briefing =
    work.models.code === "all"
      ? undefined
      : await describeTable(table, view, { first, work, earlier, offersMapping });
  const tools = offersMapping ? [{ ...MAP_ROWS, run: mapRows }] : [];
  const run = documentRun({ document: first, tools, policy }, work);
  const onEvent = (event: RunEvent): void => {
    const isOtherRefusal = event.kind === "tool_result" && event.isError && event.tool !== MAP_ROWS.name;
    if (isOtherRefusal && typeof event.value === "string") otherRefusal = event.value;
    work.onEvent?.(event);
  };
  const prompt = presentDocument(first, briefing);
  const outcome = (await converse(run, { prompt }, { ...work, onEvent })) as DocumentOutcome;

  if (verdict?.kind === "unmapped") await discardDrafts(core, run.drafts);
  if (verdict !== undefined) return verdict;
  // Otherwise the failure may be the first row's alone. The offline model, though, has no other way to read a row.
  const isTableFailure = trials.latest !== undefined || (earlier !== undefined && work.models.code === "all");
  return isTableFailure && outcome.kind === "failed"
    ? { kind: "unmapped", reason: outcome.reason }
    : { kind: "declined", row: first, outcome };
}

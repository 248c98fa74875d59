import { EVERY_ITEM, GedankenError, invalidOption, isList, refuseUnknownOptions } from "../../base/index.js";
import { fieldAt } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import {
  AGENT_AUTHOR,
  coreOf,
  type Correction,
  readRecords,
  type RecordView,
  schemaOf,
  type Store,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { currentVersion } from "../../store/versions/index.js";
import { matchSources } from "./match-sources.js";
import { checkGold, type Gold, type GoldEntry, toGold } from "./parse-gold.js";
import type { PartialGold, ScoredDocument, Scores } from "./score-documents.js";

const MAX_NAMED = 8;

export interface Evaluation extends Scores {
  /** The gold's documents, those without a record included. */
  readonly documents: number;
  /** Gold sources that have no record, whose values count as missing. `candidates` are sources that fit equally well. */
  readonly unmatched: readonly { readonly source: string; readonly candidates: readonly string[] }[];
  /** Records that the gold does not speak of. They are not scored. */
  readonly withoutGold: number;
  /** Fields of the gold that the type has no place for. Their values count as missing. */
  readonly notInType: readonly string[];
  /** With `compare`: the same for the other store. */
  readonly compared?: Evaluation;
}

export interface EvaluateOptions {
  /** By default, the records that a person has confirmed, and the values that they corrected. */
  readonly gold?: readonly GoldEntry[] | undefined;
  /** Another store to score against the same gold, such as one that another model filled. */
  readonly compare?: Store | undefined;
}

/** Scores what the model gave, before any correction, as `gedanken eval` does. Throws `no_gold` if nothing can be scored. */
export async function evaluateRecords(
  store: Store,
  name: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  refuseUnknownOptions(options, ["gold", "compare"], "evaluateRecords()");
  const { gold: entries, compare } = options;
  if (entries !== undefined && !isList(entries)) throw invalidOption("`gold` is a list of { source, data }.");
  const placed = entries?.map((entry, index) => ({ entry, place: `Item ${index + 1} of \`gold\`` }));
  const checked = placed && checkGold(placed, "`gold`", invalidOption);
  const sources = new Map<string, string | undefined>();
  if (checked?.some(({ id }) => id))
    for await (const { id, source } of readRecords(coreOf(store), name)) sources.set(id, source);
  const given = checked && toGold(checked, sources);
  const { evaluation, gold, partial } = given
    ? { evaluation: await evaluateGold(coreOf(store), name, given), gold: given, partial: undefined }
    : await evaluateReviewed(coreOf(store), name);
  if (compare === undefined) return evaluation;
  return { ...evaluation, compared: await evaluateGold(coreOf(compare), name, gold, { reviewed: partial }) };
}

/** See `scoreDocuments` for `reviewed`. */
async function evaluateGold(
  core: StoreCore,
  name: string,
  gold: Gold,
  options: { readonly reviewed?: PartialGold } = {},
): Promise<Evaluation> {
  const schema = await schemaOfType(core, name);
  const stored = new Set<string>();
  for await (const { source } of readRecords(core, name, { uncorrected: true }))
    if (source !== undefined) stored.add(source);
  const matches = matchSources(gold.keys(), [...stored]);

  type Growing = { readonly source: string; expected: unknown[]; actual: RecordView[] };
  const documents: Growing[] = [];
  const bySource = new Map<string | undefined, Growing>();
  const unmatched: { source: string; candidates: readonly string[] }[] = [];
  for (const [source, expected] of gold) {
    const match = matches.get(source) ?? { candidates: [] };
    if (match.sources === undefined && expected.length > 0)
      unmatched.push({ source, candidates: match.candidates });
    // Two spellings of one source are one document.
    let document = match.sources && bySource.get(match.sources[0]);
    if (document === undefined) documents.push((document = { source, expected: [], actual: [] }));
    document.expected = [...document.expected, ...expected];
    for (const each of match.sources ?? []) bySource.set(each, document);
  }
  let withoutGold = 0;
  for await (const record of readRecords(core, name, { uncorrected: true }))
    if (bySource.get(record.source)?.actual.push(record) === undefined) withoutGold++;
  const scores = await score(documents, options);
  const inGold = Object.entries(scores.fields).filter(
    ([, { correct, wrong, missing }]) => correct + wrong + missing > 0,
  );
  const notInType = inGold.flatMap(([field, { correct, wrong, extra }]) =>
    correct + wrong + extra > 0 || holdsScalars(schema, field) ? [] : field,
  );
  if (notInType.length > 0 && notInType.length === inGold.length) {
    const own = fieldAt(schema, "")?.fields.map((field) => `/${field}`) ?? [];
    throw new GedankenError(
      "no_gold",
      `The gold does not fit ${name} in ${core.location}. It has ${notInType.slice(0, MAX_NAMED).join(", ")}, and the type has ${own.slice(0, MAX_NAMED).join(", ")}. Write its data as \`gedanken export ${name} --with-source\` does.`,
    );
  }
  return { ...scores, documents: documents.length, unmatched, withoutGold, notInType };
}

/** The items of a list of scalars count under the list's own path. */
function holdsScalars(schema: SchemaObject, field: string): boolean {
  const outline = fieldAt(schema, field);
  const inner = outline?.types.includes("array") ? outline.child(EVERY_ITEM) : outline;
  return (
    inner !== undefined &&
    (inner.types.length === 0 || inner.types.some((type) => !["object", "null"].includes(type)))
  );
}

/** Scoring has a dependency, which loads on first use. */
async function score(
  documents: readonly ScoredDocument[],
  options: { reviewed?: PartialGold },
): Promise<Scores> {
  return (await import("./score-documents.js")).scoreDocuments(documents, options);
}

/**
 * Scores what the model gave against the records that a person has confirmed and, of the others, against only the
 * corrected values. `gold` has those that have a source, for scoring another store.
 */
export async function evaluateReviewed(
  core: StoreCore,
  name: string,
): Promise<{ evaluation: Evaluation; gold: Gold; partial: PartialGold; confirmed: number }> {
  await schemaOfType(core, name);
  const reviewed = new Map<string, RecordView>();
  const partial = new Map<unknown, Correction[]>();
  let withoutGold = 0;
  for await (const record of readRecords(core, name)) {
    const checked =
      record.corrections?.filter(({ unplaced, author }) => !unplaced && author !== AGENT_AUTHOR) ?? [];
    if (record.issues !== undefined || (record.confirmed === undefined && checked.length === 0))
      withoutGold++;
    else {
      reviewed.set(record.id, record);
      if (record.confirmed === undefined) partial.set(record.data, checked);
    }
  }
  if (reviewed.size === 0)
    throw new GedankenError(
      "no_gold",
      `Nobody has confirmed or corrected a record of ${name}, so there is nothing to score against. Review some in \`gedanken ui\`, or give --gold FILE.`,
    );
  const documents: ScoredDocument[] = [];
  const gold = new Map<string, unknown[]>();
  for await (const record of readRecords(core, name, { uncorrected: true })) {
    const { id, source } = record;
    if (!reviewed.has(id)) continue;
    const data = reviewed.get(id)?.data;
    documents.push({ source: source ?? id, expected: [data], actual: [record] });
    if (source !== undefined) gold.set(source, [...(gold.get(source) ?? []), data]);
  }
  const scores = await score(documents, { reviewed: partial });
  return {
    evaluation: {
      ...scores,
      documents: new Set(documents.map(({ source }) => source)).size,
      unmatched: [],
      notInType: [],
      withoutGold,
    },
    gold,
    partial,
    confirmed: reviewed.size - partial.size,
  };
}

async function schemaOfType(core: StoreCore, name: string): Promise<SchemaObject> {
  const snapshot = await takeSnapshot(core);
  return schemaOf(snapshot, currentVersion(snapshot.manifest, name));
}

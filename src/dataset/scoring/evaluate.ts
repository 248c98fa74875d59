import { GedankenError } from "../../base/index.js";
import {
  AGENT_AUTHOR,
  type Correction,
  readRecords,
  type RecordView,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { currentVersion } from "../../store/versions/index.js";
import { matchSources } from "./match-sources.js";
import type { Gold } from "./parse-gold.js";
import { type PartialGold, type ScoredDocument, scoreDocuments, type Scores } from "./score-documents.js";

export interface Evaluation extends Scores {
  /** The gold's documents, those without a record included. */
  readonly documents: number;
  /** Gold sources that have no record, whose values count as missing. `candidates` are sources that fit equally well. */
  readonly unmatched: readonly { readonly source: string; readonly candidates: readonly string[] }[];
  /** Records that the gold does not speak of. They are not scored. */
  readonly withoutGold: number;
}

/** Scores what the model gave, before any correction, against gold records. See `scoreDocuments` for `reviewed`. */
export async function evaluateGold(
  core: StoreCore,
  name: string,
  gold: Gold,
  options: { readonly reviewed?: PartialGold } = {},
): Promise<Evaluation> {
  await requireType(core, name);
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
  return {
    ...scoreDocuments(documents, options),
    documents: documents.length,
    unmatched,
    withoutGold,
  };
}

/**
 * Scores what the model gave against the records that a person has confirmed and, of the others, against only the
 * corrected values. `gold` has those that have a source, for scoring another store.
 */
export async function evaluateReviewed(
  core: StoreCore,
  name: string,
): Promise<{ evaluation: Evaluation; gold: Gold; partial: PartialGold; confirmed: number }> {
  await requireType(core, name);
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
  const scores = scoreDocuments(documents, { reviewed: partial });
  return {
    evaluation: {
      ...scores,
      documents: new Set(documents.map(({ source }) => source)).size,
      unmatched: [],
      withoutGold,
    },
    gold,
    partial,
    confirmed: reviewed.size - partial.size,
  };
}

async function requireType(core: StoreCore, name: string): Promise<void> {
  currentVersion((await takeSnapshot(core)).manifest, name);
}

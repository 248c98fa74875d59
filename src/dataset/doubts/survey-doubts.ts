import { memoized } from "../../base/index.js";
import { askVerifier, type Verifier } from "../../capabilities/index.js";
import type { OutputType } from "../../schema/index.js";
import { keyOf, readRecords, type RecordView, type StoreCore, takeSnapshot } from "../../store/index.js";
import { currentVersion, requireVersion } from "../../store/versions/index.js";
import { everyRecord } from "../select-records.js";
import { withTexts } from "../with-texts.js";
import { DoubtFinder, type LearnedRelation, needsLocating } from "./doubt-finder.js";
import { type Doubt, doubtOf, scoreOf } from "./doubt.js";

/** To judge one record, this much of the other documents is searched to learn what is usually found. */
const SAMPLE = { records: 1000, characters: 2_000_000 };
/** The relations of a type are listed from this many of its records. */
const MAX_LISTED_FROM = 5000;

export interface RankedRecord {
  readonly record: RecordView;
  readonly doubts: readonly Doubt[];
}

/** Each of `records`, by default the type's, with its doubts. What is usual is first learned from all, in a pass of its own. */
export async function* withDoubts(
  core: StoreCore,
  name: string,
  records: AsyncIterable<RecordView> = readRecords(core, name),
  verifiers: readonly Verifier[] = [],
): AsyncGenerator<RankedRecord> {
  const finder = await finderFor(core, name);
  for await (const { record, text } of withTexts(core, everyRecord(core, name), needsLocating))
    finder.put({ ...record, id: slotOf(record) }, text);
  const verified = await verifierDoubts(core, name, verifiers);
  for await (const { record, text } of withTexts(core, records, () => verifiers.length > 0))
    yield { record, doubts: await verified(record, text, finder.doubtsOf(slotOf(record))) };
}

/** A held answer has the id of the record that it would replace. */
export function slotOf({ id, held }: Pick<RecordView, "id" | "held">): string {
  return held ? `${id} held` : id;
}

/** Those of `records` that have doubts, the most doubtful first. Only those are held in memory. */
export async function rankByDoubts(...given: Parameters<typeof withDoubts>): Promise<RankedRecord[]> {
  const ranked: (RankedRecord & { score: number })[] = [];
  for await (const each of withDoubts(...given))
    if (each.doubts.length > 0) ranked.push({ ...each, score: scoreOf(each.doubts) });
  return ranked.sort((a, b) => b.score - a.score);
}

/** One record's doubts. Any record may be its twin, so it reads all of them, but few of their texts. */
export async function doubtsOfOne(
  core: StoreCore,
  own: RecordView,
  { text: ownText, verifiers = [] }: { text?: string; verifiers?: readonly Verifier[] },
): Promise<readonly Doubt[]> {
  const finder = await finderFor(core, own.name, own.held && own.version);
  let [records, characters] = [0, 0];
  let lastText: string | undefined;
  const needsText = (): boolean => records < SAMPLE.records && characters < SAMPLE.characters;
  for await (const { record, text } of withTexts(core, readRecords(core, own.name), needsText)) {
    finder.put(record, needsText() ? text : undefined);
    if (text !== lastText) characters += text?.length ?? 0;
    lastText = text;
    records++;
  }
  finder.put(own, ownText);
  return (await verifierDoubts(core, own.name, verifiers))(own, ownText, finder.doubtsOf(own.id));
}

export async function relationsOf(core: StoreCore, name: string): Promise<LearnedRelation[]> {
  const finder = await finderFor(core, name);
  let records = 0;
  for await (const record of readRecords(core, name)) {
    finder.put(record);
    if (++records >= MAX_LISTED_FROM) break;
  }
  return finder.relations();
}

async function finderFor(core: StoreCore, name: string, draft?: number): Promise<DoubtFinder> {
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const version =
    draft === undefined ? currentVersion(manifest, name) : requireVersion(manifest, name, draft);
  return new DoubtFinder((await snapshot.load(version)).outputType.jsonSchema, keyOf(manifest, version));
}

/** Gives a function that adds to a record's doubts those that the verifiers raise, and one for each that it fails. */
async function verifierDoubts(core: StoreCore, name: string, verifiers: readonly Verifier[]) {
  const snapshot = await takeSnapshot(core);
  const applying = verifiers.filter(({ appliesTo }) => appliesTo?.includes(name) ?? true);
  const current = currentVersion(snapshot.manifest, name).version;
  const types = new Map<number, Promise<{ outputType: OutputType }>>();
  return async (
    record: RecordView,
    prompt: string | undefined,
    found: readonly Doubt[],
  ): Promise<readonly Doubt[]> => {
    if (applying.length === 0 || record.confirmed || record.excluded || record.issues) return found;
    const version = record.held ? record.version : current;
    const { outputType } = await memoized(types, version, () =>
      snapshot.load(requireVersion(snapshot.manifest, name, version)),
    );
    const input = {
      outputType,
      output: record.data,
      prompt,
      context: {},
      signal: new AbortController().signal,
    };
    const raised = await Promise.all(
      applying.map(async (each) => {
        const { passed, message, doubts } = await askVerifier(each, input);
        return [...(passed ? [] : [{ path: "", message }]), ...doubts].map((doubt) => ({
          ...doubtOf("verifier", doubt.path, `${each.name} says: ${doubt.message}`),
          verifier: each.name,
        }));
      }),
    );
    return [...found, ...raised.flat()].sort((a, b) => b.weight - a.weight);
  };
}

import { readRecords, type RecordView, type StoreCore, takeSnapshot } from "../../store/index.js";
import { currentVersion, requireVersion } from "../../store/versions/index.js";
import { everyRecord } from "../select-records.js";
import { withTexts } from "../with-texts.js";
import { DoubtFinder } from "./doubt-finder.js";
import { type Doubt, scoreOf } from "./doubt.js";

/** To judge one record, this much of the type is read to learn what is usual. */
const SAMPLE = { records: 1000, characters: 2_000_000 };

export interface RankedRecord {
  readonly record: RecordView;
  readonly doubts: readonly Doubt[];
}

/** Each of `records`, by default the type's, with its doubts. What is usual is first learned from all, in a pass of its own. */
export async function* withDoubts(
  core: StoreCore,
  name: string,
  records: AsyncIterable<RecordView> = readRecords(core, name),
): AsyncGenerator<RankedRecord> {
  const finder = await finderFor(core, name);
  for await (const { record, text } of withTexts(core, everyRecord(core, name)))
    if (record.issues === undefined) finder.add(record, text);
  for await (const record of records) yield { record, doubts: finder.doubtsOf(record.id) };
}

/** Those of `records` that have doubts, the most doubtful first. Only those are held in memory. */
export async function rankByDoubts(
  core: StoreCore,
  name: string,
  records: AsyncIterable<RecordView>,
): Promise<RankedRecord[]> {
  const ranked: (RankedRecord & { score: number })[] = [];
  for await (const each of withDoubts(core, name, records))
    if (each.doubts.length > 0) ranked.push({ ...each, score: scoreOf(each.doubts) });
  return ranked.sort((a, b) => b.score - a.score);
}

/** A finder that knows one record, and judges it by the first of its type's others rather than by all. */
export async function sampleDoubts(
  core: StoreCore,
  own: RecordView,
  ownText: string | undefined,
): Promise<DoubtFinder> {
  const finder = await finderFor(core, own.name, own.held && own.version);
  finder.add(own, ownText);
  let [records, characters] = [0, 0];
  let lastText = ownText;
  for await (const { record, text } of withTexts(core, readRecords(core, own.name))) {
    if (record.id !== own.id && record.issues === undefined) finder.add(record, text);
    if (text !== lastText) characters += text?.length ?? 0;
    lastText = text;
    if (++records >= SAMPLE.records || characters >= SAMPLE.characters) break;
  }
  return finder;
}

async function finderFor(core: StoreCore, name: string, draft?: number): Promise<DoubtFinder> {
  const snapshot = await takeSnapshot(core);
  const version =
    draft === undefined
      ? currentVersion(snapshot.manifest, name)
      : requireVersion(snapshot.manifest, name, draft);
  return new DoubtFinder((await snapshot.load(version)).outputType.jsonSchema);
}

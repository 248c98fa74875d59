import { setImmediate } from "node:timers/promises";
import { readTexts, type RecordView, type StoreCore } from "../store/index.js";

const MAX_BATCH = 500;
/** About how many characters of documents are held at once. */
const BATCH_CHARACTERS = 500_000;

/** Each record with the kept text of its document. The texts are read in batches, sized by those read so far. */
export async function* withTexts(
  core: StoreCore,
  records: AsyncIterable<RecordView>,
  needsText: (record: RecordView) => boolean = () => true,
): AsyncGenerator<{ record: RecordView; text: string | undefined }> {
  let batch: RecordView[] = [];
  let size = 8;
  let texts = new Map<string, string>();
  const flush = async (): Promise<{ record: RecordView; text: string | undefined }[]> => {
    const documents = batch.filter(needsText).flatMap(({ document }) => document ?? []);
    // A long document's records fill many batches.
    if (!documents.every(({ hash }) => texts.has(hash))) texts = await readTexts(core, documents);
    const longest = [...texts.values()].reduce((most, { length }) => Math.max(most, length), 1);
    size = Math.min(MAX_BATCH, 2 * size, Math.ceil(BATCH_CHARACTERS / longest));
    const paired = batch.map((record) => ({ record, text: texts.get(record.hash ?? "") }));
    batch = [];
    // Locating is synchronous, and a server must get its turn.
    await setImmediate();
    return paired;
  };
  for await (const record of records) if (batch.push(record) >= size) yield* await flush();
  yield* await flush();
}

import { setImmediate } from "node:timers/promises";
import { GedankenError } from "../../base/index.js";
import type { StoreCore } from "../../store/index.js";
import { DatasetReader } from "../export/dataset-reader.js";
import { joinLines } from "../export/export-chunks.js";
import type { ExportFormat } from "../export/export-formats.js";
import { encodeRecords } from "../export/encode-records.js";
import type { ExportedRecord } from "../export/record-table.js";
import type { LiveDataset } from "./live-dataset.js";
import { Spool, type Spooled } from "./spool.js";
import type { TableQuery } from "./table/row-query.js";

const ATTEMPTS = 3;

/**
 * The rows that a query selects, in its order, as the pieces of a file. The records are of one moment, in which each is
 * as the table had it. They wait in a spool, since the journal has them in another order.
 */
export async function* exportTable(
  { core, dataset }: { core: StoreCore; dataset: LiveDataset },
  { name, query, format }: { name: string; query: TableQuery; format: ExportFormat },
): AsyncGenerator<string | Uint8Array> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const live = await dataset.type(name);
    const wanted = await live
      .whenWhole((rows) =>
        rows
          .select(query)
          .flatMap(({ id, revision, isMisfit, isHeld, isExcluded }) =>
            isMisfit || isHeld || isExcluded ? [] : { id, revision },
          ),
      )
      .catch(async (error: unknown) => {
        // A new version ends the reading of the one before.
        if ((await dataset.type(name)) === live) throw error;
      });
    if (wanted === undefined) continue;
    const reader = await DatasetReader.open(core, name);
    const revisions = new Map(wanted.map(({ id, revision }) => [id, revision]));
    const [spool, places] = [new Spool(), new Map<string, Spooled>()];
    try {
      for await (const record of reader.records(({ id, revision }) => revisions.get(id) === revision))
        places.set(record.id, spool.add(JSON.stringify(record.data)));
      if (reader.counts.records !== wanted.length) continue;
      yield* joinLines(
        encodeRecords(
          () =>
            readBack(
              spool,
              wanted.map(({ id }) => [id, places.get(id)!]),
            ),
          { name, schema: reader.schema, format },
        ),
      );
      return;
    } finally {
      spool.close();
    }
  }
  throw new GedankenError(
    "store_changed",
    "The selected records kept changing while they were read. Export them again when the run has ended.",
  );
}

async function* readBack(
  spool: Spool,
  places: readonly [id: string, Spooled][],
): AsyncGenerator<ExportedRecord> {
  for (const [index, [id, place]] of places.entries()) {
    // Reads are synchronous, and the server must get its turn.
    if (index % 100 === 0) await setImmediate();
    yield { id, data: JSON.parse(spool.read(place).toString()) as unknown };
  }
}

import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { GedankenError } from "../../base/index.js";
import type { StoreCore } from "../../store/index.js";
import { DatasetReader } from "../export/dataset-reader.js";
import { joinLines } from "../export/export-chunks.js";
import type { ExportFormat } from "../export/export-formats.js";
import { encodeRecords } from "../export/encode-records.js";
import type { ExportedRecord } from "../export/record-table.js";
import type { LiveDataset } from "./live-dataset.js";
import type { TableQuery } from "./table/row-query.js";

const ATTEMPTS = 3;

/**
 * The rows that a query selects, in its order, as the pieces of a file. The records are of one moment, in which each is
 * as the table had it. They wait in a temporary file, since the journal has them in another order.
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
    const spool = new Spool();
    try {
      for await (const record of reader.records(({ id, revision }) => revisions.get(id) === revision))
        spool.add(record);
      if (reader.counts.records !== wanted.length) continue;
      yield* joinLines(encodeRecords(() => spool.read(wanted), { name, schema: reader.schema, format }));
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

/** Records in a file that has no name, so that no other user can open it, and no kill leaves it behind. */
class Spool {
  readonly #descriptor: number;
  readonly #places = new Map<string, readonly [position: number, length: number]>();
  #size = 0;

  constructor() {
    const file = join(tmpdir(), `gedanken-${randomUUID()}`);
    this.#descriptor = openSync(file, "wx+", 0o600);
    rmSync(file);
  }

  add({ id, data }: ExportedRecord): void {
    const bytes = Buffer.from(JSON.stringify(data));
    writeFileSync(this.#descriptor, bytes);
    this.#places.set(id, [this.#size, bytes.length]);
    this.#size += bytes.length;
  }

  async *read(order: readonly { readonly id: string }[]): AsyncGenerator<ExportedRecord> {
    for (const [index, { id }] of order.entries()) {
      // Reads are synchronous, and the server must get its turn.
      if (index % 100 === 0) await setImmediate();
      const [position, length] = this.#places.get(id)!;
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.#descriptor, bytes, 0, length, position);
      yield { id, data: JSON.parse(bytes.toString()) as unknown };
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

import { decode, peek } from "../decode.js";
import type { FormatReader } from "../entry.js";
import { csvRows, findDelimiter } from "./csv-rows.js";
import { readTable } from "./read-table.js";
import type { TableRow } from "./table-row.js";

const SAMPLE_CHARACTERS = 32_000;
/** Excel's way to name the delimiter. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/i;

/** An entry for each row, with every cell as text. `usual` is the delimiter that the file's name suggests. */
export function csvReader(usual: string): FormatReader {
  return async function* (bytes, { encoding, header, note }) {
    const text = await peek(decode(bytes, encoding), (chunks) => chunks.join("").length >= SAMPLE_CHARACTERS);
    const sample = text.head.join("");
    const named = DELIMITER_LINE.exec(sample)?.[1];
    const delimiter = named ?? findDelimiter(sample, usual).delimiter;
    const rows = csvRows(text.all, delimiter);
    yield* readTable(named === undefined ? rows : withoutFirst(rows), { note, header, isSheet: false });
  };
}

async function* withoutFirst(batches: AsyncIterable<TableRow[]>): AsyncGenerator<TableRow[]> {
  for await (const rows of batches) yield rows[0]?.line === 1 ? rows.slice(1) : rows;
}

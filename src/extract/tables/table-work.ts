import { memoized, showValue } from "../../base/index.js";
import type { DateOrder, Row } from "../../documents/index.js";
import type { DocumentWork } from "../document-work.js";

export interface TableWork extends Omit<DocumentWork, "background" | "isScout" | "fill" | "formerDocument"> {
  readonly refresh?: boolean;
  readonly dateOrder?: DateOrder;
  /** No language model is offered to map the table, and no mapping is used. */
  readonly rowByRow?: boolean;
  readonly concurrency: number;
  /** False once the run has been told to stop. */
  readonly isOpen: () => boolean;
}

/** A row that a mapping does not turn into a record. */
export interface RowFailure {
  readonly row: Row;
  /** The same for rows that fail alike. It quotes no value. */
  readonly kind: string;
  readonly reason: string;
  /** Another mapping would not help: the model gave no answer, a refresh failed, or a cell can be read in two ways. */
  readonly isMapped?: true;
}

const MAX_KINDS_TOLD = 8;
const EXAMPLES_A_KIND = 2;
const MAX_ROW_CHARACTERS = 1200;
/** The first this many failures keep their row and reason. The others are only counted. */
const MAX_KEPT = 1000;

/** The rows of a table that have failed. */
export class FailedRows {
  readonly sources = new Set<string>();
  /** The first `MAX_KEPT` of them. */
  readonly first: RowFailure[] = [];
  readonly #kinds = new Map<string, { count: number; examples: RowFailure[] }>();

  add(failure: RowFailure): void {
    this.sources.add(failure.row.source);
    if (this.first.length < MAX_KEPT) this.first.push(failure);
    const key = this.#kinds.size < MAX_KEPT || this.#kinds.has(failure.kind) ? failure.kind : "";
    const kind = memoized(this.#kinds, key, () => ({ count: 0, examples: [] as RowFailure[] }));
    if (kind.count++ < EXAMPLES_A_KIND) kind.examples.push(failure);
  }

  get examples(): Row[] {
    return [
      ...new Set(
        [...this.first, ...[...this.#kinds.values()].flatMap(({ examples }) => examples)].map(
          ({ row }) => row,
        ),
      ),
    ];
  }

  /** For the model, by kind. */
  describe(): string {
    const kinds = [...this.#kinds.values()].sort((a, b) => b.count - a.count);
    const lines = kinds
      .slice(0, MAX_KINDS_TOLD)
      .flatMap(({ count, examples }) => [
        `- ${count} row${count === 1 ? "" : "s"}, such as: ${examples[0]?.reason.replaceAll("\n", " ")}`,
        ...examples.map(({ row }) => `  ${showRow(row)}`),
      ]);
    return [
      ...lines,
      ...(kinds.length > MAX_KINDS_TOLD ? [`- and ${kinds.length - MAX_KINDS_TOLD} rarer kinds`] : []),
    ].join("\n");
  }
}

/** A concurrent `map`. After an error no more work starts, and running work is awaited, since it may have been paid for. */
export async function mapSideBySide<Item, Result>(
  items: readonly Item[],
  concurrency: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const errors: unknown[] = [];
  let next = 0;
  const worker = async (): Promise<void> => {
    for (let index; errors.length === 0 && (index = next++) < items.length;)
      results[index] = await work(items[index]!);
  };
  await Promise.all(
    Array.from({ length: concurrency }, () => worker().catch((error: unknown) => errors.push(error))),
  );
  if (errors.length > 0) throw errors[0];
  return results;
}

/** On one line, cut short, and with no tag that could pass for the frame of a document. */
export function showRow({ value }: Row): string {
  const cells = Object.entries(value).map(([key, cell]) => [
    key,
    typeof cell === "string" && cell.length > 200 ? `${cell.slice(0, 200)}…` : cell,
  ]);
  return showValue(Object.fromEntries(cells), Math.max(MAX_ROW_CHARACTERS, 40 * cells.length)).replaceAll(
    "<",
    "\\u003c",
  );
}

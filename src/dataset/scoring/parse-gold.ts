import { GedankenError, groupBy, isList, isObject, messageOf, parseExactJson } from "../../base/index.js";

/** The data of the records that each source should give. None, for a document that should give no record. */
export type Gold = ReadonlyMap<string, readonly unknown[]>;

/** What one document should give: a record's data, a list of several, or null for none. */
export interface GoldEntry {
  readonly source: string;
  readonly data: unknown;
  /** A record's id, as in an export. Where the store has it, its present source counts, since rows move. */
  readonly id?: string | undefined;
}

const fault = (message: string): GedankenError => new GedankenError("unreadable_file", message);

/** Reads JSON Lines of `{ source, data }`, or one JSON list of the same. `file` names the text in errors. */
export function parseGold(text: string, file: string): GoldEntry[] {
  return checkGold(entriesOf(text, file), file, fault);
}

export function checkGold(
  entries: readonly { entry: unknown; place: string }[],
  file: string,
  faultOf: (message: string) => Error,
): GoldEntry[] {
  if (entries.length === 0)
    throw faultOf(`${file} is empty. Give it a line such as { "source": "inbox/a.pdf", "data": { … } }.`);
  return entries.map(({ entry, place }) => {
    const { source, data, id } = isObject(entry) ? entry : {};
    if (typeof source !== "string" || source.trim() === "" || !recordsIn(data).every(isObject))
      throw faultOf(`${place} is no gold record. Write it as { "source": "inbox/a.pdf", "data": { … } }.`);
    return { source, data, id: typeof id === "string" ? id : undefined };
  });
}

/** `sources` are those of the store's records, by id. */
export function toGold(
  entries: readonly GoldEntry[],
  sources: ReadonlyMap<string, string | undefined>,
): Gold {
  const bySource = groupBy(entries, ({ id = "", source }) => sources.get(id) ?? source);
  return new Map(
    Array.from(bySource, ([source, own]) => [source, own.flatMap(({ data }) => recordsIn(data))]),
  );
}

function recordsIn(data: unknown): readonly unknown[] {
  return data === null ? [] : isList(data) ? data : [data];
}

function entriesOf(text: string, file: string): { entry: unknown; place: string }[] {
  const parse = (json: string, place: string): unknown => {
    try {
      return parseExactJson(json);
    } catch (error) {
      throw fault(`${place} is not valid JSON. Mend this: ${messageOf(error)}`);
    }
  };
  // A list, or one object that an editor has spread over lines.
  if (/^\s*(?:\[|\{\s*\n)/.test(text))
    return [parse(text, file)]
      .flat()
      .map((entry, index) => ({ entry, place: `Item ${index + 1} of ${file}` }));
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const place = `Line ${index + 1} of ${file}`;
    return line.trim() === "" ? [] : [{ entry: parse(line, place), place }];
  });
}

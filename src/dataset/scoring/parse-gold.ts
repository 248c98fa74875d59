import { GedankenError, isList, isObject, messageOf, parseExactJson } from "../../base/index.js";

/** The data of the records that each source should give. None, for a document that should give no record. */
export type Gold = ReadonlyMap<string, readonly unknown[]>;

/** What one document should give: a record's data, a list of several, or null for none. */
export interface GoldEntry {
  readonly source: string;
  readonly data: unknown;
}

const fault = (message: string): GedankenError => new GedankenError("unreadable_file", message);

/** Reads JSON Lines of `{ source, data }`, or one JSON list of the same. `file` names the text in errors. */
export function parseGold(text: string, file: string): Gold {
  return toGold(entriesOf(text, file), file, fault);
}

export function toGold(
  entries: readonly { entry: unknown; place: string }[],
  file: string,
  faultOf: (message: string) => Error,
): Gold {
  const gold = new Map<string, unknown[]>();
  for (const { entry, place } of entries) {
    const { source, data } = isObject(entry) ? entry : {};
    const records = data === null ? [] : isList(data) ? data : [data];
    if (typeof source !== "string" || source.trim() === "" || !records.every(isObject))
      throw faultOf(`${place} is no gold record. Write it as { "source": "inbox/a.pdf", "data": { … } }.`);
    const known = gold.get(source) ?? [];
    gold.set(source, known);
    for (const record of records) known.push(record);
  }
  if (gold.size === 0)
    throw faultOf(`${file} is empty. Give it a line such as { "source": "inbox/a.pdf", "data": { … } }.`);
  return gold;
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

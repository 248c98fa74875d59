import { hrefs } from "../app/router.js";
import { number, sourceName } from "../parts/phrases.js";

const MAX_LINKS = 10;

/** Records in a sentence, each by its source. */
export function RecordLinks({ records }: { records: readonly { id: string; source?: string }[] }) {
  return (
    <>
      {records
        .slice(0, MAX_LINKS)
        .map((record, index) => [
          index > 0 && ", ",
          <a href={hrefs.record(record.id)}>{sourceName(record)}</a>,
        ])}
      {records.length > MAX_LINKS && ` and ${number(records.length - MAX_LINKS)} more`}
    </>
  );
}

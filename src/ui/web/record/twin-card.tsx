import type { Doubt } from "../../../dataset/index.js";
import type { RecordDetail } from "../../../dataset/views/index.js";
import { useApp, useResource } from "../app/resource.js";
import { address, hrefs } from "../app/router.js";
import { counted, fieldName, Name, sourceName, valueInWords } from "../parts/phrases.js";
import { fieldAt } from "./arrange-fields.js";
import { once } from "./record-changes.js";

const MAX_VALUES = 5;

interface TwinProps {
  readonly record: RecordDetail;
  readonly twin: NonNullable<Doubt["twin"]>;
  readonly onExclude: (record: RecordDetail) => void;
}

/** A duplicate beside its twin, with the values that differ first. */
export function TwinCard({ record, twin: { id, by }, onExclude }: TwinProps) {
  const { isReadOnly } = useApp().overview;
  const { data: other, error } = useResource<RecordDetail>(address(["api", "records", id]));
  if (other?.id !== id || error?.code === "unknown_record") return null;
  const pair = [record, other];
  const paths = new Set(
    pair.flatMap(({ fields }) => fields.flatMap(({ shape, path }) => (shape === "scalar" ? path : []))),
  );
  const differs = (path: string) => fieldAt(record, path)?.value !== fieldAt(other, path)?.value;
  const different = [...paths].filter(differs);
  return (
    <section class="notice warn twin" aria-label="Duplicate">
      <p>
        <b>This looks like a duplicate.</b> Another record has the same {by}
        {different.length > 0 && `, and differs in ${counted(different.length, "value")}`}. Exclude one, or
        confirm both.
      </p>
      <table>
        <tr>
          <td />
          <th scope="col">
            <Name text={sourceName(record)} />
          </th>
          <th scope="col">
            <a href={hrefs.record(id)}>
              <Name text={sourceName(other)} />
            </a>
          </th>
        </tr>
        {[...new Set([...different, ...paths])].slice(0, MAX_VALUES).map((path) => (
          <tr class={differs(path) ? "differs" : undefined}>
            <th scope="row">{fieldName(path)}</th>
            {pair.map((each) => (
              <td>{valueInWords(fieldAt(each, path)?.value)}</td>
            ))}
          </tr>
        ))}
        {!isReadOnly && (
          <tr>
            <td>{paths.size > MAX_VALUES && <small>and {paths.size - MAX_VALUES} more</small>}</td>
            {pair.map((each) => (
              <td>
                <button class="small" onClick={once(() => onExclude(each))}>
                  {each === record ? "Exclude this one" : "Exclude the other"}
                </button>
              </td>
            ))}
          </tr>
        )}
      </table>
    </section>
  );
}

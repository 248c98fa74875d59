import { toPointer } from "../../../base/index.js";
import type { FieldCount, RecordSurvey } from "../../../dataset/views/index.js";
import { Command, FieldName, Folded, number, percent } from "./phrases.js";

const ORDERS = {
  "Most filled": (a: FieldCount, b: FieldCount) => b.filled - a.filled,
  "Least filled": (a: FieldCount, b: FieldCount) => a.filled - b.filled,
  "By name": (a: FieldCount, b: FieldCount) =>
    a.path.join(".").localeCompare(b.path.join("."), "en", { numeric: true }),
  "As declared": () => 0,
};

export type FieldOrder = keyof typeof ORDERS;
export const FIELD_ORDERS = Object.keys(ORDERS) as FieldOrder[];

/** A bar for each field: the records that fill it, those that lacked it, and those never asked for it. */
export function FieldsTable(props: {
  survey: RecordSurvey;
  order: FieldOrder;
  shown: number;
  store: string;
  /** The arguments of `extract` that cover the type's documents. */
  inputs?: string;
}) {
  const { survey, order, shown, store, inputs = "FOLDER" } = props;
  return (
    <>
      <Folded items={survey.fields.toSorted(ORDERS[order])} shown={shown} noun="more field">
        {(run) => (
          <table class="fields">
            <thead>
              <tr>
                <th scope="col">Field</th>
                <td class="bar" />
                <CountHeading kind="filled">Filled</CountHeading>
                <CountHeading kind="lacked">Lacked</CountHeading>
                <CountHeading kind="unasked">Never asked</CountHeading>
              </tr>
            </thead>
            <tbody>{run.map(fieldRow)}</tbody>
          </table>
        )}
      </Folded>
      {survey.fields.some(({ neverAsked }) => neverAsked > 0) && (
        <p class="note">
          Never asked: the record's version had no such field, so its document may still hold one. To ask:{" "}
          <Command words={`extract ${inputs} --refresh`} store={store} />
        </p>
      )}
      {survey.hasMoreFields && (
        <p class="note">The type has more fields than these {number(survey.fields.length)}.</p>
      )}
    </>
  );
}

function CountHeading({ kind, children }: { kind: string; children: string }) {
  return (
    <th scope="col" class="count">
      <i class={`swatch ${kind}`} />
      {children}
    </th>
  );
}

function fieldRow({ path, types, filled, lacked, neverAsked }: FieldCount) {
  const total = filled + lacked + neverAsked;
  const width = (count: number) => `${((100 * count) / (total || 1)).toFixed(1)}%`;
  // SVG attributes, since the report's policy allows no style attribute.
  return (
    <tr>
      <th scope="row">
        <FieldName path={toPointer(path)} /> <small>{types.join(" | ")}</small>
      </th>
      <td class="bar">
        <div>
          <svg aria-hidden="true">
            <rect class="lacked" width={width(filled + lacked)} height="100%" />
            <rect class="filled" width={width(filled)} height="100%" />
          </svg>
          <span>{total > 0 && percent(filled, total)}</span>
        </div>
      </td>
      {[filled, lacked, neverAsked].map((count) => (
        <td class={count === 0 ? "count quiet" : "count"}>{number(count)}</td>
      ))}
    </tr>
  );
}

import type { BrokenRelation } from "../../../dataset/index.js";
import type { RecordDetail } from "../../../dataset/views/index.js";
import { fieldName, Folded } from "../parts/phrases.js";
import { itemAround } from "./arrange-fields.js";

const SIGNS = { added: "+", subtracted: "−", factor: "" };
const MAX_PADDED_PLACES = 4;

interface FiguresProps {
  readonly relation: BrokenRelation;
  readonly record: RecordDetail;
  readonly onSelect: (path: string) => void;
}

/** The figures that do not add up. Each leads to its value, and so to its place in the document. */
export function Figures({ relation: { operands, computed, stated }, record, onSelect }: FiguresProps) {
  const figure = linedUp([computed, stated.value, ...operands.map(({ value }) => value)]);
  const difference = Number(Math.abs(stated.value - computed).toFixed(6));
  // A product's order of operations is in the doubt's message.
  const isSum = operands.every(({ role }) => role !== "factor");
  const rowOf = ({ path }: { path: string }) => itemAround(record, path)?.path;
  const line = (path: string, text: string) => (
    <li>
      <button class="link" onClick={() => onSelect(path)}>
        {fieldName(path)}
      </button>
      {text}
    </li>
  );
  return (
    <div class="figures">
      <Folded items={operands} shown={8} noun="more figure">
        {(run) => (
          <ul>
            {run.map(({ path, value, role }) => line(path, `${isSum ? SIGNS[role] : ""} ${figure(value)}`))}
          </ul>
        )}
      </Folded>
      <ul class="result">
        <li>
          <span>They come to</span> {figure(computed)}
        </li>
        {line(stated.path, figure(stated.value))}
        <li class="warn">
          <span>Difference</span> {figure(difference)}
        </li>
      </ul>
      {operands.some((operand) => rowOf(operand) !== rowOf(stated)) && (
        <small>Compare the rows with the document: one may be missing, invented or misread.</small>
      )}
    </div>
  );
}

/** Gives a column's numbers the same decimal places, by adding zeros. It never rounds. */
export function linedUp(column: readonly unknown[]): (value: number) => string {
  const placesOf = (value: unknown) =>
    typeof value === "number" ? (`${value}`.split(".")[1]?.length ?? 0) : 0;
  const places = Math.min(
    MAX_PADDED_PLACES,
    column.reduce<number>((most, value) => Math.max(most, placesOf(value)), 0),
  );
  return (value) => (Number(value.toFixed(places)) === value ? value.toFixed(places) : String(value));
}

import type { ComponentChildren } from "preact";
import { groupBy } from "../../../base/index.js";
import type { Doubt } from "../../../dataset/index.js";
import type { Correction } from "../../../store/index.js";
import { KeyHint } from "../app/shortcuts.js";
import { Icon } from "../parts/icon.js";
import { Time, valueInWords, valueText } from "../parts/phrases.js";
import { fieldAt } from "./arrange-fields.js";
import type { FieldContext } from "./field-row.js";
import { Figures } from "./figures.js";
import { once } from "./record-changes.js";

interface NotesProps {
  /** Of one value, or of those in a row. */
  readonly paths: readonly string[];
  readonly context: FieldContext;
  /** Names a value, where the notes do not stand right under it. */
  readonly nameOf?: (path: string) => string;
}

/** The doubts about some values, and their corrections. */
export function FieldNotes({ paths, context, nameOf }: NotesProps) {
  const lead = (about: readonly string[]) => nameOf && <b>{about.map(nameOf).join(", ")}: </b>;
  const doubts = paths.flatMap((path) => context.doubts.filter((doubt) => doubt.path === path));
  // An invented row has the same doubt at every value, which is told once.
  const alike = groupBy(doubts, (doubt) => (doubt.relation || doubt.alternatives ? doubt : doubt.message));
  return (
    <>
      {Array.from(alike.values(), (group) => (
        <DoubtNote doubt={group[0]!} lead={lead(group.map(({ path }) => path))} context={context} />
      ))}
      {paths
        .flatMap((path) => context.corrections.findLast((each) => each.path === path) ?? [])
        .map((correction) => (
          <div class="remark edit" key={correction.id}>
            <Icon name="edit" label="Corrected" />
            <p>
              {lead([correction.path])}
              {correctionInWords(correction)}
              <span class="quiet">
                {" · "}
                {correction.author}, <Time iso={correction.createdAt} />
                {correction.reason !== "" && ` · ${correction.reason}`}{" "}
              </span>
              <Undo correction={correction} context={context} />
            </p>
          </div>
        ))}
    </>
  );
}

function DoubtNote({
  doubt,
  lead,
  context,
}: {
  doubt: Doubt;
  lead: ComponentChildren;
  context: FieldContext;
}) {
  const { path, message, alternatives = [], relation } = doubt;
  const { record, selected, actions } = context;
  const field = fieldAt(record, path);
  return (
    <div class="remark warn">
      <Icon name="doubt" label="Doubt" />
      <div>
        <p>
          {lead}
          {message}{" "}
          {alternatives.map((value, index) =>
            actions && field ? (
              <button class="small" onClick={() => actions.edit(field, valueText(value))}>
                Use {valueInWords(value)} {path === selected && index === 0 && <KeyHint>u</KeyHint>}
              </button>
            ) : (
              <code class="command">{valueInWords(value)}</code>
            ),
          )}
        </p>
        {relation && <Figures relation={relation} record={record} onSelect={context.onSelect} />}
      </div>
    </div>
  );
}

export function Undo({
  correction,
  context: { actions },
}: {
  correction: Correction;
  context: FieldContext;
}) {
  if (actions === undefined) return null;
  return (
    <button class="link" onClick={once(() => actions.withdraw(correction))}>
      {correction.item === "removed" ? "Undo removal" : "Undo"}
    </button>
  );
}

function correctionInWords({ value, original, unplaced, item }: Correction): ComponentChildren {
  if (unplaced) return value === undefined ? "Removed" : `Corrected to ${valueInWords(value)}`;
  if (original === undefined) return item ? "Added" : value === undefined ? "Removed" : "Typed in";
  return [value === undefined ? "Removed " : "Was ", <s>{valueInWords(original)}</s>];
}

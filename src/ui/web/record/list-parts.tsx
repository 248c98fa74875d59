import type { RecordField } from "../../../dataset/views/index.js";
import { Icon } from "../parts/icon.js";
import { fieldName, valueInWords } from "../parts/phrases.js";
import { isWithin, itemAround, removedItems } from "./arrange-fields.js";
import { Undo } from "./field-notes.js";
import { type FieldContext, indentOf } from "./field-row.js";
import { once } from "./record-changes.js";

interface ListProps {
  readonly list: RecordField;
  readonly context: FieldContext;
}

/** What can be done to one item of a list. `cell` is the selected one of its values. */
export function RowButtons(props: { item: RecordField; cell?: RecordField; context: FieldContext }) {
  const { item, cell = item } = props;
  const { record, actions, selected, picked } = props.context;
  const place = itemAround(record, item.path);
  if (actions === undefined || place === undefined) return null;
  // Tab passes over the buttons of the other rows.
  const look = { class: "small ghost", tabIndex: isWithin(selected, item.path) ? 0 : -1 };
  return (
    <span
      class="row-buttons"
      onClick={(event) => event.stopPropagation()}
      onDblClick={(event) => event.stopPropagation()}
    >
      <button {...look} onClick={() => actions.edit(cell, picked)}>
        <Icon
          name="edit"
          label={cell === item ? `Correct row ${item.label}` : `Correct ${fieldName(cell.path)}`}
        />
      </button>
      <button {...look} onClick={() => actions.insert(place.list, place.index)}>
        <Icon name="plus" label={`Insert a row above ${item.label}`} />
      </button>
      <button {...look} onClick={once(() => actions.remove(place))}>
        <Icon name="erase" label={`Remove row ${item.label}`} />
      </button>
    </span>
  );
}

/** In a list that is no table, what stands before an index: the items that were removed, and the form of a new one. */
export function Gap({ list, index, context }: ListProps & { index: number }) {
  const { record, draft, editor } = context;
  return (
    <>
      {removedItems(record, list).map(
        ({ before, removal }) =>
          before === index && (
            <li key={removal.id} class="remark edit" style={indentOf(list.depth + 1)}>
              <p>
                Removed <s>{valueInWords(removal.original)}</s>{" "}
                <Undo correction={removal} context={context} />
              </p>
            </li>
          ),
      )}
      {draft?.insert && draft.path === `${list.path}/${index}` && <li class="under">{editor}</li>}
    </>
  );
}

export function AddRow({ list, context: { actions, draft } }: ListProps) {
  if (actions === undefined || draft?.insert) return null;
  return (
    <li class="remark" style={indentOf(list.depth)}>
      <button class="link" onClick={() => actions.insert(list, list.size ?? 0)}>
        <Icon name="plus" /> Add a row to {fieldName(list.path)}
      </button>
    </li>
  );
}

import { useState } from "preact/hooks";
import { toPointer } from "../../../base/index.js";
import type { MappingView, TypeView } from "../../../dataset/views/index.js";
import { Segments } from "../app/controls.js";
import { useApp } from "../app/resource.js";
import { FIELD_ORDERS, type FieldOrder, FieldsTable } from "../parts/fields-table.js";
import { Icon } from "../parts/icon.js";
import { Problem } from "../parts/message.js";
import { Badge, fieldName, FieldName, Folded } from "../parts/phrases.js";

/** So that `due date` finds `dueDate` and `due_date`. */
const bare = (text: string) => text.toLowerCase().replaceAll(/[\s_-]/g, "");

const names = (paths: readonly string[], separator = ", ") =>
  paths.map((path, index) => [index > 0 && separator, <FieldName path={path} />]);

export function FieldsCard({ view: { summary, survey, key, inputs } }: { view: TypeView }) {
  const { storeArgument } = useApp().overview;
  const [order, setOrder] = useState<FieldOrder>("Most filled");
  const [search, setSearch] = useState("");
  const fields = survey.fields.filter(({ path }) => bare(fieldName(toPointer(path))).includes(bare(search)));
  return (
    <section class="card padded">
      <header>
        <h2>Fields</h2>
        <label class="search field-search">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Find a field"
            placeholder="Find a field"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </label>
        <Segments label="Order of the fields" options={FIELD_ORDERS} chosen={order} onChoose={setOrder} />
      </header>
      {summary.problem !== undefined ? (
        <Problem text={summary.problem} />
      ) : fields.length === 0 && search !== "" ? (
        <p class="note">No field has that in its name.</p>
      ) : (
        <FieldsTable
          survey={{ ...survey, fields }}
          order={order}
          shown={25}
          store={storeArgument}
          inputs={inputs}
        />
      )}
      <p class="note type-key">
        {key
          ? ["Key: ", names(key, " with "), ". Records with the same key are about the same thing."]
          : "This type has no key."}
      </p>
    </section>
  );
}

export function MappingCard({ mapping: { file, isPending, columns } }: { mapping: MappingView }) {
  return (
    <section class="card padded mapping">
      <header>
        <h2>Mapping from a table</h2>
        <small>{file}</small>
        {isPending && <Badge tone="warn">awaits review</Badge>}
      </header>
      <Folded items={columns} shown={25} noun="more column">
        {(run) => (
          <table class="fields">
            <thead>
              <tr>
                <th scope="col">Column</th>
                <th scope="col">Field</th>
              </tr>
            </thead>
            <tbody>
              {run.map(({ name, fields, asked, isDropped }) => (
                <tr>
                  <th scope="row">{name}</th>
                  <td>
                    {names(fields)} {asked.length > 0 && <small>a model reads it for {names(asked)}</small>}
                    {fields.length + asked.length === 0 && (
                      <small>{isDropped ? "dropped" : "kept among the extras"}</small>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Folded>
    </section>
  );
}

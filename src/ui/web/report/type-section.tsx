import type { ComponentChildren } from "preact";
import type { TypeReport, VersionView } from "../../../dataset/views/index.js";
import { Candidates } from "../parts/candidates.js";
import { CodeBlock } from "../parts/code-block.js";
import { FieldsTable } from "../parts/fields-table.js";
import { Problem } from "../parts/message.js";
import { Command, counted, Folded } from "../parts/phrases.js";
import { RecordCards } from "../parts/record-cards.js";
import { StateBadge, Timeline } from "../parts/timeline.js";

export function TypeSection({
  summary,
  versions,
  survey,
  candidates,
  sources,
  store,
}: TypeReport & { store: string }) {
  const { name, description, version, state, pending, problem, counts } = summary;
  const footer = (view: VersionView) => {
    const source = sources[view.version];
    return (
      <>
        {view.state === "active" && view.base !== null && (
          <p class="note">
            To go back to v{view.base}: <Command words={`rollback ${name} --to ${view.base}`} store={store} />
          </p>
        )}
        {source !== undefined && (
          <details class="fold">
            <summary>Source of {view.file}</summary>
            <CodeBlock source={source} />
          </details>
        )}
      </>
    );
  };
  const parts: [id: string, title: string, content: ComponentChildren][] = [
    ["broken", "Broken", problem !== undefined && <Problem text={problem} />],
    [
      "pending",
      "Awaits review",
      pending !== undefined && (
        <div class="notice warn">
          <p>
            To accept v{pending}: <Command words={`activate ${name} ${pending}`} store={store} />
          </p>
          <p>
            To reject it: <Command words={`reject ${name} ${pending}`} store={store} />
          </p>
        </div>
      ),
    ],
    [
      "held",
      "Held answers",
      counts.held > 0 && (
        <>
          <p class="note">
            Left out of the dataset until a version that accepts them goes live:{" "}
            {counted(counts.held, "answer")}.
          </p>
          <Folded items={survey.held} shown={2} noun="more answer">
            {(run) => <RecordCards samples={run} />}
          </Folded>
          <RecordCards samples={[]} total={counts.held - survey.held.length} />
        </>
      ),
    ],
    [
      "misfits",
      "Records that do not fit",
      counts.misfits > 0 && <RecordCards samples={survey.misfits} total={counts.misfits} />,
    ],
    [
      "fields",
      "Fields",
      problem === undefined && survey.fields.length > 0 && (
        <FieldsTable survey={survey} order="Most filled" shown={12} store={store} />
      ),
    ],
    [
      "candidates",
      "Candidates",
      candidates.length > 0 && (
        <>
          <Candidates candidates={candidates} action={() => null} />
          <p class="note">
            To make one a field: <Command words={`add-field ${name} KEY`} store={store} />
          </p>
        </>
      ),
    ],
    [
      "versions",
      "Versions",
      <Timeline versions={versions} records={survey.byVersion} shown={2} footer={footer} />,
    ],
    ["records", "Newest records", survey.newest.length > 0 && <RecordCards samples={survey.newest} />],
  ];
  const present = parts.filter(([, , content]) => content !== false);
  return (
    <section id={`type-${name}`} class="card padded">
      <h2>
        {name} <StateBadge state={state} />{" "}
        <small>
          v{version} · {counted(counts.all, "record")}
        </small>
      </h2>
      {description !== undefined && <p class="quiet text">{description}</p>}
      <p class="jumps">
        {present.map(([id, title]) => (
          <a href={`#${id}-${name}`}>{title}</a>
        ))}
      </p>
      {present.map(([id, title, content]) => (
        <section id={`${id}-${name}`}>
          <h3>{title}</h3>
          {content}
        </section>
      ))}
    </section>
  );
}

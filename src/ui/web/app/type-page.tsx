import { useState } from "preact/hooks";
import type { TypeView, VersionView } from "../../../dataset/views/index.js";
import { Candidates } from "../parts/candidates.js";
import { Changes } from "../parts/changes.js";
import { CodeBlock } from "../parts/code-block.js";
import { type FieldOrder, FieldsTable } from "../parts/fields-table.js";
import { Badge, counted } from "../parts/phrases.js";
import { RecordCards } from "../parts/record-cards.js";
import { Timeline } from "../parts/timeline.js";
import { type DialogRequest, ProposalDialog } from "./dialog.js";
import { useApp, useResource } from "./resource.js";
import { address, hrefs } from "./router.js";
import { Awaited, useTitle } from "./states.js";
import { TypeHeader } from "./type-header.js";
import { typeProposals } from "./type-proposals.js";

const ORDER_NAMES: readonly [FieldOrder, string][] = [
  ["most", "Most filled"],
  ["least", "Least filled"],
  ["declared", "As declared"],
];

export function TypePage({ name }: { name: string }) {
  const resource = useResource<TypeView>(address(["api", "types", name]));
  useTitle(`${name}: fields and versions`);
  return (
    <>
      <TypeHeader name={name} tab="type" />
      {resource.data ? <TypeStory view={resource.data} /> : <Awaited of={resource} what="the type" />}
    </>
  );
}

function TypeStory({ view }: { view: TypeView }) {
  const { summary, versions, survey, candidates } = view;
  const { name } = summary;
  const { isReadOnly, storeArgument } = useApp().overview;
  const [order, setOrder] = useState<FieldOrder>("most");
  const [proposal, setProposal] = useState<DialogRequest>();
  const proposals = typeProposals(view, useApp().announce);
  const offer = (label: string, next: DialogRequest, look = "") =>
    !isReadOnly && (
      <button class={look} onClick={() => setProposal(next)}>
        {label}
      </button>
    );
  const pending = versions.find(({ state }) => state === "pending");
  const footer = ({ version, state, file }: VersionView) => (
    <>
      <Source name={name} version={version} file={file} />
      {state === "draft" && offer(`Activate v${version}`, proposals.accept(version), "small")}
      {(state === "inactive" || state === "rolled_back") &&
        offer(
          `${version < summary.version ? "Roll back to" : "Restore"} v${version}`,
          proposals.restore(version),
          "small",
        )}
    </>
  );

  return (
    <div class="scroller">
      <div class="column wide">
        {summary.description !== undefined && <p class="quiet text">{summary.description}</p>}
        {(pending !== undefined || survey.held.length > 0) && (
          <section class="card padded review story">
            <header>
              <h2>{pending ? `v${pending.version} awaits your review` : "Held answers"}</h2>
              {pending?.isLoosened && <Badge tone="warn">loosened after a failed answer</Badge>}
              {pending && (
                <div class="buttons">
                  {offer("Reject", proposals.reject(pending.version))}
                  {offer("Accept", proposals.accept(pending.version), "primary")}
                </div>
              )}
            </header>
            {pending && <p class="text">{pending.reason}</p>}
            {pending && <Changes view={pending} />}
            {survey.held.length > 0 && (
              <>
                <p>
                  <a href={hrefs.table(name, { filter: "held" })}>
                    {counted(summary.counts.held, "held answer")}
                  </a>{" "}
                  will join the dataset when a version that accepts{" "}
                  {summary.counts.held === 1 ? "it" : "them"} goes live.
                </p>
                <RecordCards
                  samples={survey.held.slice(0, 3)}
                  hrefOf={(id) => hrefs.record(id, { filter: "held" })}
                />
              </>
            )}
          </section>
        )}
        <div class="halves">
          <div class="stack">
            <section class="card padded">
              <header>
                <h2>Fields</h2>
                <div class="segments" role="group" aria-label="Order of the fields">
                  {ORDER_NAMES.map(([value, label]) => (
                    <button aria-pressed={order === value} onClick={() => setOrder(value)}>
                      {label}
                    </button>
                  ))}
                </div>
              </header>
              {summary.problem === undefined ? (
                <FieldsTable survey={survey} order={order} shown={25} store={storeArgument} />
              ) : (
                <p class="notice bad text">{summary.problem}</p>
              )}
            </section>
            {candidates.length > 0 && (
              <section class="card padded">
                <header>
                  <h2>Candidates</h2>
                  <small>Facts that documents hold, and that have no field yet</small>
                </header>
                <Candidates
                  candidates={candidates}
                  action={(candidate) => offer("Make a field", proposals.promote(candidate), "small")}
                />
              </section>
            )}
          </div>
          <section class="card padded">
            <header>
              <h2>Versions</h2>
            </header>
            <Timeline versions={versions} records={survey.byVersion} shown={6} footer={footer} />
          </section>
        </div>
      </div>
      {proposal && <ProposalDialog proposal={proposal} onClose={() => setProposal(undefined)} />}
    </div>
  );
}

/** A module is fetched only when its fold is opened. */
function Source(props: { name: string; version: number; file: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Source of {props.file}</summary>
      {isOpen && <LoadedSource {...props} />}
    </details>
  );
}

function LoadedSource({ name, version }: { name: string; version: number }) {
  const resource = useResource<{ source: string }>(
    address(["api", "types", name, "versions", String(version)]),
  );
  return resource.data ? (
    <CodeBlock source={resource.data.source} />
  ) : (
    <Awaited of={resource} what="the module" />
  );
}

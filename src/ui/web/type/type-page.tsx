import { useLayoutEffect, useState } from "preact/hooks";
import type { TypeView, VersionView } from "../../../dataset/views/index.js";
import { type DialogRequest, ProposalDialog } from "../app/dialog.js";
import { useApp, useResource } from "../app/resource.js";
import { address, focusContent } from "../app/router.js";
import { Awaited, useTitle } from "../app/states.js";
import { TypeHeader } from "../app/type-header.js";
import { Candidates } from "../parts/candidates.js";
import { CodeBlock } from "../parts/code-block.js";
import { Timeline } from "../parts/timeline.js";
import { DraftCard } from "./draft-card.js";
import { FieldsCard, MappingCard } from "./fields-card.js";
import { typeProposals } from "./type-proposals.js";

export function TypePage({ name }: { name: string }) {
  const resource = useResource<TypeView>(address(["api", "types", name]));
  const { data: view, error, reload } = resource;
  useTitle(`${name}: fields and versions`);
  return (
    <>
      <TypeHeader name={name} tab="type" />
      {view && error?.code !== "unknown_type" ? (
        <TypeStory view={view} reload={reload} />
      ) : (
        <Awaited of={resource} what="the type" />
      )}
    </>
  );
}

function TypeStory({ view, reload }: { view: TypeView; reload: () => void }) {
  const { summary, versions, drafts, survey, candidates, mappings } = view;
  const { overview, announce } = useApp();
  const [proposal, setProposal] = useState<DialogRequest>();
  const proposals = typeProposals(view, announce);
  const offer = (label: string, next: DialogRequest, look = "small") =>
    !overview.isReadOnly && (
      <button class={look} onClick={() => setProposal(next)}>
        {label}
      </button>
    );
  // The button that led to a change is gone after it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focusContent();
  }, [view.revision]);
  const close = () => {
    setProposal(undefined);
    // After a refusal as stale: a draft's hand edit is no change that the page follows.
    reload();
  };
  // A draft that a later one extends is decided with that one.
  const needsCard = ({ version, state }: VersionView) =>
    state === "pending" ||
    (drafts.some((draft) => draft.version === version && draft.answers > 0) &&
      !drafts.some((draft) => draft.version !== version && draft.versions.includes(version)));
  const footer = (each: VersionView) => {
    const { version, state, file } = each;
    const back = `${version < summary.version ? "Roll back to" : "Restore"} v${version}`;
    return (
      <>
        <Source key={view.revision} name={summary.name} version={version} file={file} />
        <div class="version-buttons">
          {state === "draft" && offer(`Activate v${version}`, proposals.accept(each))}
          {(state === "draft" || state === "overtaken") &&
            offer(`Reject v${version}`, proposals.reject(each))}
          {state === "rejected" && offer("Take back the rejection", proposals.reopen(each))}
          {(state === "inactive" || state === "rolled_back") && offer(back, proposals.restore(each))}
        </div>
      </>
    );
  };

  return (
    <div class="scroller">
      <div class="column wide">
        {summary.description !== undefined && <p class="quiet text">{summary.description}</p>}
        {versions.filter(needsCard).map((draft) => (
          <DraftCard key={draft.version} view={view} draft={draft}>
            {offer("Reject", proposals.reject(draft), "")}
            {draft.state !== "overtaken" && offer("Accept", proposals.accept(draft), "primary")}
          </DraftCard>
        ))}
        <div class="halves">
          <div class="stack">
            <FieldsCard view={view} />
            {mappings.map((mapping) => (
              <MappingCard key={mapping.file} mapping={mapping} />
            ))}
            {candidates.length > 0 && (
              <section class="card padded">
                <header>
                  <h2>Candidates</h2>
                  <small>Facts that documents hold, and that have no field yet</small>
                </header>
                <Candidates
                  candidates={candidates}
                  action={(candidate) => offer("Make a field", proposals.promote(candidate))}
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
      {proposal && <ProposalDialog proposal={proposal} onClose={close} />}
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

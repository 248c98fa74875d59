import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { RecordDetail, TableQuery } from "../../../dataset/views/index.js";
import { type DialogRequest, ProposalDialog, useChange } from "../app/dialog.js";
import { useApp, useResource } from "../app/resource.js";
import { address, hrefs, lastOpened, navigate } from "../app/router.js";
import { KeyHint, useShortcuts, useTypeAhead } from "../app/shortcuts.js";
import { Awaited, Blank, Refusal, useTitle } from "../app/states.js";
import { Icon } from "../parts/icon.js";
import { fieldAt } from "./arrange-fields.js";
import { DocumentPane } from "./document-pane.js";
import { decide, type Decision, erasureOf } from "./record-actions.js";
import { once, useRecordChanges } from "./record-changes.js";
import { type PlacedRecord, RecordHeader } from "./record-header.js";
import { TwinCard } from "./twin-card.js";
import { forgetDraft, useDraft } from "./use-draft.js";
import { ValuesPane } from "./values-pane.js";

const ADDRESS_DELAY_MS = 400;

interface RecordPageProps {
  readonly id: string;
  /** Of the table that the record was opened from. It decides which record is next. */
  readonly query: TableQuery;
  /** The value to select first. */
  readonly field: string | undefined;
}

/** The record that a decision on another has led to. */
const advance: { to?: string } = {};

export function RecordPage({ id, query, field }: RecordPageProps) {
  const resource = useResource<PlacedRecord>(address(["api", "records", id], { ...query }));
  const { data: record, error } = resource;
  const isGone = error?.code === "unknown_record";
  useTypeAhead(record?.id !== id && error === undefined);
  useTitle((!isGone && record?.source) || "Record");
  useLayoutEffect(() => {
    if (isGone) forgetDraft(id);
  }, [isGone]);
  if (isGone)
    return (
      <Blank title="This record is not in the store">
        <p>It was erased, or its document no longer gives it, or the address is wrong.</p>
        <a class="button" href={record ? hrefs.table(record.name, query) : "/"}>
          {record ? "Back to the table" : "Go to the overview"}
        </a>
      </Blank>
    );
  if (record === undefined) return <Awaited of={resource} what="the record" />;
  return (
    <>
      {error && error.code !== "unreachable" && <Refusal error={error} />}
      <Review
        key={record.id}
        {...{ record, query, field }}
        isLeaving={record.id !== id}
        reload={resource.reload}
      />
    </>
  );
}

interface ReviewProps extends Omit<RecordPageProps, "id"> {
  readonly record: PlacedRecord;
  /** The next record is on its way, so a key that is pressed now must not act on this one. */
  readonly isLeaving: boolean;
  readonly reload: () => void;
}

function Review({ record, query, field, isLeaving, reload }: ReviewProps) {
  const { id, name, neighbours, confirmed, excluded } = record;
  const app = useApp();
  const { selected, select, nextDoubt } = useSelection(record, query, field);
  const [draft, setDraft] = useDraft(record);
  const { send, isSending, isUnseen } = useRecordChanges(record, { reload, hasSlidIn: advance.to === id });
  const [proposal, setProposal] = useState<DialogRequest>();
  const { attempt, isBusy, error } = useChange();
  useLayoutEffect(() => {
    lastOpened.id = id;
    advance.to = undefined;
  }, []);

  const canChange = !app.overview.isReadOnly;
  const table = hrefs.table(name, query);
  const goTo = (other: string | undefined) =>
    other !== undefined && (() => navigate(hrefs.record(other, query)));
  const goOn = () => {
    advance.to = neighbours.next;
    navigate(neighbours.next === undefined ? table : hrefs.record(neighbours.next, query));
  };
  const whenSeen = (change: () => Promise<unknown>) => {
    if (!isUnseen) attempt(change);
  };
  const settle = (decision: Decision) => once(() => whenSeen(() => decide(record, decision, app).then(goOn)));
  const undo = (decision: Decision) => once(() => whenSeen(() => send(decision, { undo: true })));
  const excludeDuplicate = (one: RecordDetail) =>
    whenSeen(() => decide(one, "exclude", app, "A duplicate").then(() => one === record && goOn()));
  const confirm = confirmed || excluded ? once(goOn) : settle("confirm");
  const keys = {
    n: nextDoubt,
    c: canChange && confirm,
    "[": goTo(neighbours.previous),
    "]": goTo(neighbours.next),
  };
  useShortcuts(isLeaving ? {} : { ...keys, Escape: once(() => navigate(table)) });

  const twin = record.doubts.find((doubt) => doubt.twin)?.twin;
  const guarded = { disabled: draft !== undefined, "aria-disabled": isUnseen };
  return (
    <div class="review-page" inert={isLeaving} aria-busy={isBusy || isSending}>
      <RecordHeader record={record} query={query}>
        {canChange && (
          <>
            <button class="ghost" {...guarded} onClick={() => setProposal(erasureOf(record, table, app))}>
              <Icon name="erase" /> Erase
            </button>
            <button
              class={excluded ? "" : "ghost"}
              {...guarded}
              onClick={(excluded ? undo : settle)("exclude")}
            >
              <Icon name="skipped" /> {excluded ? "Include again" : "Exclude"}
            </button>
          </>
        )}
        {(record.doubts.length > 0 || neighbours.nextDoubt !== undefined) && (
          <button aria-keyshortcuts="n" onClick={nextDoubt}>
            Next doubt <KeyHint>n</KeyHint>
          </button>
        )}
        {canChange && confirmed && (
          <button {...guarded} onClick={undo("confirm")}>
            Undo confirmation
          </button>
        )}
        {canChange && !confirmed && !excluded && (
          <button class="primary" aria-keyshortcuts="c" {...guarded} onClick={confirm}>
            Confirm <KeyHint>c</KeyHint>
          </button>
        )}
      </RecordHeader>
      {error && <Refusal error={error} />}
      <div class="panes">
        <ValuesPane
          {...{ record, selected, draft, send }}
          onSelect={select}
          onDraft={setDraft}
          canChange={canChange && !isLeaving}
        >
          {twin && <TwinCard record={record} twin={twin} onExclude={excludeDuplicate} />}
        </ValuesPane>
        <DocumentPane record={record} selected={selected} onSelect={select} />
      </div>
      {proposal && <ProposalDialog proposal={proposal} onClose={() => setProposal(undefined)} />}
    </div>
  );
}

/** The selected value: at first the one in the address, or else one in doubt. */
function useSelection(record: PlacedRecord, query: TableQuery, field: string | undefined) {
  const { id, fields, doubts, neighbours } = record;
  const { announce } = useApp();
  const doubted = fields.filter(({ path }) => doubts.some((doubt) => doubt.path === path && !doubt.twin));
  const first = doubted[0] ?? fields.find(({ value }) => value !== undefined);
  const [wanted, select] = useState((fieldAt(record, field) ?? first)?.path);
  // A row that is removed takes its cells with it.
  let selected = wanted;
  while (selected && !fieldAt(record, selected)) selected = selected.slice(0, selected.lastIndexOf("/"));
  useEffect(() => {
    // So that a reload, the back button and a copied address come to the same value. Safari limits how often.
    const timer = setTimeout(() => {
      if (location.pathname === hrefs.record(id))
        history.replaceState(null, "", hrefs.record(id, { ...query, field: selected }));
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [selected]);
  const nextDoubt = () => {
    const here = fields.findIndex(({ path }) => path === selected);
    const later = doubted.find((each) => fields.indexOf(each) > here);
    if (later) return select(later.path);
    if (neighbours.nextDoubt !== undefined) return navigate(hrefs.record(neighbours.nextDoubt, query));
    if (doubted[0]) select(doubted[0].path);
    announce("No other record here has a doubt.");
  };
  return { selected, select, nextDoubt };
}

import { useState } from "preact/hooks";
import type { RowFilter, TableQuery, TableSlice, TypeSummary } from "../../../dataset/views/index.js";
import { callApi } from "../app/api.js";
import { useChange } from "../app/dialog.js";
import { type Resource, useApp, useResource } from "../app/resource.js";
import { address, hrefs, navigate } from "../app/router.js";
import { SearchBox } from "../app/search-box.js";
import { KeyHint, useShortcuts, useTypeAhead } from "../app/shortcuts.js";
import { Awaited, Blank, useTitle } from "../app/states.js";
import { TypeHeader, useTypeSummary } from "../app/type-header.js";
import { Message } from "../parts/message.js";
import { Command, counted, number } from "../parts/phrases.js";
import { FilterChips, FilterMenu, type FilterTarget } from "./column-filter.js";
import { ExportMenu } from "./export-menu.js";
import { RecordGrid, ROWS_FETCHED } from "./record-grid.js";

const FILTERS: readonly [filter: RowFilter, label: string, whenNone: string][] = [
  ["all", "All", ""],
  ["doubts", "Doubts", "No record has a doubt"],
  ["unreviewed", "Not reviewed", "Every record is confirmed"],
  ["confirmed", "Confirmed", "No record is confirmed yet"],
  ["corrected", "Corrected", "No record is corrected yet"],
  ["held", "Held", "No answer waits for a version"],
  ["misfits", "Do not fit", "Every record fits the active version"],
  ["excluded", "Excluded", "No record is excluded"],
];

/** Shown only while they select something. */
const RARE_FILTERS = new Set<RowFilter>(["misfits", "excluded"]);

export function TablePage({ name, query }: { name: string; query: TableQuery }) {
  const { announce } = useApp();
  const type = useTypeSummary(name);
  const [offset, setOffset] = useState(0);
  const resource = useResource<TableSlice>(
    address(["api", "types", name, "records"], { ...query, offset, limit: ROWS_FETCHED }),
  );
  const { data: slice } = resource;
  const [target, setTarget] = useState<FilterTarget>();
  const { attempt } = useChange();
  const reviewDoubts = () =>
    attempt(async () => {
      const ranked = { search: query.search, where: query.where, filter: "doubts" };
      const [first] = (
        await callApi<TableSlice>(address(["api", "types", name, "records"], { ...ranked, limit: 1 }))
      ).rows;
      if (first) navigate(hrefs.record(first.id, ranked));
      else announce("No record here has a doubt.");
    });
  useTitle(name);
  useShortcuts({ n: type && reviewDoubts });
  useTypeAhead(slice === undefined && resource.error === undefined);

  if (type === undefined)
    return (
      <Blank title={`There is no type named ${name}`}>
        <a href="/">Go to the overview</a>
      </Blank>
    );
  // The slice's own, so that every figure on the page is of one moment.
  const { counts } = slice ?? type;
  return (
    <>
      <TypeHeader name={name} tab="records">
        {slice && counts.all > 0 && <ExportMenu name={name} query={query} slice={slice} />}
        {counts.doubts > 0 && (
          <button class="primary" aria-keyshortcuts="n" onClick={reviewDoubts}>
            Review doubts <KeyHint>n</KeyHint>
          </button>
        )}
      </TypeHeader>
      <div class="toolbar">
        <SearchBox
          label="Search, or field:text"
          value={query.search}
          hrefOf={(search) => hrefs.table(name, { ...query, search })}
        />
        <Filters name={name} counts={counts} query={query} />
        {slice && <FilterChips name={name} query={query} onOpen={setTarget} />}
      </div>
      {slice === undefined ? (
        <Awaited of={resource} what="the records" />
      ) : slice.total === 0 ? (
        <NoRows type={type} query={query} isSettled={!resource.isLoading} />
      ) : (
        <RecordGrid name={name} query={query} slice={slice} onOffset={setOffset} onFilter={setTarget} />
      )}
      {slice && target && (
        <FilterMenu
          key={target.path}
          name={name}
          query={query}
          target={target}
          kind={slice.columns.find(({ path }) => path === target.path)?.kind}
          folder={slice.folder}
          onClose={() => setTarget((open) => (open === target ? undefined : open))}
        />
      )}
      {slice && <Status type={type} slice={slice} resource={resource} />}
    </>
  );
}

function Status({
  type,
  slice,
  resource,
}: {
  type: TypeSummary;
  slice: TableSlice;
  resource: Resource<TableSlice>;
}) {
  const { total, counts, columns, filter } = slice;
  const [whole, noun] =
    filter === "held"
      ? [counts.held, "held answer"]
      : filter === "excluded"
        ? [counts.excluded, "excluded record"]
        : [counts.all, "record"];
  return (
    <footer class="status" aria-busy={resource.isLoading}>
      <span>
        {total !== whole && `${number(total)} of `}
        {counted(whole, noun)} · {counted(columns.length, "field")}
      </span>
      {resource.error && (
        <span class="bad">
          <Message text={resource.error.message} />
        </span>
      )}
      {type.problem !== undefined && total > 0 && (
        <a class="bad" href={hrefs.type(type.name)}>
          The type or its records cannot be read in full
        </a>
      )}
      {type.progress && (
        <span>
          <i class="spinner" />
          Reading the records as v{type.version}, and looking for doubts: {number(type.progress.done)}
        </span>
      )}
    </footer>
  );
}

function Filters({ name, counts, query }: { name: string; counts: TableSlice["counts"]; query: TableQuery }) {
  const { overview } = useApp();
  const chosen = query.filter ?? "all";
  return (
    <nav class="filters" aria-label="Filters">
      {FILTERS.filter(([filter]) => !RARE_FILTERS.has(filter) || counts[filter] > 0 || chosen === filter).map(
        ([filter, label]) => (
          <a
            href={hrefs.table(name, { ...query, filter: filter === "all" ? undefined : filter })}
            aria-current={filter === chosen ? "true" : undefined}
          >
            {label}{" "}
            <small class={filter === "doubts" && counts.doubts > 0 ? "warn" : undefined}>
              {number(counts[filter])}
            </small>
          </a>
        ),
      )}
      <hr />
      <a href={hrefs.documents("failed")}>
        Failed <small class={overview.failed > 0 ? "bad" : undefined}>{number(overview.failed)}</small>
      </a>
      <a href={hrefs.documents("skipped")}>
        Nothing to record <small>{number(overview.skipped)}</small>
      </a>
    </nav>
  );
}

function NoRows({ type, query, isSettled }: { type: TypeSummary; query: TableQuery; isSettled: boolean }) {
  const { storeArgument } = useApp().overview;
  const { name, problem, counts, progress } = type;
  const [, , whenNone = ""] = FILTERS.find(([each]) => each === query.filter) ?? [];
  if (!isSettled || progress !== undefined) return <Awaited of={{ reload() {} }} what="the records" />;
  if (problem !== undefined)
    return (
      <Blank title="The records cannot be read">
        <p class="text">
          <Message text={problem} />
        </p>
      </Blank>
    );
  const nothing = query.where
    ? "No record passes these filters"
    : query.search
      ? `Nothing matches “${query.search}”`
      : whenNone;
  if (nothing !== "")
    return (
      <Blank title={nothing}>
        <a href={hrefs.table(name)}>Show all records</a>
      </Blank>
    );
  return (
    <Blank title={`${name} has no records yet`}>
      {counts.held > 0 ? (
        <a href={hrefs.type(name)}>Review the version that holds {counted(counts.held, "answer")}</a>
      ) : (
        <Command words={`extract FOLDER --type ${name}`} store={storeArgument} />
      )}
    </Blank>
  );
}

import type { UnrecordedDocument } from "../../../dataset/views/index.js";
import type { DocumentsPage as Page } from "../../index.js";
import { DocumentList } from "../parts/document-list.js";
import { counted, number } from "../parts/phrases.js";
import { StepLink } from "./controls.js";
import { useResource } from "./resource.js";
import { address, type DocumentsQuery, hrefs } from "./router.js";
import { SearchBox } from "./search-box.js";
import { Awaited, Blank, useTitle } from "./states.js";

const TEXTS = {
  failed: {
    title: "Failed documents",
    none: "No failed documents",
    about:
      "These could not be extracted. Mend the cause and run the same extraction again, which tries only what is left.",
  },
  skipped: {
    title: "Nothing to record",
    none: "Every document had something to record",
    about: "The model found nothing to record in these. To ask again, extract the file with --redo.",
  },
};

export function DocumentsPage({ kind, query }: { kind: "failed" | "skipped"; query: DocumentsQuery }) {
  const resource = useResource<Page>(address(["api", "documents", kind], { ...query }));
  const { title, none, about } = TEXTS[kind];
  const { data } = resource;
  const { search } = query;
  useTitle(title);
  if (data === undefined) return <Awaited of={resource} what="the documents" />;
  if (data.total === 0 && search === undefined && !resource.isLoading)
    return (
      <Blank title={none}>
        <p>Any that there are will be listed here, each with its reason.</p>
      </Blank>
    );
  const { page, pages, total } = data;
  const hrefOf = (to: number) =>
    to >= 1 && to <= pages ? hrefs.documents(kind, { search, page: `${to}` }) : undefined;
  return (
    <div class="scroller">
      <div class="column">
        <header>
          <h1>{title}</h1>
          <p class="quiet">{about}</p>
        </header>
        <div class="list-tools">
          <SearchBox
            label="Search names and reasons"
            value={search}
            hrefOf={(text) => hrefs.documents(kind, { search: text })}
          />
          <nav class="buttons" aria-label="Pages">
            <small>
              {counted(total, "document")}
              {pages > 1 && ` · page ${number(page)} of ${number(pages)}`}
            </small>
            {pages > 1 && <StepLink href={hrefOf(page - 1)} icon="back" label="Previous page" />}
            {pages > 1 && <StepLink href={hrefOf(page + 1)} icon="forward" label="Next page" />}
          </nav>
        </div>
        <div class="card padded">
          <DocumentList documents={data.documents} hrefOf={hrefOfStanding} />
          {total === 0 && <p class="quiet">None matches. Try fewer words.</p>}
        </div>
      </div>
    </div>
  );
}

function hrefOfStanding({ source, standing }: UnrecordedDocument): string {
  return hrefs.table(standing?.name ?? "", { where: JSON.stringify({ source: { values: [source] } }) });
}

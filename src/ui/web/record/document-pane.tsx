import { useMemo, useState } from "preact/hooks";
import type { DocumentView, MarkedSpan, RecordDetail } from "../../../dataset/views/index.js";
import { withKey } from "../app/api.js";
import { Segments } from "../app/controls.js";
import { useApp, useFetch } from "../app/resource.js";
import { address } from "../app/router.js";
import { KeyHint, useShortcuts } from "../app/shortcuts.js";
import { Awaited, Blank } from "../app/states.js";
import { Icon } from "../parts/icon.js";
import { fieldName } from "../parts/phrases.js";
import { MarkedText } from "./marked-text.js";
import { marksOf } from "./marks.js";
import { PdfPages } from "./pdf-pages.js";

const ZOOMS = [1, 1.5, 2, 3];

/** Kept from record to record. A whole page is too small to read on a phone. */
const preferred: { zoom: number; form?: Form } = { zoom: innerWidth < 600 ? 2 : 0 };

const FILE_FAULTS = {
  missing: "The file is no longer where it was read.",
  changed: "The file has changed since this record was made.",
};

type Form = "File" | "Pages" | "Picture" | "Text";

interface DocumentProps {
  readonly record: RecordDetail;
  readonly selected: string | undefined;
  readonly onSelect: (path: string) => void;
}

export function DocumentPane(props: DocumentProps) {
  const { id, revision, doubts } = props.record;
  const resource = useFetch<DocumentView>(
    address(["api", "records", id, "document"]),
    JSON.stringify([revision, doubts.map(({ alternatives }) => alternatives)]),
  );
  return (
    <section class="document" aria-label="Document">
      {resource.data ? (
        <LoadedDocument {...props} view={resource.data} />
      ) : (
        <Awaited of={resource} what="the document" />
      )}
    </section>
  );
}

function placeInWords(spans: readonly MarkedSpan[], place: number): string {
  const span = spans[place];
  if (span === undefined) return "not in the text";
  const which = span.isAlternative
    ? "another reading"
    : spans.length === 1
      ? "in one place"
      : `place ${place + 1} of ${spans.length}`;
  const page = span.boxes?.[0]?.page;
  return page === undefined ? which : `${which}, on page ${page}`;
}

function LoadedDocument({ record, view, selected, onSelect }: DocumentProps & { view: DocumentView }) {
  const { text, pages = 1, fileFault } = view;
  const [chosen, setChosen] = useState(preferred.form);
  const forms = formsOf(view);
  const form = forms.find((each) => each === chosen) ?? forms[0];
  const [zoom, setZoom] = useState(preferred.zoom);
  Object.assign(preferred, { zoom, form: chosen });
  const { isReadOnly } = useApp().overview;
  const [turn, setTurn] = useState({ path: selected, place: 0 });
  const spans = view.places.find(({ path }) => path === selected)?.spans;
  const place = turn.path === selected ? turn.place % (spans?.length || 1) : 0;
  const marks = useMemo(
    () => marksOf(view, record, { path: selected, place }),
    [view, record, selected, place],
  );
  const nextPlace = () => setTurn({ path: selected, place: place + 1 });
  const zoomBy = (steps: number) => () => setZoom(Math.max(0, Math.min(ZOOMS.length - 1, zoom + steps)));
  useShortcuts({ p: nextPlace, "+": zoomBy(1), "=": zoomBy(1), "-": zoomBy(-1) });

  if (form === undefined)
    return (
      <Blank title="There is no document to show">
        <p>
          {fileFault === undefined
            ? "This record was not extracted from a file, or its text was not kept."
            : `${FILE_FAULTS[fileFault]} The store keeps no text of it. Put the file back, or extract it again.`}
        </p>
      </Blank>
    );
  const file = withKey(address(["api", "records", record.id, "file"]));
  return (
    <>
      <header>
        <small class="clip" role="status">
          {text === undefined
            ? "A picture has no text, so no value is marked"
            : spans && selected !== undefined
              ? `${fieldName(selected)}: ${placeInWords(spans, place)}`
              : !isReadOnly && "Select text here to use it as a value"}
        </small>
        {spans && spans.length > 1 && (
          <button class="small ghost" aria-keyshortcuts="p" onClick={nextPlace}>
            Next place <KeyHint>p</KeyHint>
          </button>
        )}
        <div class="buttons">
          {(form === "Pages" || form === "Picture") && (
            <>
              <button class="small ghost" disabled={zoom === 0} onClick={zoomBy(-1)}>
                <Icon name="minus" label="Zoom out" />
              </button>
              <button class="small ghost" disabled={zoom === ZOOMS.length - 1} onClick={zoomBy(1)}>
                <Icon name="plus" label="Zoom in" />
              </button>
            </>
          )}
          {forms.length > 1 && (
            <Segments label="Form of the document" options={forms} chosen={form} onChoose={setChosen} />
          )}
        </div>
      </header>
      {fileFault !== undefined && (
        <p class="banner warn">{FILE_FAULTS[fileFault]} This is the text that the model was shown.</p>
      )}
      {form === "Pages" && view.hasUndrawablePictures && (
        <p class="banner warn">Some pictures are missing here. File shows them, without marks.</p>
      )}
      {form === "Text" && <MarkedText text={text ?? ""} marks={marks} onSelect={onSelect} />}
      {form === "Pages" && <PdfPages url={file} zoom={ZOOMS[zoom] ?? 1} marks={marks} onSelect={onSelect} />}
      {form === "File" && <BrowserViewer url={file} />}
      {form === "Picture" && (
        <div class="desk" tabIndex={0} style={{ "--zoom": ZOOMS[zoom] }}>
          {Array.from({ length: pages }, (_, index) => (
            <div class="page" role="group" aria-label={`Page ${index + 1} of ${pages}`}>
              <img loading="lazy" src={`${file}&page=${index + 1}`} alt="A picture of the page" />
            </div>
          ))}
        </div>
      )}
    </>
  );
}

/** The ways to show a document, the best first. */
function formsOf({ text, original, hasUndrawablePictures }: DocumentView): Form[] {
  const offered: [Form, boolean | undefined][] = [
    ["File", hasUndrawablePictures],
    ["Pages", original === "pdf" && !(hasUndrawablePictures && text === undefined)],
    ["Picture", original === "picture"],
    ["Text", text !== undefined],
  ];
  return offered.flatMap(([form, isOffered]) => (isOffered ? form : []));
}

function BrowserViewer({ url }: { url: string }) {
  if (navigator.pdfViewerEnabled) return <iframe title="The PDF" src={`${url}#navpanes=0&view=FitH`} />;
  return (
    <Blank title="This browser cannot show the scan here">
      <a class="button" href={url} target="_blank">
        Open the PDF
      </a>
    </Blank>
  );
}

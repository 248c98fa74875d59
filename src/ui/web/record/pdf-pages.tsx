import { useEffect, useRef, useState } from "preact/hooks";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { messageOf } from "../../../base/index.js";
import { Awaited, Blank } from "../app/states.js";
import { fieldName } from "../parts/phrases.js";
import { spellInvisible } from "../parts/show-invisible.js";
import { classOf, type Mark, useChosenInSight } from "./marks.js";

/** A canvas much larger than this fails on phones. */
const MAX_CANVAS_PIXELS = 12_000_000;

interface PagesProps {
  readonly zoom: number;
  readonly marks: readonly Mark[];
  readonly onSelect: (path: string) => void;
}

interface OpenPdf {
  readonly pdf: PDFDocumentProxy;
  /** Each page's width over its height. */
  readonly shapes: readonly number[];
}

export function PdfPages({ url, ...props }: PagesProps & { url: string }) {
  const [state, setState] = useState<OpenPdf | { error: string }>();
  useEffect(() => {
    const task = import("unpdf/pdfjs").then(({ getDocument }) =>
      getDocument({ url, cMapUrl: "/assets/cmaps/", useSystemFonts: true, verbosity: 0 }),
    );
    task
      .then(async ({ promise }) => measure(await promise))
      .then(setState, (error: unknown) => setState({ error: messageOf(error) }));
    return () => void task.then((loading) => loading.destroy()).catch(() => {});
  }, [url]);

  if (state === undefined) return <Awaited of={{ reload() {} }} what="the pages" />;
  if ("pdf" in state) return <Pages {...state} {...props} />;
  return (
    <Blank title="The pages cannot be drawn">
      <p>{state.error} Choose Text to see what the model was shown.</p>
    </Blank>
  );
}

async function measure(pdf: PDFDocumentProxy): Promise<OpenPdf> {
  const pages = await Promise.all(Array.from({ length: pdf.numPages }, (_, index) => pdf.getPage(index + 1)));
  return {
    pdf,
    shapes: pages.map((page) => page.getViewport({ scale: 1 })).map(({ width, height }) => width / height),
  };
}

function Pages({ pdf, shapes, zoom, marks, onSelect }: PagesProps & OpenPdf) {
  const desk = useRef<HTMLDivElement>(null);
  useChosenInSight(desk, marks, zoom);
  const byPage = shapes.map((): preact.JSX.Element[] => []);
  for (const mark of marks) {
    const { path, boxes = [] } = mark;
    for (const { page, left, top, width, height } of boxes) {
      const style = {
        left: `${left * 100}%`,
        top: `${top * 100}%`,
        width: `${width * 100}%`,
        height: `${height * 100}%`,
      };
      byPage[page - 1]?.push(
        <mark
          class={classOf(mark)}
          style={style}
          title={spellInvisible(fieldName(path))}
          onClick={() => onSelect(path)}
        />,
      );
    }
  }
  return (
    <div class="desk" ref={desk} tabIndex={0} style={{ "--zoom": zoom }}>
      {shapes.map((shape, index) => (
        <div
          class="page"
          role="group"
          aria-label={`Page ${index + 1} of ${shapes.length}`}
          style={{ aspectRatio: String(shape) }}
        >
          <PageContent pdf={pdf} number={index + 1} zoom={zoom} />
          {byPage[index]}
        </div>
      ))}
    </div>
  );
}

/** The picture of a page, and over it the text to select. It holds them only while it is near the viewport. */
function PageContent({ pdf, number, zoom }: { pdf: PDFDocumentProxy; number: number; zoom: number }) {
  const element = useRef<HTMLCanvasElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (element.current === null) return;
    const root = element.current.closest(".desk");
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root,
      rootMargin: "100%",
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    const canvas = element.current;
    if (canvas === null || !isNear) return;
    const rendering = pdf.getPage(number).then((page) => {
      const { width, height } = page.getViewport({ scale: 1 });
      const sharp = (canvas.clientWidth * Math.max(2, devicePixelRatio)) / width;
      const viewport = page.getViewport({
        scale: Math.min(sharp, Math.sqrt(MAX_CANVAS_PIXELS / (width * height))),
      });
      [canvas.width, canvas.height] = [viewport.width, viewport.height];
      return page.render({ canvas, viewport });
    });
    // It rejects when it is cancelled.
    rendering.then(({ promise }) => promise).catch(() => {});
    return () => void rendering.then((task) => (task.cancel(), (canvas.width = 0))).catch(() => {});
  }, [pdf, isNear, zoom]);
  return (
    <>
      <canvas ref={element} width={0} height={0} />
      {isNear && <SelectableText pdf={pdf} number={number} />}
    </>
  );
}

function SelectableText({ pdf, number }: { pdf: PDFDocumentProxy; number: number }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const container = element.current;
    const sheet = container?.parentElement;
    if (!container || !sheet) return;
    const started = Promise.all([import("unpdf/pdfjs"), pdf.getPage(number)]).then(
      ([{ TextLayer }, page]) => {
        const viewport = page.getViewport({ scale: 1 });
        const observer = new ResizeObserver(() =>
          container.style.setProperty("--total-scale-factor", String(sheet.clientWidth / viewport.width)),
        );
        observer.observe(sheet);
        const layer = new TextLayer({ container, viewport, textContentSource: page.streamTextContent() });
        // It rejects when it is cancelled.
        layer.render().catch(() => {});
        return () => (observer.disconnect(), layer.cancel());
      },
    );
    started.catch(() => {});
    return () => void started.then((stop) => stop()).catch(() => {});
  }, [pdf]);
  return <div class="text-layer" ref={element} />;
}

import { renderToString } from "preact-render-to-string";
import type { UnrecordedDocument } from "../../../dataset/views/index.js";
import type { ReportRenderer } from "../../index.js";
import { DocumentList } from "../parts/document-list.js";
import { Findings } from "../parts/findings.js";
import { Command, counted, Folded, number, lastPart, Time } from "../parts/phrases.js";
import { showInvisibleCharacters } from "../parts/show-invisible.js";
import { TypeSection } from "./type-section.js";

const MAX_DOCUMENTS = 500;

showInvisibleCharacters();

export const renderReport: ReportRenderer = (report, { storeArgument: store, style, policy }) => {
  const { location, time, types, failed, skipped } = report;
  const records = types.reduce((sum, { summary }) => sum + summary.counts.all, 0);
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${location} · gedanken report`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body class="report">
        <nav aria-label="Contents">
          <NavLink id="top" text="Overview" />
          {types.map(({ summary: { name, counts } }) => (
            <NavLink id={`type-${name}`} text={name} count={counts.all} />
          ))}
          {failed.length > 0 && <NavLink id="failed" text="Failed" count={failed.length} />}
          {skipped.length > 0 && <NavLink id="skipped" text="Nothing to record" count={skipped.length} />}
        </nav>
        <main>
          <header id="top">
            <h1>{lastPart(location)}</h1>
            <p class="quiet">
              {counted(records, "record")} of {counted(types.length, "type")} in {location}, as of{" "}
              <Time iso={time} /> UTC
            </p>
          </header>
          <Findings
            types={types.map(({ summary }) => summary)}
            failed={failed.length}
            hrefOf={(kind, name) => (kind === "failed" ? "#failed" : `#${kind}-${name}`)}
          />
          {types.length === 0 && (
            <p class="card padded">
              This store holds no types yet. To make them from your documents:{" "}
              <Command words="extract FOLDER" store={store} />
            </p>
          )}
          {types.map((type) => (
            <TypeSection {...type} store={store} />
          ))}
          <Documents id="failed" title="Failed" documents={failed} />
          <Documents id="skipped" title="Nothing to record" documents={skipped} />
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
};

function NavLink({ id, text, count }: { id: string; text: string; count?: number }) {
  return (
    <a class="nav-link" href={`#${id}`}>
      <span class="clip">{text}</span> {count !== undefined && <small>{number(count)}</small>}
    </a>
  );
}

function Documents(props: { id: string; title: string; documents: readonly UnrecordedDocument[] }) {
  const { id, title, documents } = props;
  if (documents.length === 0) return null;
  return (
    <section id={id} class="card padded">
      <h2>
        {title} <small>{counted(documents.length, "document")}</small>
      </h2>
      <Folded items={documents.slice(0, MAX_DOCUMENTS)} shown={10} noun="more document">
        {(run) => <DocumentList documents={run} />}
      </Folded>
      {documents.length > MAX_DOCUMENTS && (
        <p class="note">And {number(documents.length - MAX_DOCUMENTS)} more.</p>
      )}
    </section>
  );
}

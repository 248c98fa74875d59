import { render } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { AppOverview } from "../../index.js";
import { showInvisibleCharacters } from "../parts/show-invisible.js";
import { RecordPage } from "../record/record-page.js";
import { TablePage } from "../table/table-page.js";
import { adoptKey } from "./api.js";
import { DocumentsPage } from "./documents-page.js";
import { useNotices } from "./notices.js";
import { OverviewPage } from "./overview-page.js";
import { AppContext, useFetch } from "./resource.js";
import { queryOf, useAddress } from "./router.js";
import { ShortcutHelp, useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";
import { Awaited, Blank } from "./states.js";
import { TypePage } from "./type-page.js";

const POLL_MS = 1000;
const WRONG_KEY =
  "Each start of gedanken ui makes a new key. Open the address that it printed in your terminal.";

adoptKey();
showInvisibleCharacters();
render(<App />, document.body);

function App() {
  const url = useAddress();
  const resource = useFetch<AppOverview>("/api/types");
  const { data: overview, error, reload } = resource;
  const { announce, notices } = useNotices();
  const [isHelpOpen, setHelpOpen] = useState(false);
  const state = useMemo(() => overview && { overview, refresh: reload, announce }, [overview?.revision]);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  useShortcuts({ "?": () => setHelpOpen(true) });
  // Memoized, so that a poll which finds no change redraws nothing.
  const page = useMemo(() => pageAt(url), [url]);

  if (state === undefined)
    return error?.code === "wrong_key" ? (
      <Blank title="This page needs its key">
        <p>{WRONG_KEY}</p>
      </Blank>
    ) : (
      <Awaited of={resource} what="the store" />
    );
  return (
    <AppContext.Provider value={state}>
      <div class="app">
        <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the content
        </button>
        <Sidebar url={url} onHelp={() => setHelpOpen(true)} />
        <main tabIndex={-1}>
          {error && (
            <p class="banner bad" role="alert">
              {error.code === "wrong_key" ? WRONG_KEY : error.message} What you see may be out of date.
            </p>
          )}
          {page}
        </main>
      </div>
      {notices}
      {isHelpOpen && <ShortcutHelp onClose={() => setHelpOpen(false)} />}
    </AppContext.Provider>
  );
}

function pageAt(url: URL) {
  const [section = "", segment = ""] = url.pathname.split("/").slice(1);
  const id = decodeURIComponent(segment);
  if (section === "") return <OverviewPage />;
  if (section === "data") return <TablePage key={id} name={id} query={queryOf(url)} />;
  if (section === "types") return <TypePage key={id} name={id} />;
  if (section === "records")
    return <RecordPage id={id} query={queryOf(url)} field={url.searchParams.get("field") ?? undefined} />;
  if (section === "documents" && (id === "failed" || id === "skipped"))
    return <DocumentsPage key={id} kind={id} search={queryOf(url).search} />;
  return (
    <Blank title="There is no such page">
      <a href="/">Go to the overview</a>
    </Blank>
  );
}

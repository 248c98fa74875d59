import { render } from "preact";
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import type { AppOverview } from "../../index.js";
import { Message, StoreArgument } from "../parts/message.js";
import { showInvisibleCharacters } from "../parts/show-invisible.js";
import { RecordPage } from "../record/record-page.js";
import { TablePage } from "../table/table-page.js";
import { TypePage } from "../type/type-page.js";
import { asApiError } from "./api.js";
import { DocumentsPage } from "./documents-page.js";
import { KeyForm, takeKeyFromAddress } from "./key-form.js";
import { useNotices } from "./notices.js";
import { OverviewPage } from "./overview-page.js";
import { AppContext, useFetch } from "./resource.js";
import { focusContent, queryOf, useAddress } from "./router.js";
import { ShortcutHelp, useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";
import { Awaited, Blank, useTitle } from "./states.js";

const POLL_MS = 1000;
/** A change in one tab shows in the others at once. */
const tabs = new BroadcastChannel("changes");

await takeKeyFromAddress();
showInvisibleCharacters();
render(<App />, document.body);

function App() {
  const url = useAddress();
  const [firstUrl] = useState(url);
  const resource = useFetch<AppOverview>("/api/types");
  const { data: overview, error, reload } = resource;
  const { announce, notices } = useNotices();
  const [isHelpOpen, setHelpOpen] = useState(false);
  const refresh = () => {
    reload();
    tabs.postMessage(null);
  };
  const state = useMemo(() => overview && { overview, refresh, announce }, [overview?.revision]);
  useEffect(() => {
    const poll = () => document.hidden || reload();
    setInterval(poll, POLL_MS);
    document.addEventListener("visibilitychange", poll);
    tabs.addEventListener("message", reload);
  }, []);
  useEffect(() => {
    // A link that is gone with its page leaves the focus nowhere.
    if (document.activeElement === document.body && url !== firstUrl) focusContent();
  }, [url]);
  useShortcuts({ "?": () => setHelpOpen(true) });
  // Memoized, so that a poll which finds no change redraws nothing.
  const page = useMemo(() => <Page url={url} />, [url]);

  if (state === undefined)
    return error?.code === "wrong_key" ? (
      <Blank title="This page needs its key">
        <KeyForm onAdopted={reload} />
      </Blank>
    ) : (
      <Awaited of={resource} what="the store" />
    );
  return (
    <AppContext.Provider value={state}>
      <StoreArgument.Provider value={state.overview.storeArgument}>
        <div class="app">
          <button class="skip" onClick={focusContent}>
            Skip to the content
          </button>
          <Sidebar url={url} runs={error ? [] : (overview?.runs ?? [])} onHelp={() => setHelpOpen(true)} />
          <main tabIndex={-1}>
            {error && (
              <div class="banner bad" role="alert">
                {error.code === "wrong_key" ? (
                  <KeyForm onAdopted={reload} />
                ) : (
                  <Message text={`${error.message} What you see may be out of date.`} />
                )}
              </div>
            )}
            {page}
          </main>
        </div>
        {notices}
        {isHelpOpen && <ShortcutHelp onClose={() => setHelpOpen(false)} />}
      </StoreArgument.Provider>
    </AppContext.Provider>
  );
}

/** No address leaves the page blank, whether it names nothing or holds what a view cannot draw. */
function Page({ url }: { url: URL }) {
  const [failure, reset] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => (failure ? reset() : undefined), [url]);
  if (failure) return <Awaited of={{ error: asApiError(failure), reload: reset }} what="this page" />;
  const [, section, segment] = /^\/(\w+)\/([^/]+)\/?$/.exec(url.pathname) ?? [];
  if (url.pathname === "/") return <OverviewPage />;
  // Unlike decodeURIComponent, this takes a broken escape.
  const id = segment && new URLSearchParams(`id=${segment}`).get("id");
  if (!id) return <NoSuchPage />;
  if (section === "data") return <TablePage key={id} name={id} query={queryOf(url)} />;
  if (section === "types") return <TypePage key={id} name={id} />;
  if (section === "records")
    return <RecordPage id={id} query={queryOf(url)} field={url.searchParams.get("field") ?? undefined} />;
  if (section === "documents" && (id === "failed" || id === "skipped"))
    return <DocumentsPage key={id} kind={id} query={Object.fromEntries(url.searchParams)} />;
  return <NoSuchPage />;
}

function NoSuchPage() {
  useTitle("No such page");
  return (
    <Blank title="There is no such page">
      <a href="/">Go to the overview</a>
    </Blank>
  );
}

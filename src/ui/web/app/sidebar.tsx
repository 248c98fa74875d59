import { useEffect, useState } from "preact/hooks";
import type { AppOverview } from "../../index.js";
import { Icon } from "../parts/icon.js";
import { Badge, counted, number, lastPart, Name } from "../parts/phrases.js";
import { useApp } from "./resource.js";
import { hrefs } from "./router.js";
import { KeyHint } from "./shortcuts.js";

/** On a narrow screen, a bar with a menu. */
export function Sidebar({ url, runs, onHelp }: { url: URL; runs: AppOverview["runs"]; onHelp: () => void }) {
  const { location, isReadOnly, types, failed, skipped } = useApp().overview;
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [url]);
  const closeOnEscape = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    if (!isOpen || event.key !== "Escape") return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(".menu")?.focus();
    setOpen(false);
  };
  const current = (...paths: string[]) => (paths.includes(url.pathname) ? "page" : undefined);
  const documents = (kind: "failed" | "skipped", label: string, count: number) => (
    <a class="nav-link" href={hrefs.documents(kind)} aria-current={current(hrefs.documents(kind))}>
      <Icon name={kind} /> <span class="clip">{label}</span> <small>{number(count)}</small>
    </a>
  );
  return (
    <div class={isOpen ? "sidebar open" : "sidebar"} onKeyDown={closeOnEscape}>
      <header>
        <a href="/" class="brand">
          <img src="/assets/icon.svg" alt="" width="26" height="26" />
          <span>
            <b>gedanken</b>
            <small class="clip" title={location}>
              {lastPart(location)}
            </small>
          </span>
        </a>
        {isReadOnly && <Badge>read-only</Badge>}
        <button class="ghost menu" aria-label="Menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="menu" />
        </button>
      </header>
      {runs.length > 0 && <Runs runs={runs} />}
      <nav aria-label="Views">
        <a class="nav-link" href="/" aria-current={current("/")}>
          <Icon name="home" /> <span class="clip">Overview</span>
        </a>
        {types.length > 0 && <h2>Types</h2>}
        {types.map(({ name, counts, pending }) => (
          <a
            key={name}
            class="nav-link"
            href={hrefs.table(name)}
            aria-current={current(hrefs.table(name), hrefs.type(name))}
          >
            <Icon name="table" /> <Name text={name} />
            {(counts.doubts > 0 || pending !== undefined) && (
              <i
                class="dot"
                title={
                  pending === undefined
                    ? `${counted(counts.doubts, "record")} with doubts`
                    : `v${pending} awaits review`
                }
              />
            )}
            <small>{number(counts.all)}</small>
          </a>
        ))}
        <h2>Documents</h2>
        {documents("failed", "Failed", failed)}
        {documents("skipped", "Nothing to record", skipped)}
      </nav>
      <button class="ghost help" aria-keyshortcuts="?" onClick={onHelp}>
        Keyboard <KeyHint>?</KeyHint>
      </button>
    </div>
  );
}

/** All the extractions and workers that are going, as one. A worker does not know how much is to come. */
function Runs({ runs }: { runs: AppOverview["runs"] }) {
  const sum = (key: "done" | "failed" | "total") =>
    runs.reduce((all, run) => all + (run[key] ?? Number.NaN), 0);
  const [done, failed, total] = [sum("done"), sum("failed"), sum("total")];
  return (
    <div class="runs">
      <b>
        <i class="spinner" />
        {runs.length === 1 ? "A run is going" : `${runs.length} runs are going`}
      </b>
      <p>
        {total >= done
          ? `${number(done)} of ${counted(total, "document")}`
          : `${counted(done, "document")} done`}
      </p>
      {failed > 0 && <p class="bad">{number(failed)} failed</p>}
      {total >= done && <progress value={done} max={total} aria-hidden="true" />}
    </div>
  );
}

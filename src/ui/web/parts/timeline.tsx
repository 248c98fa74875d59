import type { ComponentChildren } from "preact";
import type { VersionState, VersionView } from "../../../dataset/views/index.js";
import type { LogEntry } from "../../../store/index.js";
import { Changes } from "./changes.js";
import { Problem } from "./message.js";
import { Badge, counted, Folded, Time, type Tone } from "./phrases.js";

const STATES: Readonly<Record<VersionState, readonly [label: string, tone: Tone]>> = {
  active: ["active", "good"],
  pending: ["awaits review", "warn"],
  draft: ["draft", "plain"],
  overtaken: ["overtaken draft", "plain"],
  rejected: ["rejected", "bad"],
  rolled_back: ["rolled back", "bad"],
  inactive: ["inactive", "plain"],
};

interface TimelineProps {
  /** Newest first. */
  readonly versions: readonly VersionView[];
  /** The number of records written under each version. */
  readonly records: Readonly<Record<number, number>>;
  /** How many versions stand outside the fold. The active one always does. */
  readonly shown: number;
  /** What the page adds to a version: buttons in the app, and commands in the report. */
  readonly footer: (view: VersionView) => ComponentChildren;
}

export function Timeline({ versions, records, shown, footer }: TimelineProps) {
  const isInSight = (view: VersionView, index: number) => index < shown || view.state === "active";
  const inSight = versions.filter(isInSight);
  const items =
    versions.length <= inSight.length + 2
      ? versions
      : [...inSight, ...versions.filter((view) => !inSight.includes(view))];
  return (
    <Folded items={items} shown={inSight.length} noun="other version">
      {(run) => (
        <ol class="timeline">
          {run.map((view) => (
            <Entry key={view.version} view={view} records={records[view.version] ?? 0}>
              {footer(view)}
            </Entry>
          ))}
        </ol>
      )}
    </Folded>
  );
}

export function StateBadge({ state }: { state: VersionState }) {
  const [label, tone] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

function Entry({
  view,
  records,
  children,
}: {
  view: VersionView;
  records: number;
  children: ComponentChildren;
}) {
  const story = (
    <div class="story">
      {view.reason !== "" && <p class="text">{view.reason}</p>}
      {view.goal !== undefined && <p class="note text">Made for the goal: {view.goal}</p>}
      <Problem text={view.problem} />
      <Changes view={view} />
      <Folded items={view.events} shown={3} noun="more event">
        {(run) => (
          <ul class="events">
            {run.map((entry) => (
              <li>
                <Time iso={entry.time} /> <span>{eventInWords(entry, view.reason)}</span>
              </li>
            ))}
          </ul>
        )}
      </Folded>
      {children}
    </div>
  );
  return (
    <li id={view.file} class={view.state}>
      <h4>
        v{view.version} <StateBadge state={view.state} /> {view.isBroken && <Badge tone="bad">broken</Badge>}
        {view.isEdited && <Badge tone="edit">edited by hand</Badge>}
        {view.isLoosened && <Badge tone="warn">loosened after a failed answer</Badge>}
        <small>
          {view.base === null ? "from scratch" : `from v${view.base}`}
          {records > 0 && ` · ${counted(records, "record")}`}
        </small>
      </h4>
      {view.state === "overtaken" && !view.isBroken ? (
        <details class="fold">
          <summary>Another version went live first</summary>
          {story}
        </details>
      ) : (
        story
      )}
    </li>
  );
}

function eventInWords({ event, author, source, previous, reason }: LogEntry, versionReason: string): string {
  const verb = event === "rolled_back" ? "restored" : event.replaceAll("_", " ");
  return [
    `${verb.charAt(0).toUpperCase()}${verb.slice(1)} by ${author}`,
    event === "authored" && source !== undefined ? `, for ${source}` : "",
    event === "rolled_back" && previous !== undefined ? `, in the place of v${previous}` : "",
    reason !== "" && reason !== versionReason ? `: ${reason}` : "",
  ].join("");
}

import type { Compatibility } from "../../../evolution/check-compatibility.js";
import { describeChange } from "../../../evolution/describe-change.js";
import type { MigrationStep } from "../../../evolution/migration.js";
import type { SchemaChange } from "../../../evolution/schema-change.js";
import type { LogEntry } from "../../../store/store.js";
import type { TypeReview } from "../review-store.js";
import type { VersionReview } from "../review-version.js";
import { codeBlock, valueBlock } from "./code-block.js";
import { type Content, html, type Html } from "./html.js";
import { badge, counted, time } from "./phrases.js";

const EVENTS: Readonly<Record<LogEntry["event"], string>> = {
  authored: "Authored",
  activated: "Activated",
  held_for_review: "Held for review",
  deactivated: "Deactivated",
  rolled_back: "Restored",
  configured: "Configured",
  repaired: "Repaired",
};

/** A type's versions, newest first. */
export function timeline(type: TypeReview): Html {
  return html`<ol class="timeline">
    ${type.versions.toReversed().map((review) => versionEntry(type, review))}
  </ol>`;
}

export function statusBadge(type: TypeReview, review: VersionReview): Html {
  const { status, rolledBack } = review.version;
  if (type.awaitingReview.includes(review)) return badge("awaits review", "warn");
  if (rolledBack !== undefined) return badge("rolled back", "bad");
  return badge(status, status === "active" ? "good" : "plain");
}

function versionEntry(type: TypeReview, review: VersionReview): Html {
  const { version, source, isEdited, error, evolution } = review;
  const records = type.records.byVersion.get(version.version) ?? 0;
  // A live version's last error is that of its module, which has just been loaded afresh.
  const problem = error ?? (version.status === "draft" ? version.lastError : null);
  return html`<li id="${version.file}" class="${version.status}">
    <h4>
      v${version.version} ${statusBadge(type, review)} ${error !== undefined && badge("broken", "bad")}
      ${isEdited && badge("edited by hand")}
      ${version.loosened && badge("loosened after a failed answer", "warn")}
      <small>
        ${version.base === null ? "first version" : `from v${version.base}`}
        ${records > 0 && `· ${counted(records, "record")}`}
      </small>
    </h4>
    ${version.reason !== "" && html`<p class="text">${version.reason}</p>`}
    ${problem !== null && html`<p class="problem text">${problem}</p>`}
    ${evolution && changeList(evolution.changes, version.migration)}
    ${evolution && verdictList(evolution.verdicts, `v${version.base}`, `v${version.version}`)}
    <ul class="events">
      ${type.log.filter((entry) => entry.version === version.version).map((entry) => event(entry, version.reason))}
    </ul>
    ${
      source !== undefined &&
      html`<details>
        <summary>Source of <code>${version.file}</code></summary>
        ${codeBlock(source)}
      </details>`
    }
  </li>`;
}

function changeList(changes: readonly SchemaChange[], migration: readonly MigrationStep[]): Html {
  const toneOf = ({ kind }: SchemaChange) => /added|removed/.exec(kind)?.[0] ?? "changed";
  return html`<ul class="changes">
    ${changes.map((change) => html`<li class="${toneOf(change)}">${describeChange(change)}</li>`)}
    ${migration.map((step) => html`<li class="migrated">Older records: ${describeStep(step)}</li>`)}
    ${changes.length === 0 && html`<li class="changed">The schema is the same.</li>`}
  </ul>`;
}

function describeStep(step: MigrationStep): string {
  switch (step.op) {
    case "move":
      return `move ${step.from} to ${step.to}`;
    case "remove":
      return `remove ${step.path}`;
    case "default":
      return `set a missing ${step.path} to ${JSON.stringify(step.value)}`;
    case "wrap":
      return `put ${step.path} in a list`;
    case "unwrap":
      return `take ${step.path} out of its list`;
    case "map":
      return `map ${step.path} by ${JSON.stringify(step.values)}`;
    case "convert":
      return `convert ${step.path} to ${step.to}`;
  }
}

function verdictList({ backward, forward }: Compatibility, older: string, newer: string): Html {
  return html`<ul class="verdicts">
    <li>${verdict("backward", backward, { writer: older, reader: newer })}</li>
    <li>${verdict("forward", forward, { writer: newer, reader: older })}</li>
  </ul>`;
}

function verdict(
  direction: string,
  result: Compatibility["backward"],
  { writer, reader }: { writer: string; reader: string },
): Content {
  switch (result.verdict) {
    case "compatible":
      return [badge(`${direction} compatible`, "good"), ` ${reader} accepts all that ${writer} writes`];
    case "unknown":
      return [badge(`${direction} unknown`, "warn"), ` ${result.reason}`];
    case "incompatible":
      return html`<details>
        <summary>
          ${badge(`${direction} incompatible`, "bad")} ${writer} accepts a value that ${reader} does not
        </summary>
        ${valueBlock(result.witness)}
      </details>`;
  }
}

function event({ event: kind, author, source, previous, ...entry }: LogEntry, versionReason: string): Html {
  const account = [
    `${EVENTS[kind]} by ${author}`,
    kind === "authored" && source !== undefined && `, for ${source}`,
    kind === "rolled_back" && previous !== undefined && `, in the place of v${previous}`,
    entry.reason !== "" && entry.reason !== versionReason && `: ${entry.reason}`,
  ];
  return html`<li>${time(entry.time)} <span>${account}</span></li>`;
}

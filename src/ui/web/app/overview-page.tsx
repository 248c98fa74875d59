import type { TypeSummary } from "../../../dataset/views/index.js";
import { type FindingKind, Findings } from "../parts/findings.js";
import { Command, counted, number, Name } from "../parts/phrases.js";
import { StateBadge } from "../parts/timeline.js";
import { useApp } from "./resource.js";
import { hrefs } from "./router.js";
import { Blank, useTitle } from "./states.js";

export function OverviewPage() {
  const { location, storeArgument, types, failed } = useApp().overview;
  useTitle("Overview");
  if (types.length === 0 && failed === 0)
    return (
      <Blank title="This store holds no types yet">
        <p>Turn a folder of documents into records, and they appear here as they are made.</p>
        <Command words="extract FOLDER" store={storeArgument} />
        <p>If you expected some, check that {location} is the store that you meant.</p>
      </Blank>
    );
  const records = types.reduce((sum, { counts }) => sum + counts.all, 0);
  return (
    <div class="scroller">
      <div class="column">
        <header>
          <h1>Overview</h1>
          <p class="quiet">
            {counted(records, "record")} of {counted(types.length, "type")} in {location}
          </p>
        </header>
        <Findings types={types} failed={failed} hrefOf={hrefOfFinding} />
        <section>
          <h2>Types</h2>
          <ul class="type-cards">{types.map(typeCard)}</ul>
          <p class="note">
            Open a type, and then a record, to check its values beside its document and correct them.
          </p>
        </section>
      </div>
    </div>
  );
}

function hrefOfFinding(kind: FindingKind, name: string): string {
  if (kind === "failed") return hrefs.documents("failed");
  return kind === "broken" || kind === "pending" ? hrefs.type(name) : hrefs.table(name, { filter: kind });
}

function typeCard({ name, description, version, state, counts, progress }: TypeSummary) {
  const reviewed = counts.all - counts.unreviewed;
  return (
    <li key={name}>
      <a class="card" href={hrefs.table(name)}>
        <h3>
          <Name text={name} /> {state !== "active" && <StateBadge state={state} />} <small>v{version}</small>
        </h3>
        <p class="quiet clip">{description}</p>
        <p class="total">
          <b>{number(counts.all)}</b> {counts.all === 1 ? "record" : "records"}
        </p>
        <progress value={reviewed} max={counts.all || 1} aria-hidden="true" />
        <small>
          {progress && <i class="spinner" title="Still reading" />}
          {number(reviewed)} reviewed
          {counts.doubts > 0 && <span class="warn"> · {number(counts.doubts)} with doubts</span>}
        </small>
      </a>
    </li>
  );
}

import type { ComponentChildren } from "preact";
import type { TypeView, VersionView } from "../../../dataset/views/index.js";
import { useApp } from "../app/resource.js";
import { hrefs } from "../app/router.js";
import { Changes } from "../parts/changes.js";
import { Problem } from "../parts/message.js";
import { Badge, Command, counted } from "../parts/phrases.js";
import { RecordCards } from "../parts/record-cards.js";

const MAX_SAMPLES = 3;

/** A draft that awaits review, or that holds answers although it does not. `children` are its buttons. */
export function DraftCard(props: { view: TypeView; draft: VersionView; children: ComponentChildren }) {
  const { view, draft, children } = props;
  const { version, state, reason, problem } = draft;
  const { storeArgument } = useApp().overview;
  const { versions = [], answers = 0 } = view.drafts.find((each) => each.version === version) ?? {};
  const samples = view.survey.held.filter((sample) => versions.includes(sample.version));
  const held = (
    <a href={hrefs.table(view.summary.name, { filter: "held" })}>{counted(answers, "held answer")}</a>
  );
  return (
    <section class="card padded review story">
      <header>
        <h2>{state === "pending" ? `v${version} awaits your review` : `v${version} still holds answers`}</h2>
        {draft.isEdited && <Badge tone="edit">edited by hand</Badge>}
        {draft.isLoosened && <Badge tone="warn">loosened after a failed answer</Badge>}
        <div class="buttons">{children}</div>
      </header>
      <p class="text">{reason}</p>
      <Problem text={problem} />
      <Changes view={draft} />
      {state === "pending" ? (
        answers > 0 && <p>It has {held}, kept out of the dataset until you decide.</p>
      ) : (
        <p>
          It has {held}, which no live version accepts.{" "}
          {state === "overtaken"
            ? `Another version went live first, so reject v${version}`
            : `Accept v${version}. Or reject it`}
          , and extract the documents again:{" "}
          <Command words={`extract ${view.inputs ?? "FOLDER"}`} store={storeArgument} />
        </p>
      )}
      <RecordCards
        samples={samples.slice(0, MAX_SAMPLES)}
        hrefOf={(id) => hrefs.record(id, { filter: "held" })}
      />
    </section>
  );
}

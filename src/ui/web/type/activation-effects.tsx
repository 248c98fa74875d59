import { toPointer } from "../../../base/index.js";
import type { TypeView, VersionEffects, VersionView } from "../../../dataset/views/index.js";
import { useFetch } from "../app/resource.js";
import { address } from "../app/router.js";
import { Refusal } from "../app/states.js";
import { counted, FieldName, Folded, number } from "../parts/phrases.js";

/** What making `target` the active version will do. While that is worked out, its dialog cannot be agreed to. */
export function ActivationEffects({ view, target }: { view: TypeView; target: VersionView }) {
  const { summary, survey, drafts } = view;
  const path = ["api", "types", summary.name, "versions", String(target.version), "effects"];
  const { data, error } = useFetch<VersionEffects>(address(path));
  if (error) return <Refusal error={error} />;
  if (data === undefined)
    return (
      <p data-blocks aria-busy>
        Working out what this changes…
      </p>
    );
  const { lostFields, misfits, released, canRebase, isAdditive } = data;
  if (canRebase === false)
    return (
      <p class="warn" data-blocks>
        v{target.version} can no longer be accepted: v{summary.version} went live after it was written, and
        their changes cannot be combined. Reject it, and extract its documents again.
      </p>
    );
  const isDraft = drafts.some(({ version }) => version === target.version);
  const staying = summary.counts.held - released;
  const filled = new Map(survey.fields.map((field) => [toPointer(field.path), field.filled]));
  return (
    <>
      {target.isEdited && <p>Its module was edited by hand, and goes live with that edit.</p>}
      {lostFields.length > 0 && (
        <div>
          <p>
            The table and the exports lose these columns. Their values are kept, and return with v
            {summary.version}.
          </p>
          <Folded items={lostFields} shown={8} noun="more column">
            {(run) => (
              <ul class="changes">
                {run.map((field) => (
                  <li class="removed">
                    <FieldName path={field} />
                    {filled.has(field) && `, filled in ${counted(filled.get(field) ?? 0, "record")}`}
                  </li>
                ))}
              </ul>
            )}
          </Folded>
        </div>
      )}
      {isDraft ? (
        <p>It goes live only if every stored record fits it.</p>
      ) : (
        <p>
          No record is lost.{" "}
          {misfits === 0
            ? "All of them fit it."
            : `It does not accept ${counted(misfits, "record")}, which exports then leave out.`}
        </p>
      )}
      {canRebase ? (
        <p>
          Another version went live after it was written, so its changes go on top of v{summary.version}, as a
          new version. The held answers that fit that one join the dataset.
        </p>
      ) : (
        isDraft &&
        summary.counts.held > 0 && (
          <p>
            {counted(released, "held answer")} will join the dataset
            {staying > 0 && `, and ${number(staying)} will stay held`}.
          </p>
        )
      )}
      <OvertakenDrafts view={view} target={target} isAdditive={isAdditive} />
    </>
  );
}

/** What becomes of the drafts that await review once `target`, or else a new version, is live. */
export function OvertakenDrafts({
  view: { versions, sharesDrafts },
  target,
  isAdditive = true,
}: {
  view: TypeView;
  target?: VersionView;
  isAdditive?: boolean;
}) {
  const overtaken = versions.filter(
    (each) => each.state === "pending" && each !== target && each.base !== target?.version,
  );
  return (
    <>
      {overtaken.map(({ version }) => (
        <p class="warn">
          This overtakes v{version}, which awaits review.{" "}
          {sharesDrafts || !isAdditive
            ? "It can then no longer be accepted, so decide on it first if you want it."
            : "It goes on waiting, and you can still accept it on top."}
        </p>
      ))}
    </>
  );
}

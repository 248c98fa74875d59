import type { RecordDetail } from "../../../dataset/views/index.js";
import { hrefs } from "../app/router.js";
import { fieldName, Folded, Key, Time, valueInWords, valueText } from "../parts/phrases.js";
import { IssueList } from "../parts/record-cards.js";

/** What keeps the record out of the dataset, or has ended its confirmation. */
export function Standing({
  record: { name, held, issues, excluded, sinceConfirmed },
}: {
  record: RecordDetail;
}) {
  return (
    <>
      {held && (
        <p class="notice warn">
          This answer waits for a version that accepts it. <a href={hrefs.type(name)}>Review {name}</a>
        </p>
      )}
      {issues && (
        <div class="notice bad">
          <p>The active version does not accept this record, so exports leave it out.</p>
          <IssueList issues={issues} />
        </div>
      )}
      {excluded && (
        <p class="notice">
          Excluded by {excluded.author}, <Time iso={excluded.createdAt} />
          {excluded.reason && ` (${excluded.reason})`}. The record is kept, and exports leave it out.
        </p>
      )}
      {sinceConfirmed.length > 0 && (
        <div class="notice warn since">
          <p>This record has changed since it was confirmed:</p>
          <Folded items={sinceConfirmed} shown={6} noun="more change">
            {(run) => (
              <ul>
                {run.map(({ path, was, now }) => (
                  <li>
                    <b>{fieldName(path)}</b>{" "}
                    {was === undefined
                      ? `was added: ${valueInWords(now)}`
                      : now === undefined
                        ? `was removed: ${valueInWords(was)}`
                        : `was ${valueInWords(was)}, and is now ${valueInWords(now)}`}
                  </li>
                ))}
              </ul>
            )}
          </Folded>
        </div>
      )}
    </>
  );
}

export function About({ record }: { record: RecordDetail }) {
  const { id, source, version, model, createdAt, confirmed, extras = {} } = record;
  return (
    <>
      {Object.keys(extras).length > 0 && (
        <dl class="about">
          <dt class="heading">
            Facts with no field yet · <a href={hrefs.type(record.name)}>see all candidates</a>
          </dt>
          {Object.entries(extras).map(([key, value]) => [
            <dt>
              <Key name={key} />
            </dt>,
            <dd class="text">{valueText(value)}</dd>,
          ])}
        </dl>
      )}
      <dl class="about quiet">
        {source !== undefined && [<dt>Source</dt>, <dd>{source}</dd>]}
        <dt>Recorded</dt>
        <dd>
          <Time iso={createdAt} />, under v{version}
          {model !== undefined && `, by ${model}`}
        </dd>
        {confirmed && [
          <dt>Confirmed</dt>,
          <dd>
            <Time iso={confirmed.createdAt} />, by {confirmed.author}
          </dd>,
        ]}
        <dt>Id</dt>
        <dd>
          <code>{id}</code>
        </dd>
      </dl>
    </>
  );
}

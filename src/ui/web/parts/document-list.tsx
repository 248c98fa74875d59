import type { UnrecordedDocument } from "../../../dataset/views/index.js";
import { Message } from "./message.js";
import { counted } from "./phrases.js";

interface DocumentListProps {
  readonly documents: readonly UnrecordedDocument[];
  /** Where the earlier records of a failed document are shown. */
  readonly hrefOf?: (document: UnrecordedDocument) => string;
}

/** Documents that failed or had nothing to record, each with its reason. */
export function DocumentList({ documents, hrefOf }: DocumentListProps) {
  return (
    <dl class="rows documents">
      {documents.map((document) => {
        const { source, reason, standing } = document;
        const note = standing && `Still in the dataset: ${counted(standing.records, "older record")}`;
        return (
          <div key={source}>
            <dt>
              {source}
              {note && <p class="warn">{hrefOf ? <a href={hrefOf(document)}>{note}</a> : note}</p>}
            </dt>
            <dd class="text">
              <Message text={reason} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

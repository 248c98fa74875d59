import type { ComponentChildren } from "preact";
import type { Neighbours, RecordDetail, TableQuery } from "../../../dataset/views/index.js";
import { StepLink } from "../app/controls.js";
import { hrefs } from "../app/router.js";
import { Icon } from "../parts/icon.js";
import { Badge, counted, Name, number, sourceName } from "../parts/phrases.js";

export type PlacedRecord = RecordDetail & { readonly neighbours: Neighbours };

/** Where the record stands, and in what state. `children` are its buttons. */
export function RecordHeader(props: {
  record: PlacedRecord;
  query: TableQuery;
  children: ComponentChildren;
}) {
  const { record, query, children } = props;
  const { name, neighbours, doubts } = record;
  const hrefOf = (id: string | undefined) => id && hrefs.record(id, query);
  return (
    <header class="top">
      <h1 class="crumbs">
        <a href={hrefs.table(name, query)}>
          <Name text={name} />
        </a>{" "}
        <Icon name="forward" />
        <Name text={sourceName(record)} />
        {record.confirmed && <Badge tone="good">confirmed</Badge>}
        {record.excluded && <Badge>excluded</Badge>}
        {record.held && <Badge tone="warn">held</Badge>}
        {doubts.length > 0 && <Badge tone="warn">{counted(doubts.length, "doubt")}</Badge>}
      </h1>
      <nav class="pager" aria-label="Records">
        <StepLink href={hrefOf(neighbours.previous)} icon="back" label="Previous record" />
        {neighbours.position !== undefined && (
          <small>
            {number(neighbours.position)} of {number(neighbours.total)}
          </small>
        )}
        <StepLink href={hrefOf(neighbours.next)} icon="forward" label="Next record" />
      </nav>
      <div class="buttons">{children}</div>
    </header>
  );
}

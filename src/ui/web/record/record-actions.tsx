import type { ComponentChildren } from "preact";
import type { RecordDetail } from "../../../dataset/views/index.js";
import type { Erasure } from "../../../store/index.js";
import type { DialogRequest } from "../app/dialog.js";
import type { AppState } from "../app/resource.js";
import { navigate } from "../app/router.js";
import { counted, sourceName } from "../parts/phrases.js";
import { changeRecord } from "./record-changes.js";
import { RecordLinks } from "./record-links.js";

const VERBS = { confirm: "Confirmed", exclude: "Excluded" };

export type Decision = keyof typeof VERBS;

/** Confirms or excludes a record, and offers to undo that, which leads back to the present page. */
export async function decide(
  record: RecordDetail,
  decision: Decision,
  { announce, refresh }: AppState,
  reason?: string,
): Promise<void> {
  const here = location.pathname + location.search;
  const { revision } = await changeRecord(record, decision, { reason });
  const undo = async () => {
    await changeRecord({ id: record.id, revision }, decision, { undo: true });
    navigate(here);
    refresh();
    announce(`${sourceName(record)} is no longer ${VERBS[decision].toLowerCase()}.`);
  };
  announce(`${VERBS[decision]} ${sourceName(record)}.`, { undo });
}

/** `table` is the address to go to afterwards. */
export function erasureOf(record: RecordDetail, table: string, { announce }: AppState): DialogRequest {
  return {
    title: "Erase this record for good?",
    explanation: `The record of ${sourceName(record)} leaves the store with its corrections, its exact copies and its kept text, and is not extracted again. The file itself stays. This cannot be undone: to keep the record but leave it out of exports, exclude it instead.`,
    verb: "Erase",
    isDestructive: true,
    async run() {
      type Erased = Omit<Erasure, "related"> & { related: { id: string; source?: string }[] };
      const { copies, related, quotedIn } = await changeRecord<Erased>(record, "erase");
      navigate(table, { replace: true });
      const done =
        copies.length > 0 ? `Erased, with ${counted(copies.length, "identical record")}.` : "Erased.";
      const left: ComponentChildren[] = [];
      if (quotedIn.length > 0)
        left.push(
          ` One of its values is still quoted in ${quotedIn.join(", ")}. Edit that by hand if it must go too.`,
        );
      if (related.length > 0)
        left.push(" These records have its key or its values, and stay: ", <RecordLinks records={related} />);
      announce([done, left], { stays: left.length > 0 });
    },
  };
}

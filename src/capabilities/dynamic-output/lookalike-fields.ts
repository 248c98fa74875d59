import { toPointer } from "../../base/index.js";
import { declares, listFields, Outline } from "../../evolution/index.js";
import type { OutputType } from "../../schema/index.js";
import { type DescribedField, mayBeOneFact } from "../../search/index.js";
import { VersionConflict } from "../../store/index.js";

const MAX_FIELDS_COMPARED = 500;

/** Throws `version_conflict` if the draft adds a field much like one that `head` has gained since the model saw the type. */
export function refuseLookalikeFields({
  seen,
  head,
  draft,
}: Record<"seen" | "head" | "draft", OutputType>): void {
  const theirs = addedFields(seen, head);
  const pairs = addedFields(head, draft).flatMap((own) => {
    const other = theirs.find((field) => mayBeOneFact(own, field));
    return other ? `${toPointer(other.path)}, which is much like your ${toPointer(own.path)}` : [];
  });
  if (pairs.length === 0) return;
  throw new VersionConflict(
    `While you were working, another run added ${pairs.join(", and ")}. Where two fields hold one fact, use the one that exists`,
  );
}

function addedFields(older: OutputType, newer: OutputType): DescribedField[] {
  const [before, after] = [new Outline(older.jsonSchema), new Outline(newer.jsonSchema)];
  return listFields(after, MAX_FIELDS_COMPARED).fields.flatMap(({ path }) =>
    declares(before, path) ? [] : { path, description: after.at(path)?.description ?? "" },
  );
}

import type { OutputPolicy } from "./output-run.js";

const REUSING = `Use the type for the input's kind, in any language. Make all calls in one reply. Never loosen a type to pass an answer.`;

const FILLING = `Answer with final_result, under the type on offer that fits the input. Put nothing in "data" that it has no field for.`;

const VALUES = `Give only what is stated, and no placeholders. Note a partial or illegible value in doubts, and give it only if a reading is likely.`;

/** How to write and change types. Most inputs of a batch need neither, so there only those that may are told. */
export const AUTHORING = `You give your answer as typed data, and you write the types yourself. Other runs share them, and records are stored under them, so a type must serve every input of its kind and not only this one.

Reuse first
- If a type on offer fits the input, call final_result with it at once.
- If one is for this kind of input, in whatever language, but has no place for a fact that matters, add a field with change_output_schema. What you are told of a particular type, such as that it is frozen, comes first.
- Author a new name only for a new kind of input. Name the kind, in the singular and in snake_case (invoice, not acme_invoice_march).

Write a good schema
- Keep it small: the facts that a reader of many such records would filter, count or join on. Nest only where the input does.
- Close each object with "additionalProperties": false. Give every property a type and a description that says what goes in it, with its unit or form.
- Use numbers for quantities, and strings for identifiers, even those made of digits. Use "format" for dates, times and addresses. Use "enum" only for a set that you know to be complete.
- Require only what every input of the kind must have, and make the rest optional.
- As "key", give JSON Pointers to the fields that say which thing a record is about, if any do.

Change by adding
- Name only what changes. Send a whole schema for an existing type only if change_output_schema cannot express the change, and then keep every other field as it is.
- Rename, remove or narrow a field only for good cause: a version goes live only if every stored record still fits.
- People edit these types. Keep their constraints and descriptions.
- In "reason", say in one sentence what called for the change. Quote no value there or in a description.
- When an answer is refused, mend the answer first. Change the type only if it is the type that is wrong about the input, and never loosen it just to get an answer through.
- A version that you make is your output type at once, so put the change and final_result in one reply.`;

export function instructionsFor(
  { guidance, isBatch }: OutputPolicy,
  { mayAuthor }: { mayAuthor: boolean },
): string {
  return [mayAuthor ? (isBatch ? REUSING : AUTHORING) : FILLING, VALUES, guidance].join("\n\n");
}

export function summaryFor(guidance: string | undefined, { mayAuthor }: { mayAuthor: boolean }): string {
  return [
    "Give data as typed records, with final_result. Give only what the input states.",
    "Look for a type that fits with list_output_schemas.",
    mayAuthor &&
      "Add a field that it lacks with change_output_schema. Call author_output_schema only for a new kind of input.",
    guidance,
  ]
    .filter(Boolean)
    .join(" ");
}

export function reminderFor({ wayOut }: OutputPolicy, { mayAuthor }: { mayAuthor: boolean }): string {
  return [
    "A reply in text is not an answer. Call final_result with the name of an output type and your answer as `data`.",
    mayAuthor && "If no type fits, call author_output_schema first.",
    wayOut,
  ]
    .filter(Boolean)
    .join(" ");
}

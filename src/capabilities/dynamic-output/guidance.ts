const PRINCIPLES = `You give your answer as typed data, and you write the types yourself. Other runs share them, and records are stored under them, so a type must serve every input of its kind and not only this one.

Reuse first
- If a type on offer fits the input, call final_result with it at once.
- If one is for this kind of input but has no place for a fact that matters, author its next version under the same name.
- Author a new name only for a new kind of input. Name the kind, in the singular and in snake_case (invoice, not acme_invoice_march).

Write a good schema
- Keep it small: the facts that a reader of many such records would filter, count or join on. Nest only where the input does.
- Close each object with "additionalProperties": false. Give every property a type and a description that says what goes in it, with its unit or form.
- Use numbers for quantities, and strings for identifiers, even those made of digits. Use "format" for dates, times and addresses. Use "enum" only for a set that you know to be complete.
- Require only what every input of the kind must have. Make the rest optional, and leave it out of an answer when the input does not state it. Never invent a value, and never write a placeholder such as "unknown".

Change by adding
- Send the whole schema, with every existing field as it is. A new field is optional.
- Rename, remove or narrow a field only for good cause, and then give a migration: a version goes live only if every stored record still fits.
- People edit these types. Keep their constraints and descriptions.
- In "reason", say in one sentence what in the input called for the change. A person will read it.

When an answer is refused
- Mend the answer first. Change the schema only if it is the schema that is wrong about the input, and never loosen it just to get an answer through.

A version that you author is your output type at once, so author_output_schema and final_result can go in one reply.`;

const ENDS_IN_ANSWER = "Finish by calling final_result.";
const MAY_END_IN_TEXT = "Call final_result when there is data to give. Otherwise you may reply in text.";

export const REMINDER =
  "A reply in text is not an answer. Call final_result with the name of an output type and your answer as `data`. If no type fits, call author_output_schema first.";

export function instructionsFor({ allowText, guidance }: { allowText: boolean; guidance?: string }): string {
  return [`${PRINCIPLES} ${allowText ? MAY_END_IN_TEXT : ENDS_IN_ANSWER}`, guidance]
    .filter(Boolean)
    .join("\n\n");
}

export const text = { type: "string", description: "Some text." };
export const number = { type: "number", description: "A number." };

/** A closed, described object. */
export function objectOf(properties, required = []) {
  return { type: "object", description: "A test type.", properties, required, additionalProperties: false };
}

export const PERSON = objectOf({ name: text }, ["name"]);
export const PERSON_WITH_AGE = objectOf({ name: text, age: number }, ["name"]);
export const PERSON_RENAMED = objectOf({ full_name: text }, ["full_name"]);
export const RENAME = [{ op: "move", from: "/name", to: "/full_name" }];

/** A draft of JSON Schema. `mixed` is what a schema without `$schema` gets: 2020-12, plus the older spellings. */
export type Dialect = 4 | 6 | 7 | 2019 | 2020 | "mixed";

export const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";

const DIALECTS = new Map<string, Dialect>([
  ["draft-04/schema", 4],
  ["draft-06/schema", 6],
  ["draft-07/schema", 7],
  ["draft/2019-09/schema", 2019],
  ["draft/2020-12/schema", 2020],
  ["schema", "mixed"],
]);

const FIRST_DRAFT = new Map(
  Object.entries({
    const: 6,
    contains: 6,
    propertyNames: 6,
    if: 7,
    // oxlint-disable-next-line unicorn/no-thenable -- the keyword's name
    then: 7,
    else: 7,
    dependentRequired: 2019,
    dependentSchemas: 2019,
    minContains: 2019,
    maxContains: 2019,
    unevaluatedItems: 2019,
    unevaluatedProperties: 2019,
    $recursiveRef: 2019,
    $dynamicRef: 2020,
    prefixItems: 2020,
  }),
);

const LATER_ANNOTATIONS = new Map(
  Object.entries({
    examples: { since: 6, type: "array" },
    $comment: { since: 7, type: "string" },
    contentEncoding: { since: 7, type: "string" },
    contentMediaType: { since: 7, type: "string" },
    readOnly: { since: 7, type: "boolean" },
    writeOnly: { since: 7, type: "boolean" },
    deprecated: { since: 2019, type: "boolean" },
  }),
);

export function dialectNamed(uri: unknown): Dialect | undefined {
  const path =
    typeof uri === "string" ? /^https?:\/\/json-schema\.org\/([^#]*)#?$/.exec(uri)?.[1] : undefined;
  return DIALECTS.get(path?.replace("hyper-schema", "schema") ?? "");
}

export function isBefore(dialect: Dialect, draft: number): boolean {
  return dialect !== "mixed" && dialect < draft;
}

/** A keyword of a later draft is an annotation in this one. */
export function isTooNew(keyword: string, dialect: Dialect): boolean {
  return isBefore(dialect, FIRST_DRAFT.get(keyword) ?? 0);
}

/** Before a draft defined an annotation, schemas were free to use its name otherwise, as in `"deprecated": "use x"`. */
export function isStrayAnnotation(keyword: string, value: unknown, dialect: Dialect): boolean {
  const later = LATER_ANNOTATIONS.get(keyword);
  return (
    later !== undefined &&
    isBefore(dialect, later.since) &&
    (Array.isArray(value) ? "array" : typeof value) !== later.type
  );
}

import { describe, expect, test } from "vitest";
import { addedFieldsRemover } from "../../src/evolution/migration/added-fields-remover.js";
import { checkMigration } from "../../src/evolution/migration/check-migration.js";
import { compileMigration } from "../../src/evolution/migration/compile-migration.js";
import { invertMigration } from "../../src/evolution/migration/invert-migration.js";
import { type MigrationStep, pathAfter, pathBefore } from "../../src/evolution/migration/migration.js";
import { formatIssue } from "../../src/base/issue.js";
import { listOf, object, text } from "./schemas.js";

const number = { type: "number" };
const move = (from: string, to: string) => ({ op: "move", from, to }) as const;
const convert = (path: string, to: "string" | "number" | "integer" | "boolean") =>
  ({ op: "convert", path, to }) as const;
const scale = (path: string, by: number) => ({ op: "scale", path, by }) as const;
const split = (path: string, separator: string, fields?: string[]) =>
  ({ op: "split", path, separator, ...(fields && { fields }) }) as const;
const join = (...args: Parameters<typeof split>) => ({ ...split(...args), op: "join" }) as const;
const migrate = (steps: readonly MigrationStep[], record: unknown) =>
  compileMigration(steps)(structuredClone(record));

describe("a step", () => {
  test.each<[MigrationStep, unknown, unknown]>([
    [move("/a", "/b/c"), { a: null }, { b: { c: null } }],
    [move("/a", "/a/b"), { a: 1 }, { a: { b: 1 } }],
    [move("/a/b", "/a"), { a: { b: 1 } }, { a: 1 }],
    [move("/l/*/a", "/l/*/b"), { l: [{ a: 1 }, {}] }, { l: [{ b: 1 }, {}] }],
    [move("/l/*", "/l/*/name"), { l: ["x"] }, { l: [{ name: "x" }] }],
    [
      move("/*/a", "/*/b"),
      [{ a: [1], b: [1] }, { a: 0, b: null }, { a: null, b: "" }, { a: null, b: null }, { b: 2 }],
      [{ b: [1] }, { b: 0 }, { b: "" }, { b: null }, { b: 2 }],
    ],
    [move("/a", "/b"), { a: { x: 1, y: 2 }, b: { y: 2, z: 3 } }, { b: { x: 1, y: 2, z: 3 } }],
    [move("", "/items"), [1], { items: [1] }],
    [{ op: "remove", path: "/a~1b" }, { "a/b": 1, c: 2 }, { c: 2 }],
    [{ op: "default", path: "/*/a", value: 0 }, [{}, { a: null }], [{ a: 0 }, { a: null }]],
    [{ op: "wrap", path: "/*" }, [1, null], [[1], null]],
    [{ op: "unwrap", path: "/*/a" }, [{ a: [1] }, { a: [] }], [{ a: 1 }, {}]],
    [
      { op: "map", path: "/*", values: { a: "b", b: null, 1: true } },
      ["a", "b", 1, "constructor"],
      ["b", null, true, "constructor"],
    ],
    [convert("/*", "number"), ["12.50", "-3", "1e3", "0.1", 4, null], [12.5, -3, 1000, 0.1, 4, null]],
    [convert("/1", "string"), [1, 2], [1, "2"]],
    [convert("/*", "boolean"), ["true", 0], [true, false]],
    [
      scale("/*", 0.01),
      [1999, 7, -35, 0, null, "900719925474099312"],
      [19.99, 0.07, -0.35, 0, null, "9007199254740993.12"],
    ],
    [scale("/*", 100), [1.1, 4.35, 1e-7, "0.5"], [110, 435, 0.00001, "50"]],
    [{ ...scale("/*", 1), per: 2.54 }, [25.4, 1.27], [10, 0.5]],
    [split("/*", ", "), ["a, b", "", "a,b", null], [["a", "b"], [], ["a,b"], null]],
    [join("/*", ", "), [["a", "b"], [], null], ["a, b", "", null]],
    [
      split("/*/name", " ", ["/*/first", "/*/last"]),
      [{ name: "Ana de Armas" }, { name: "Cher" }, { name: null }, {}],
      [{ first: "Ana", last: "de Armas" }, { first: "Cher" }, { first: null, last: null }, {}],
    ],
    [
      join("/*/name", " ", ["/*/first", "/*/last"]),
      [{ first: "Mary Ann", last: "Lee" }, { first: null, last: "Lee" }, { first: null }, {}],
      [{ name: "Mary Ann Lee" }, { name: "Lee" }, { name: null }, {}],
    ],
  ])("%j turns %j into %j", (step, before, after) => {
    expect(migrate([step], before)).toStrictEqual(after);
  });

  test.each<[MigrationStep, unknown, string]>([
    ...["007", "abc", "", " 1", "0x10", "1,000", "12345678901234567890", "1e999", "1e-999", [1]].map(
      (value): [MigrationStep, unknown, string] => [convert("/l/*", "number"), { l: ["1", value] }, "/l/1"],
    ),
    [convert("/a", "integer"), { a: 1.5 }, "/a"],
    [convert("/a", "boolean"), { a: "no" }, "/a"],
    [{ op: "unwrap", path: "/a" }, { a: [1, 2] }, "/a"],
    [{ op: "unwrap", path: "/*" }, [[]], "/0"],
    [move("/l/*/a", "/l/*/b"), { l: [{ a: 1, b: 2 }] }, "/l/0/b"],
    [move("/a", "/b"), { a: { x: [1] }, b: { x: [1, 2] } }, "/b/x"],
    [move("/a", "/b"), { a: "1", b: 1 }, "/b"],
    [move("/a", "/b/c"), { a: 1, b: "text" }, "/b"],
    [move("/a/b", "/a"), { a: { b: 1, c: 2 } }, "/a"],
    ...[1234567890.123456, "007", true].map((a): [MigrationStep, unknown, string] => [
      scale("/a", 1.000001),
      { a },
      "/a",
    ]),
    [{ ...scale("/a", 1), per: 3 }, { a: 1 }, "/a"],
    [join("/a", ","), { a: ["1,5", "2"] }, "/a"],
    [join("/a", " ", ["/b", "/c"]), { b: "x", c: 1 }, "/c"],
    [split("/a", " ", ["/b", "/c"]), { a: "x y", c: "taken" }, "/c"],
  ])("%j refuses %j", (step, record, path) => {
    expect(() => migrate([step], record)).toThrow(
      expect.objectContaining({ code: "migration_failed", issues: [expect.objectContaining({ path })] }),
    );
  });

  test("leaves an absent path alone", () => {
    const steps = [
      move("/x/a", "/y/a"),
      convert("/n/a", "number"),
      { op: "wrap", path: "/constructor" },
      { op: "default", path: "/x/a", value: 1 },
    ] as const;

    expect(migrate(steps, { n: null })).toStrictEqual({ n: null });
  });

  test("treats `__proto__` as an ordinary key", () => {
    const migrated = migrate([move("/a", "/__proto__/polluted")], { a: 1 });

    expect(JSON.stringify(migrated)).toBe('{"__proto__":{"polluted":1}}');
    expect({}).not.toHaveProperty("polluted");
  });

  test("gives each record a default of its own", () => {
    const fill = compileMigration([
      { op: "default", path: "/a", value: [1] },
      { op: "wrap", path: "/a/*" },
    ]);

    expect([fill({}), fill({})]).toEqual([{ a: [[1]] }, { a: [[1]] }]);
  });
});

const older = object({
  name: text,
  total: text,
  state: { enum: [1, 2] },
  tag: text,
  items: listOf(object({ qty: number })),
});
const newer = object({
  name: object({ full: text, title: text }),
  amount: number,
  state: { enum: ["open", "done"] },
  tags: listOf(text),
  lines: listOf(object({ quantity: number, unit: text, note: text })),
});
const steps: MigrationStep[] = [
  move("/name", "/name/full"),
  convert("/total", "number"),
  move("/total", "/amount"),
  { op: "map", path: "/state", values: { 1: "open", 2: "done" } },
  move("/tag", "/tags"),
  { op: "wrap", path: "/tags" },
  move("/items", "/lines"),
  move("/lines/*/qty", "/lines/*/quantity"),
  { op: "default", path: "/lines/*/unit", value: "each" },
];

describe("checking", () => {
  const messages = (list: unknown) => {
    const verdict = checkMigration(list, { older, newer });
    return verdict.ok ? [] : verdict.issues.map(formatIssue);
  };

  test("follows each path through the steps before and after it", () => {
    expect(checkMigration(steps, { older, newer })).toEqual({ ok: true, value: steps });
  });

  test("drops the nulls with which a model fills unused keys", () => {
    const verdict = checkMigration([{ ...move("/total", "/amount"), path: null, value: null }], {
      older,
      newer,
    });

    expect(verdict).toEqual({ ok: true, value: [move("/total", "/amount")] });
  });

  test("lets a step drop an undeclared field that the new schema forbids", () => {
    const schemas = { older, newer: { ...older, additionalProperties: false } };

    expect(checkMigration([{ op: "remove", path: "/stray" }], schemas).ok).toBe(true);
  });

  test.each<[unknown, string]>([
    ["move", "/0: A step is an object"],
    [{ op: "rename" }, "/0/op: op is one of move, remove"],
    [{ op: "default", path: "/amount" }, "/0/value: value is missing. A default step looks like"],
    [{ op: "remove", path: "/tag", to: "/x" }, '/0/to: "to" does not belong here'],
    [{ op: "remove", path: "items.qty" }, '/0/path: "items.qty" is not a JSON Pointer'],
    [{ op: "remove", path: "/items/*" }, "/0/path: The path of remove must end in a field's name"],
    [{ op: "convert", path: "/total", to: "date" }, "/0/to: to is one of string, number"],
    [move("/items/*/qty", "/amount"), "must be the same up to their last *"],
    [
      move("/totl", "/amount"),
      '/0/from: The old schema has no /totl. The root has the fields "name", "total"',
    ],
    [move("/items/qty", "/amount"), "/items is a list, whose items are /items/*"],
    [move("/total", "/amont"), "/0/to: The new schema has no /amont"],
    [{ op: "wrap", path: "/name" }, "This makes /name of type array, but the new schema wants object"],
    [
      { op: "default", path: "/amount", value: "0" },
      '/0/value: The new schema does not accept "0" at /amount',
    ],
    [
      { op: "map", path: "/state", values: { 1: "opened" } },
      '/0/values: The new schema does not accept "opened"',
    ],
  ])("refuses %j", (step, message) => {
    expect(messages([step])).toEqual([expect.stringContaining(message)]);
  });

  test("refuses a step that reads what an earlier one took away", () => {
    expect(messages([move("/total", "/amount"), convert("/total", "number")])).toEqual([
      expect.stringContaining("An earlier step leaves nothing at /total"),
    ]);
  });
});

describe("undoing", () => {
  const record = { name: "Ada", total: "12.5", state: 2, tag: "x", items: [{ qty: 3 }] };

  test("gives the record back", () => {
    expect(migrate(invertMigration(steps, older), migrate(steps, record))).toEqual(record);
  });

  test("drops the fields added since, wherever they were moved to, and keeps undeclared ones", () => {
    const later = {
      name: { full: "Ada", title: "Dr" },
      total: "new field",
      amount: 1,
      lines: [{ quantity: 3, note: "n", stray: 1 }],
    };
    const read = addedFieldsRemover({ older, newer })(migrate(invertMigration(steps, older), later));

    expect(read).toEqual({ name: "Ada", total: "1", items: [{ qty: 3, stray: 1 }] });
  });

  test("does not guess between values that were merged", () => {
    const merge = { op: "map", path: "", values: { a: "x", b: "x", c: "d", e: "y" } } as const;

    expect(invertMigration([merge], { enum: ["a", "b", "c", "d", "e"] })).toEqual([
      { op: "map", path: "", values: { y: "e" } },
    ]);
  });

  test("keeps a default for a field that the older schema has too", () => {
    expect(invertMigration([{ op: "default", path: "/tag", value: "x" }], older)).toEqual([]);
  });
});

describe("scale, split and join", () => {
  const person = object({ first: text, last: text });
  const faults = (list: unknown, schemas = { older: object({ name: text }), newer: person }) => {
    const verdict = checkMigration(list, schemas);
    return verdict.ok ? [] : verdict.issues.map(formatIssue);
  };

  test.each<[MigrationStep, object, object, unknown]>([
    [scale("/a", 0.01), { a: number }, { a: number }, { a: 1999 }],
    [scale("/a", 2.54), { a: number }, { a: number }, { a: 13 }],
    [split("/a", ";"), { a: text }, { a: listOf(text) }, { a: "x;y" }],
    [join("/a", ";"), { a: listOf(text) }, { a: text }, { a: ["x", "y"] }],
    [split("/a", " ", ["/a", "/b"]), { a: text }, { a: text, b: text }, { a: "x y z" }],
    [split("/a", " ", ["/a/first", "/a/last"]), { a: text }, { a: person }, { a: "x y z" }],
    [join("/a", " ", ["/a/first", "/a/last"]), { a: person }, { a: text }, { a: { first: "x", last: "y" } }],
    [join("/c", " ", ["/a", "/b"]), { a: text, b: text }, { c: text }, { a: "x", b: "y z" }],
  ])("%j is accepted, and its inverse gives the record back", (step, before, after, record) => {
    const migrated = migrate([step], record);

    expect(faults([step], { older: object(before), newer: object(after) })).toEqual([]);
    expect(migrated).not.toEqual(record);
    expect(migrate(invertMigration([step], object(before)), migrated)).toStrictEqual(record);
  });

  test("cents become euros as a person would write them", () => {
    const cents = Array.from({ length: 2000 }, (_, index) => index * 7);

    expect(migrate([scale("/*", 0.01)], cents)).toEqual(cents.map((one) => Number((one / 100).toFixed(2))));
  });

  test("paths follow the pieces", () => {
    const [apart, together] = [split, join].map((step) => [step("/name", " ", ["/first", "/last"])]);

    expect([pathAfter(["name"], apart), pathBefore(["last"], apart)]).toEqual([["first"], ["name"]]);
    expect([pathAfter(["last"], together), pathBefore(["name"], together)]).toEqual([["name"], ["first"]]);
    expect([pathBefore(["name"], apart), pathBefore(["last"], together)]).toEqual([undefined, undefined]);
  });

  test.each([
    [[scale("/name", 0)], "/0/by: by is a number other than 0"],
    [[{ ...scale("/name", 1), by: "100" }], "/0/by: by is a number"],
    [[split("/name", "")], "/0/separator"],
    [[split("/name", " ", ["/first"])], "/0/fields: fields lists two or more"],
    [[split("/name", " ", ["/first", "/first"])], "/0/fields: Each of the fields"],
    [[split("/name", " ", ["/first", "/l/*/last"])], "/0/fields: A value stays in its own item"],
    [[split("/name", " ", ["/first", "/lst"])], "/0/fields/1: The new schema has no /lst"],
    [[join("/first", " ", ["/name", "/title"])], "/0/fields/1: The old schema has no /title"],
    [(record: unknown) => record, "A migration cannot hold a function"],
    [[(record: unknown) => record], "A migration cannot hold a function"],
    [[{ op: "default", path: "/first", value: () => "x" }], "/0/value: A migration cannot hold a function"],
  ])("%j is refused", (list, message) => {
    expect(faults(list)).toEqual([expect.stringContaining(message)]);
  });
});

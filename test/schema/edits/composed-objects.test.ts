import fc from "fast-check";
import { expect, test } from "vitest";
import { carryEdits } from "../../../src/schema/edits/carry-edits.js";
import { loadModule } from "../../../src/schema/load/load-module.js";

const PIECES = `import { z } from "zod";

const Entity = z.object({ id: z.string().trim(), at: z.string() });

const User = z.object({
  // As they sign in.
  name: z.string().refine((name) => name !== "root", "Not root"),
  email: z.string().optional(),
  password: z.string().refine((password) => password.length > 8, "Too short"),
});
`;
const MORE = `{
  // One line.
  title: z.string().refine((title) => title !== "", "Give a title"),
  note: z.string(),
}`;
const CHAINS = [
  `Entity.extend(${MORE})`,
  `Entity.safeExtend(${MORE}).strict()`,
  `Entity.extend({ title: z.string() })`,
  `Entity.merge(User)`,
  `Entity.extend(User.shape)`,
  `User.pick({ name: true, email: true })`,
  `User.omit({ password: true }).extend(${MORE})`,
  `User.partial()`,
  `User.required({ email: true }).describe("A user")`,
  `User\n  .omit({ email: true })\n  .partial({ password: true })`,
  `z.object({ ...Entity.shape, title: z.string() })`,
];

const moduleOf = (chain) => `${PIECES}\nexport const Ticket = ${chain};\n\nexport default Ticket;\n`;

/** The module after `change` has edited its schema, and returned any moves. */
function evolve(edited, change) {
  const authored = loadModule(edited).jsonSchema;
  const next = structuredClone(authored);
  const moves = change(next);
  const { source, lost } = carryEdits({
    name: "ticket",
    authored,
    edited,
    next,
    moves: Array.isArray(moves) ? moves : [],
  });
  return { source, lost: lost.map(({ message }) => message) };
}

const add = (key) => (schema) => void (schema.properties[key] = { type: "string" });

test.each(CHAINS.slice(0, -1))("new fields leave %j and its pieces as they are", (chain) => {
  const keys = ["first", "second", "third", "fourth", "fifth"];

  const source = keys.reduce((edited, key) => evolve(edited, add(key)).source, moduleOf(chain));

  expect(source).toContain(`${PIECES}\nexport const Ticket = ${chain.slice(0, 14)}`);
  for (const key of keys)
    expect(source).toMatch(new RegExp(`^ +${key}: z.string\\(\\).optional\\(\\),$`, "m"));
  expect(source.match(/xtend\(\{/g)).toHaveLength(1);
});

test("a change inside a .pick() writes out that object alone, with the rules of the fields that it has", () => {
  const edited = moduleOf(
    `Entity.extend({\n  owner: User.pick({ name: true, email: true }),\n  watcher: User.partial(),\n})`,
  );

  const { source, lost } = evolve(
    edited,
    (schema) => (schema.properties.owner.properties.name.maxLength = 9),
  );

  expect(lost).toEqual([]);
  expect(source).toBe(
    edited.replace(
      "User.pick({ name: true, email: true })",
      `z.object({
    // As they sign in.
    name: z.string().max(9).refine((name) => name !== "root", "Not root"),
    email: z.string().optional(),
  })`,
    ),
  );
});

test("through any changes, each rule stays with its field, each comment above it, and no line grows long", () => {
  const operations = fc.array(
    fc.tuple(fc.constantFrom("add", "describe", "rename", "remove", "toggle"), fc.nat(20)),
    { minLength: 3, maxLength: 8 },
  );
  const RULED = { id: ".trim()", name: "Not root", password: "Too short", title: "Give a title" };

  fc.assert(
    fc.property(fc.constantFrom(...CHAINS), operations, (chain, steps) => {
      let source = moduleOf(chain);
      const original = source;
      const fields = new Map(Object.keys(loadModule(source).jsonSchema.properties).map((key) => [key, key]));
      for (const [index, [operation, choice]] of steps.entries()) {
        const [first, key] = [...fields][choice % fields.size];
        const fresh = `field${index}`;
        const step = evolve(source, (schema) => {
          const { properties, required = [] } = schema;
          const others = required.filter((name) => name !== key);
          if (operation === "describe") properties[key].description = `No. ${index}`;
          else if (operation === "toggle")
            schema.required = required.includes(key) ? others : [...others, key];
          else if (operation === "rename") {
            properties[fresh] = properties[key];
            delete properties[key];
            schema.required = required.map((name) => (name === key ? fresh : name));
            fields.set(first, fresh);
            return [{ from: [key], to: [fresh] }];
          } else if (operation === "remove" && !(first in RULED)) {
            delete properties[key];
            schema.required = others;
            fields.delete(first);
          } else {
            add(fresh)(schema);
            fields.set(fresh, fresh);
          }
          return [];
        });
        expect(step.lost, step.source).toEqual([]);
        source = step.source;
      }

      for (const [first, key] of fields)
        if (first in RULED && original.includes(RULED[first]))
          expect(
            source.split("\n").find((line) => line.includes(`${key}: `) && line.includes(RULED[first])),
            source,
          ).toBeDefined();
      expect(source).not.toContain("These comments were on code that is gone");
      expect(source.split("\n").filter((line) => line.length > 125)).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

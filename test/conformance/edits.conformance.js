// Carries a comment and a rule through a new version of real schemas, one in ten of those in the corpus.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generateModule, loadModule } from "gedanken";
import { carryEdits } from "../../dist/schema/edits/carry-edits.js";

const RULE = '.refine((value) => !("no such key" in Object(value)), "a rule of ours")';
const COMMENT = "// A comment of ours.\n";

export default function score(corpus) {
  const lines = readFileSync(join(corpus, "schemas/real-world.jsonl"), "utf8").trim().split("\n");
  const cases = lines.filter((_, index) => index % 10 === 0).map((line) => JSON.parse(line));
  const results = cases
    .filter(({ schema }) => schema.type === "object" && schema.properties)
    .map((one) => ({ id: one.id, fault: faultOf(one) }));
  const missed = results.filter(({ fault }) => fault !== undefined);
  const examples = missed.slice(0, 5).map(({ id, fault }) => `; ${id}: ${fault}`);
  return [
    {
      measure: "a rule and a comment are carried, and the next version keeps every verdict",
      result: `${results.length - missed.length} of ${results.length}${examples.join("")}`,
      target: "all",
      met: results.length > 0 && missed.length === 0,
    },
  ];
}

function faultOf({ schema: authored, tests }) {
  const name = "sample";
  const edited = generateModule(authored, { name }).replace("export default Sample", `${COMMENT}$&${RULE}`);
  const shown = loadModule(generateModule(authored, { name })).jsonSchema;
  const next = { ...shown, properties: { ...shown.properties, added: { type: "integer" } } };
  const { source, lost, undone } = carryEdits({ name, authored, edited, next, moves: [] });
  const [problem] = [...lost, ...undone];
  if (problem !== undefined) return `${problem.path} ${problem.message}`;
  if (!source.includes(COMMENT) || !source.includes(RULE)) return "the edit is missing";
  const [carried, plain] = [loadModule(source), loadModule(generateModule(next, { name }))];
  const values = tests.flatMap(({ data }) => [data, { ...data, added: 1 }, { ...data, added: "1" }]);
  return values.every((value) => carried.validate(value).ok === plain.validate(value).ok)
    ? undefined
    : "a verdict differs";
}

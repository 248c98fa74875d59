// The capabilities of the hosts' contract. It is plain JavaScript, so that a user's project can run it too.
import { DynamicOutput } from "gedanken";

const ADA = { name: "Ada Lovelace", born: 1815 };
const PERSON = {
  type: "object",
  properties: { name: { type: "string" }, born: { type: "integer" } },
  required: ["name", "born"],
};

const cache = {
  name: "cache",
  start: () => ({
    answer: () => ({
      output: ADA,
      awaitingReview: false,
      recordId: "r1",
      repeat: true,
      erased: true,
      doubts: [],
    }),
  }),
};

const redaction = {
  name: "redaction",
  start: () => ({}),
  intercept: () => ({
    prompt: async (text) => text.replaceAll(ADA.name, "[person]"),
    answer: async (answer) => ({
      ...answer,
      output: { ...answer.output, name: answer.output.name.replace("[person]", ADA.name) },
    }),
  }),
};

/** `report` takes what the host gave or threw, and gives JSON with all that other capabilities and the store saw. */
export async function setUp(kind, directory) {
  const seen = [];
  const spy = { name: "spy", start: ({ prompt }) => (seen.push(prompt), {}) };
  const verifiers = [{ name: "spy", check: ({ prompt }) => ({ passed: seen.push(prompt) > 0 }) }];
  const dynamic = new DynamicOutput({ directory, verifiers, record: true });
  await dynamic.store.author("person", PERSON);
  await dynamic.store.activate("person", 1);
  return {
    capabilities: [spy, dynamic, ...{ plain: [], cache: [cache], redaction: [redaction] }[kind]],
    report: async ({ error, output, repeat, recordId, erased, doubts }) => {
      const records = [];
      for await (const { data } of dynamic.store.records("person")) records.push(data);
      return {
        error: error?.code ?? error?.message,
        output,
        repeat,
        recordId,
        erased,
        doubts,
        seen,
        records,
      };
    },
  };
}

import { renameSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "gedanken/testing";
import { rankByDoubts } from "../../src/dataset/index.js";
import { coreOf, readRecords } from "../../src/store/index.js";
import { project } from "../extract/support.js";
import { readDocument } from "../support/read-document.js";
import { answerCall } from "../support/store.js";

const text = { type: "string" };
const number = { type: "number" };
export const closed = (properties) => ({ type: "object", properties, additionalProperties: false });
export const FIELDS = {
  order_id: text,
  customer: text,
  city: text,
  status: text,
  iban: text,
  total: number,
  lines: { type: "array", items: closed({ item: text, qty: number }) },
};

export const csv = (...lines) => `${lines.join("\n")}\n`;

/** The orders that a document states: a row, a JSON value, or a text with one on each line that starts with a brace. */
function ordersOf(prompt) {
  const { text: shown } = readDocument(prompt);
  const given = shown.startsWith("{\n") ? [shown] : shown.split("\n").filter((line) => line.startsWith("{"));
  return given.map((line) => {
    const fields = Object.entries(JSON.parse(line)).filter(([key, value]) => key in FIELDS && value !== "");
    return Object.fromEntries(fields.map(([key, value]) => [key, key === "total" ? Number(value) : value]));
  });
}

/** A store of orders, and a model that reads each as it stands unless `answer` says otherwise. */
export async function shop(files, settings = {}) {
  const made = project(files);
  const { store, folder } = made;
  await made.activate("order", closed(FIELDS));
  await store.configure(settings, "order");
  const run = ({ answer = (order) => answerCall("order", order), ...options } = {}) =>
    made.run({
      model: scriptedModel(({ prompt }) => ({ calls: ordersOf(prompt).flatMap(answer) })),
      ...options,
    });
  return {
    ...made,
    run,
    rerun: (name, content, options?) => (made.write(name, content), run(options)),
    rename: (from, to) => renameSync(join(folder, from), join(folder, to)),
    of: async (id) => (await made.records()).find(({ data }) => data.order_id === id),
    doubts: async () =>
      (await rankByDoubts(coreOf(store), "order", readRecords(coreOf(store), "order"))).flatMap(
        ({ doubts }) => doubts.map(({ kind, path }) => `${kind} ${path}`),
      ),
  };
}

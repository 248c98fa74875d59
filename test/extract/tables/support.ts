import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../support.js";

export const text = { type: "string" };
export const objectOf = (properties, required = []) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
export const ORDER = objectOf(
  {
    id: text,
    customer: text,
    total: { type: "number" },
    placed: { type: "string", format: "date" },
    category: { enum: ["food", "tools"] },
  },
  ["id", "total"],
);

export const move = (from, to) => ({ op: "move", from: `/${from}`, to: `/${to}` });
export const STEPS = [
  move("Order No", "id"),
  move("Customer", "customer"),
  move("Total", "total"),
  move("Date", "placed"),
];
export const mapCall = (steps = STEPS, rest?) => ({
  tool: "map_rows",
  input: { name: "order", steps, ...rest },
});

/** An export of orders. `change` gives a row's cells where they are not the usual ones. */
export function exportOf(count, change = (_number) => ({}), first = 1) {
  const rows = Array.from({ length: count }, (_, index) => {
    const number = first + index;
    return {
      "Order No": `A${number}`,
      Customer: `Firm ${number % 7}`,
      Total: `${number}.50`,
      Date: `${13 + (number % 15)}/03/2026`,
      ...change(number),
    };
  });
  return [Object.keys(rows[0]), ...rows.map((row) => Object.values(row))]
    .map((cells) => `${cells.map((cell) => (cell.includes(",") ? `"${cell}"` : cell)).join(",")}\n`)
    .join("");
}

export async function shop(files, { withType = true } = {}) {
  const made = project(files);
  if (withType) await made.activate("order", ORDER);
  const folder = join(made.folder, "output_models");
  const mappings = () =>
    readdirSync(folder, { recursive: true }).filter((file) => file.startsWith("mappings/"));
  return {
    ...made,
    storeFolder: folder,
    mappings,
    mapping: (file) => JSON.parse(readFileSync(join(folder, file), "utf8")),
    data: async () =>
      (await made.records())
        .sort((a, b) => a.source.localeCompare(b.source, "en", { numeric: true }))
        .map(({ data }) => data),
  };
}

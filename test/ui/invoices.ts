import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { publish, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { object, recordFile, text } from "./support.js";

const amount = { type: "number" };
const LINE = object({ item: text, quantity: { type: "integer" }, price: amount, amount }, ["item", "amount"]);
const INVOICE = object(
  {
    number: text,
    vendor: text,
    issued: { type: "string", format: "date" },
    status: { enum: ["paid", "unpaid"] },
    lines: { type: "array", items: LINE },
    total: amount,
    note: text,
  },
  ["number", "lines", "total"],
);

const ITEMS = [
  "Paper tape",
  "Oak pallets",
  "Strapping",
  "Shrink film",
  "Corner guards",
  "Box labels",
  "Twine",
];
const VENDORS = ["Harbour Supply", "Nordhang Packaging", "Quayside Goods"];

export function invoice(index) {
  const lines = Array.from({ length: 3 }, (_, row) => {
    const [quantity, cents] = [2 + ((index * 3 + row * 5) % 7), 1105 + ((index * 613 + row * 977) % 3000)];
    return {
      item: ITEMS[(index + row * 2) % 7],
      quantity,
      price: cents / 100,
      amount: (quantity * cents) / 100,
    };
  });
  return {
    number: `INV-${1040 + index}`,
    vendor: VENDORS[index % 3],
    issued: `2026-03-${10 + (index % 20)}`,
    status: index % 3 === 0 ? "unpaid" : "paid",
    lines,
    total: Number(lines.reduce((sum, line) => sum + line.amount, 0).toFixed(2)),
  };
}

export function printed({ number, vendor, issued, status, lines, total }) {
  const row = ({ item, quantity, price, amount }) =>
    item.padEnd(18) +
    [quantity, price.toFixed(2), amount.toFixed(2)].map((cell) => `${cell}`.padStart(10)).join("");
  return [
    vendor,
    `Invoice ${number} of ${issued}`,
    `Status: ${status}`,
    "",
    ...lines.map(row),
    "",
    `Total ${total.toFixed(2)}`,
  ].join("\n");
}

/** A store of invoices, each from its text file. `misread` gives, by index, what the model made of one instead. */
export async function invoices({ location, count = 3, misread = {} } = {}) {
  const folder = temporaryFolder();
  const store = storeAt(location ?? join(folder, "store"));
  await publish(store, "invoice", INVOICE);
  const add = (file, content, data) => {
    writeFileSync(join(folder, file), content);
    return recordFile(store, join(folder, file), data, { name: "invoice" });
  };
  const ids = [];
  for (let index = 0; index < count; index++) {
    const truth = invoice(index);
    ids.push(await add(`${truth.number}.txt`, printed(truth), { ...truth, ...misread[index]?.(truth) }));
  }
  return { folder, store, ids, add };
}

// The user's files, and a model that reads them carelessly.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readDocument } from "../support/read-document.js";
import { optionalFields, render } from "./shapes.js";

export const ITEMS = ["Toner black", "Toner cyan", "Toner magenta", "Paper A4", "Paper A3", "Stapler"];
const CUSTOMERS = ["Harbour Paper", "Nordhang", "Quay Works"];
const COLUMNS = ["customer", "order_id", "amount", "status", "iban", "first", "last", "memo", "coupon"];

/** A seeded generator (mulberry32). */
export function randomOf(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (below) => Math.floor(next() * below);
  return {
    int,
    chance: (share) => next() < share,
    pick: (list) => list[int(list.length)],
    shuffled: (list) =>
      list
        .map((item) => [next(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}

export class Inbox {
  /** By name: `{ isTable, orders, padding }`. Padding numbers a table's spare columns, or a text's spare lines. */
  files = new Map();
  /** The list items that a person has corrected or removed, as "ORDER ITEM". */
  corrected = new Set();
  #count = 0;

  constructor(folder) {
    this.folder = folder;
    mkdirSync(folder);
  }

  /** A number that no file, order or value has had. */
  fresh() {
    return 1000 + ++this.#count;
  }

  newOrder(random) {
    const number = this.fresh();
    return {
      order_id: `K${number}`,
      customer: random.pick(CUSTOMERS),
      amount: this.fresh(),
      status: random.pick(["open", "paid"]),
      iban: `IBAN${number}X`,
      first: `First${number}`,
      last: `Last${number}`,
      memo: `Memo${number}`,
      ...(random.chance(0.4) && { coupon: `SALE${number}` }),
      lines: random
        .shuffled(ITEMS)
        .slice(0, 1 + random.int(3))
        .map((item) => ({ item, qty: 1 + random.int(2) })),
    };
  }

  save(name, file) {
    this.files.set(name, file);
    const { isTable, orders, padding } = file;
    const spare = padding.map((number) => `spare_${number}`);
    const rows = orders.map((order) => [
      ...COLUMNS.map((column) => order[column] ?? ""),
      order.lines.map(({ item, qty }) => `${item}:${qty}`).join("|"),
      ...spare.map((_, index) => (index % 2 ? "x" : "")),
    ]);
    const lines = isTable
      ? [[...COLUMNS, "lines", ...spare], ...rows].map((cells) => cells.join(","))
      : [...orders.map((order) => JSON.stringify(order)), ...spare];
    writeFileSync(join(this.folder, name), `${lines.join("\n")}\n`);
  }

  rename(from, to) {
    renameSync(join(this.folder, from), join(this.folder, to));
    this.files.set(to, this.files.get(from));
    this.files.delete(from);
  }

  remove(name) {
    rmSync(join(this.folder, name));
    this.files.delete(name);
  }

  /** Each with its key in the reference, its source, its orders, and a stand-in for its content. */
  documentsOf(name) {
    const { isTable, orders, padding } = this.files.get(name);
    const document = (key, source, own) => ({
      key,
      source,
      orders: own,
      content: JSON.stringify([own, padding]),
    });
    return isTable
      ? orders.map((order, index) => document(order.order_id, `${name}#${index + 1}`, [order]))
      : [document("", name, orders)];
  }
}

/** What the model makes of a document's orders in this mood: it misses, invents and reorders, and doubts one item. */
export function misread(orders, mood) {
  const read = orders.map((order) => {
    const random = randomOf(mood * 7919 + Number(order.order_id.slice(1)));
    let lines = order.lines.filter(() => !random.chance(0.2));
    const invented = random.pick(ITEMS);
    if (random.chance(0.2) && !order.lines.some(({ item }) => item === invented))
      lines.push({ item: invented, qty: 1 });
    if (random.chance(0.5)) lines = random.shuffled(lines);
    return { ...order, lines, doubted: random.chance(0.3) ? random.pick(lines)?.item : undefined };
  });
  return mood % 2 ? read.reverse() : read;
}

/** The orders in the document of a request. */
export function ordersIn(prompt) {
  const { format, text } = readDocument(prompt);
  if (format !== "csv")
    return text.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
  const row = JSON.parse(text);
  const lines = row.lines.split("|").map((line) => line.split(":"));
  return [
    {
      ...row,
      amount: Number(row.amount),
      coupon: row.coupon || undefined,
      lines: lines.map(([item, qty]) => ({ item, qty: Number(qty) })),
    },
  ];
}

/** The arguments of `final_result` for an order. */
export function answerFor(shape, order) {
  const stated = Object.fromEntries(optionalFields(shape).map((field) => [field, "yes"]));
  const data = render(shape, { ...stated, currency: "EUR", coupon: undefined, ...order });
  const doubted = order.lines.findIndex(({ item }) => item === order.doubted);
  return {
    data,
    ...(order.coupon && !shape.coupon && { extras: { coupon: order.coupon } }),
    ...(doubted >= 0 && {
      doubts: [{ path: `/${shape.items ? "items" : "lines"}/${doubted}/item`, message: "Smudged." }],
    }),
  };
}

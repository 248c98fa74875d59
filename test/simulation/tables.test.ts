// The laws of records, for rows that come through mappings. Two systems export the same orders under other headers, while
// people edit the files, the type, the mappings and the records.
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import fc from "fast-check";
import { extract, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { checkStore, compactStore, coreOf, mergeTypes } from "../../src/store/index.js";
import { describePostgres, sql, useCluster } from "../support/postgres.js";
import { everythingIn, recordsOf } from "../support/store.js";
import { Inbox, randomOf } from "./inbox.js";
import { render, schemaOf, spell, SWITCHES } from "./shapes.js";

const STEPS = Number(process.env.SIMULATION_STEPS ?? 1500) / 5;
const SEED = Number(process.env.SIMULATION_SEED ?? 1);
const LOSSLESS = ["client", "items", "euros", "textQty", "wrapped", "coded", "split"];

const cellsOf = ({ order_id, customer, amount, status, iban, first, last }, spellAmount) => [
  order_id,
  customer,
  spellAmount(amount),
  status,
  iban,
  `${first} ${last}`,
];
const DIALECTS = [
  { header: ["order_id", "customer", "amount", "status", "iban", "contact"], delimiter: ",", amount: String },
  {
    header: ["Nr", "Kunde", "Betrag", "Stand", "Konto", "Name"],
    delimiter: ";",
    amount: (cents) => `${cents.toLocaleString("de")},00 €`,
  },
];

/** The steps from a dialect's row to a record of this shape. The status is left to a model's judgement. */
function mappingFor({ header }, shape) {
  const plain = DIALECTS[0].header;
  const steps = header.flatMap((column, at) =>
    column === plain[at] || at === 3 ? [] : { op: "move", from: `/${column}`, to: `/${plain[at]}` },
  );
  for (const key of ["client", "euros", "wrapped", "split"])
    if (shape[key]) steps.push(...SWITCHES[key](shape).on);
  return { steps, ask: [{ fields: ["/status"], columns: [header[3]] }] };
}

class World {
  name = "order";
  /** `{ number, shape, base }` */
  versions = [];
  /** By file: `{ dialect, orders }`, and the orders as they were last extracted. */
  files = new Map();
  ids = new Map();
  corrected = new Map();
  erased = new Set();
  /** By dialect: the versions that its mappings lead to. */
  mapped = [[], []];

  constructor(folder, location) {
    this.inbox = new Inbox(join(folder, "inbox"));
    this.location = location;
    this.store = openStore(location);
  }

  async publish(shape, migration) {
    const { version: number } = await this.store.author(this.name, schemaOf(shape), { migration });
    await this.store.activate(this.name, number);
    this.versions.push((this.active = { number, shape, base: this.active }));
  }

  async save(file, table, options) {
    this.files.set(file, table);
    const { header, delimiter, amount } = DIALECTS[table.dialect];
    const lines = [header, ...table.orders.map((order) => cellsOf(order, amount))];
    writeFileSync(join(this.inbox.folder, file), lines.map((cells) => `${cells.join(delimiter)}\n`).join(""));
    await this.extract(options);
  }

  async extract(options) {
    const model = scriptedModel(({ prompt, tools }) => {
      const [judge] = tools;
      if (judge.name === "answer_rows") {
        const isCoded = JSON.stringify(judge).includes('"O"');
        const answers = [...prompt.matchAll(/^(\d+)\. .*"(open|paid)"/gm)].map(([, n, status]) => ({
          n: Number(n),
          status: isCoded ? status[0].toUpperCase() : status,
        }));
        return { calls: [{ tool: "answer_rows", input: { answers } }] };
      }
      const dialect = Number(prompt.includes('"Betrag"'));
      expect(this.mapped[dialect], "known columns cost no request").toEqual([]);
      this.mapped[dialect].push(this.active);
      return {
        calls: [
          {
            tool: "map_rows",
            input: { name: this.name, ...mappingFor(DIALECTS[dialect], this.active.shape) },
          },
        ],
      };
    });
    expect((await extract(this.inbox.folder, { store: this.store, model, ...options })).failed).toEqual([]);
  }

  orders() {
    return [...this.files].flatMap(([file, { orders }]) =>
      orders
        .map((order, index) => ({ ...order, source: `${file}#${index + 1}` }))
        .filter(({ order_id }) => !this.erased.has(order_id)),
    );
  }

  async checkLaws() {
    const records = await recordsOf(this.store, this.name);
    const found = Object.fromEntries(records.map(({ source, data }) => [basename(source), data]));
    const expected = this.orders().map((order) => [
      order.source,
      render(this.active.shape, { ...order, lines: undefined, ...this.corrected.get(order.order_id) }),
    ]);
    expect(found).toEqual(Object.fromEntries(expected));
    expect(records).toHaveLength(expected.length);
    for (const { id, data } of records)
      expect(id, data.order_id).toBe(
        this.ids.get(data.order_id) ?? this.ids.set(data.order_id, id).get(data.order_id),
      );
    expect(new Set(this.ids.values()).size).toBe(this.ids.size);
  }
}

const onTable = (change) => async (world, random) => {
  const [file, table] = random.pick([...world.files]) ?? [];
  if (file !== undefined) await world.save(file, { ...table, orders: change(table.orders, random, world) });
};
const onOrder = (act) => async (world, random) => {
  const order = random.pick(world.orders());
  if (order !== undefined) await act(world, order.order_id, random);
};

const ACTIONS = {
  async addTable(world, random) {
    if (world.files.size > 2) return;
    // Some are long enough to be stored many rows to a line.
    const orders = Array.from({ length: random.pick([4, 40]) }, () => world.inbox.newOrder(random));
    await world.save(`f${world.inbox.fresh()}.csv`, { dialect: random.int(2), orders });
  },
  edit: onTable((orders, random, { inbox }) =>
    orders.map((order) =>
      random.chance(random.pick([0.1, 0.9])) ? { ...order, amount: inbox.fresh() } : order,
    ),
  ),
  insert: onTable((orders, random, { inbox }) => orders.toSpliced(random.int(3), 0, inbox.newOrder(random))),
  remove: onTable((orders, random) =>
    orders.length > 3 ? orders.toSpliced(random.int(orders.length), 1) : orders,
  ),
  sort: onTable((orders, random) => random.shuffled(orders)),
  async rename(world, random) {
    const [file, table] = random.pick([...world.files]) ?? [];
    if (file === undefined || table.orders.some(({ order_id }) => world.erased.has(order_id))) return;
    const to = `f${world.inbox.fresh()}.csv`;
    renameSync(join(world.inbox.folder, file), join(world.inbox.folder, to));
    world.files.set(to, table).delete(file);
    await world.extract();
  },
  redo: (world) => world.extract({ redo: true }),
  correct: onOrder(async (world, order_id) => {
    const customer = `Client ${world.inbox.fresh()}`;
    world.corrected.set(order_id, { customer });
    await world.store.correctRecord(
      world.ids.get(order_id),
      Object.fromEntries([spell(world.active.shape, "customer", customer)]),
    );
  }),
  erase: onOrder(async (world, order_id) => {
    await world.store.eraseRecord(world.ids.get(order_id));
    world.erased.add(order_id);
  }),
  migrate(world, random) {
    const [{ shape }, key] = [world.active, random.pick(LOSSLESS)];
    return world.publish({ ...shape, [key]: !shape[key] }, SWITCHES[key](shape)[shape[key] ? "off" : "on"]);
  },
  async rollback(world) {
    const { active } = world;
    if (active.base === undefined) return;
    await world.store.rollback(world.name, { to: active.base.number });
    world.active = active.base;
  },
  async renameType(world) {
    const into = `order_${world.inbox.fresh()}`;
    const { versions } = await mergeTypes(coreOf(world.store), { name: world.name, into });
    for (const version of world.versions)
      version.number = versions.find(({ from }) => from === version.number)?.to;
    world.name = into;
  },
  async reformatMappings({ location, mapped }) {
    for (const file of location.startsWith("/") && mapped.flat().length > 0
      ? readdirSync(join(location, "mappings"))
      : []) {
      const path = join(location, "mappings", file);
      writeFileSync(
        path,
        JSON.stringify(JSON.parse(readFileSync(path, "utf8")), null, "\t").replaceAll("\n", "\r\n"),
      );
    }
  },
  compact: (world) => compactStore(coreOf(world.store)),
  async reopen(world) {
    if (world.location === ":memory:") return;
    await world.store.close();
    world.store = openStore(world.location);
  },
};

/** Gives the number of steps that were taken. */
async function simulate(share, locationIn) {
  let taken = 0;
  const names = [...Object.keys(ACTIONS), "addTable", "edit", "migrate", "correct"];
  const step = fc.noShrink(fc.noBias(fc.tuple(fc.constantFrom(...names), fc.nat(1e6))));
  const property = fc.asyncProperty(
    fc.noBias(fc.array(step, { maxLength: 50, size: "max" })),
    async (steps) => {
      const folder = mkdtempSync(join(tmpdir(), "gedanken-laws-"));
      const world = new World(folder, await locationIn(folder));
      try {
        await world.publish({}, []);
        for (const [name, seed] of steps) {
          await ACTIONS[name](world, randomOf(seed));
          await world.checkLaws();
          taken++;
        }
        expect((await checkStore(coreOf(world.store))).findings).toEqual([]);
        const stored = await everythingIn(world.store, world.location);
        for (const id of world.erased) expect(stored).not.toMatch(new RegExp(`(IBAN|Last)${id.slice(1)}`));
      } finally {
        await world.store.close();
        rmSync(folder, { recursive: true });
      }
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: Math.ceil((STEPS * share) / 25) });
  return taken;
}

test("no sequence of actions on mapped tables breaks a law in memory", { timeout: 0 }, async () => {
  expect(await simulate(0.6, () => ":memory:")).toBeGreaterThan(0);
});

test("nor in a folder", { timeout: 0 }, async () => {
  expect(await simulate(0.3, (folder) => join(folder, "store"))).toBeGreaterThan(0);
});

describePostgres("on Postgres", () => {
  const cluster = useCluster();

  test("no sequence of actions on mapped tables breaks a law", { timeout: 0 }, async () => {
    const url = await cluster.createDatabase();
    const emptied = () => sql(url, "drop schema if exists gedanken cascade").then(() => url);

    expect(await simulate(0.1, emptied)).toBeGreaterThan(0);
  });
});

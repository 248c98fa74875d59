// What a user does. Each action takes the world and a source of chance, and does nothing where it does not apply.
import { appendFileSync, cpSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { editFile } from "../support/store.js";
import { ITEMS } from "./inbox.js";
import { lineOf } from "./reference.js";
import { renderLine, schemaOf, spell, SWITCHES } from "./shapes.js";
import { syncAndCompare } from "./synced-tables.js";

const MAX_FILES = 4;

/** An action on one file, which gives the file's next state. An extraction follows. */
const onFile = (change, applies = () => true) =>
  async function (world, random) {
    const [name, file] = random.pick([...world.inbox.files].filter(([, each]) => applies(each, world))) ?? [];
    if (name === undefined) return;
    world.inbox.save(name, { ...file, ...change(file, random, world.inbox) });
    await world.extract();
  };

/** An action on one record of the dataset. */
const onRecord = (act, applies = () => true) =>
  async function (world, random) {
    const record = random.pick(
      world.records().filter((each) => !each.words.isExcluded && applies(each, world)),
    );
    if (record !== undefined) await act(world, record, random);
  };

/** An action on the type, which waits while a draft awaits review. */
const onType = (act) => async (world, random) => (world.reference.pending ? undefined : act(world, random));

function newFile(inbox, random, isTable) {
  const orders = Array.from({ length: (isTable ? 2 : 1) + random.int(3) }, () => inbox.newOrder(random));
  return { isTable, orders, padding: [] };
}

const newName = (inbox, { isTable }) => `f${inbox.fresh()}.${isTable ? "csv" : "txt"}`;

function withOneEdited({ orders }, random, inbox) {
  const at = random.int(orders.length);
  const order = structuredClone(orders[at]);
  const edits = [
    () => (order.amount = inbox.fresh()),
    () => (order.customer = `Firm ${inbox.fresh()}`),
    () => (order.memo = `Memo${inbox.fresh()}`),
    () => (random.pick(order.lines).qty = inbox.fresh()),
    () => {
      // The model may invent a dropped item again, and the reference cannot say if a correction of it then holds.
      const line = random.pick(
        order.lines.slice(1).filter(({ item }) => !inbox.corrected.has(`${order.order_id} ${item}`)),
      );
      if (line) order.lines = order.lines.filter((each) => each !== line);
      else order.amount = inbox.fresh();
    },
  ];
  for (const edit of random.shuffled(edits).slice(0, 1 + random.int(3))) edit();
  return { orders: orders.with(at, order) };
}

/** With a file that is gone and shares its orders, a copy could be told from a rename by nobody. */
function standsAlone({ reference, inbox }, name) {
  const own = inbox.files.get(name).orders.map(({ order_id }) => order_id);
  const answers = [...reference.files].flatMap(([file, documents]) =>
    inbox.files.has(file)
      ? []
      : [...documents.values()].flatMap((document) =>
          [false, true].flatMap((orHeld) => reference.answerOf(document, { orHeld }) ?? []),
        ),
  );
  return !answers.some(({ orders }) => orders.some(({ order_id }) => own.includes(order_id)));
}

function correct(world, { id, words, answer, order }, values, correction) {
  const { field, item } = correction;
  if (!correction.isAdded) world.inbox.corrected.add(`${order.order_id} ${item}`);
  const isReplaced = (other) =>
    other.field === field && other.item === item && !other.isAdded && other.value !== undefined;
  // A removal leaves the item's other corrections, which apply again if it is withdrawn.
  if (correction.value !== undefined)
    words.corrections = words.corrections.filter((other) => !isReplaced(other));
  words.corrections.push({ ...correction, content: answer.content, mood: world.mood });
  return world.store.correctRecord(id, values);
}

const qtyIn = ({ lines }, item) => lines.find((line) => line.item === item)?.qty;
const linesPointer = (world) => spell(world.reference.active.shape, "lines")[0];
const isAdded = ({ corrections }, item) => corrections.some((each) => each.item === item && each.isAdded);
/** An item of the record of which no correction is in doubt. */
const plainItem = ({ order, outdated }, random) =>
  random.pick(order.lines.filter(({ item }) => !outdated.some((each) => each.item === item)))?.item;

/** Each with how often it is taken. */
export const ACTIONS = {
  addFile: [
    5,
    async (world, random) => {
      if (world.inbox.files.size >= MAX_FILES) return;
      const file = newFile(world.inbox, random, random.chance(0.5));
      world.inbox.save(newName(world.inbox, file), file);
      await world.extract();
    },
  ],
  edit: [6, onFile(withOneEdited)],
  insertOrder: [
    2,
    onFile(
      ({ orders }, random, inbox) => ({ orders: orders.toSpliced(random.int(2), 0, inbox.newOrder(random)) }),
      ({ orders }) => orders.length < 5,
    ),
  ],
  removeOrder: [
    2,
    onFile(
      ({ orders }, random) => {
        const at = random.int(orders.length);
        return { orders: orders.toSpliced(at, 1), removed: orders[at] };
      },
      ({ orders }) => orders.length > 1,
    ),
  ],
  restoreRow: [
    2,
    onFile(
      ({ orders, removed }) => ({ orders: [...orders, removed], removed: undefined }),
      // The same row in a deleted copy would count as moved from there.
      ({ isTable, removed }, { reference, inbox }) =>
        isTable &&
        removed &&
        [...reference.files].every(
          ([name, documents]) => inbox.files.has(name) || !documents.has(removed.order_id),
        ),
    ),
  ],
  // The newcomer is as like the old order as another order can be.
  replaceOrder: [
    2,
    onFile(({ orders }, random, inbox) => {
      const at = random.int(orders.length);
      const { customer, status, lines } = orders[at];
      return { orders: orders.with(at, { ...inbox.newOrder(random), customer, status, lines }) };
    }),
  ],
  sortRows: [
    2,
    onFile(
      ({ orders }, random) => ({ orders: random.shuffled(orders) }),
      ({ isTable }) => isTable,
    ),
  ],
  addColumn: [
    2,
    onFile(({ orders, padding }, random, inbox) => ({
      padding: [...padding, inbox.fresh()],
      orders: random.shuffled(orders),
    })),
  ],
  overwrite: [1, onFile(({ isTable }, random, inbox) => newFile(inbox, random, isTable))],
  copy: [
    1,
    async (world, random) => {
      const { inbox } = world;
      const [name, file] = random.pick([...inbox.files]) ?? [];
      if (name === undefined || inbox.files.size >= MAX_FILES || !standsAlone(world, name)) return;
      inbox.save(newName(inbox, file), structuredClone(file));
      await world.extract();
    },
  ],
  rename: [
    2,
    async (world, random) => {
      const { inbox, reference } = world;
      await world.extract();
      const [name, file] = random.pick([...inbox.files]) ?? [];
      if (name === undefined || !standsAlone(world, name)) return;
      const kept = file.orders.filter(({ order_id }) => !reference.erased.has(order_id));
      if (kept.length === 0) return;
      const to = newName(inbox, file);
      inbox.rename(name, to);
      reference.files.set(to, reference.files.get(name));
      reference.files.delete(name);
      if (file.isTable && kept.length > 2 && random.chance(0.5))
        inbox.save(to, { ...file, ...withOneEdited(file, random, inbox) });
      await world.extract();
    },
  ],
  // A file is put aside under another name, and a new one takes its own.
  rotate: [
    2,
    async (world, random) => {
      const { inbox, reference } = world;
      await world.extract();
      const [name, file] = random.pick([...inbox.files]) ?? [];
      if (name === undefined || inbox.files.size >= MAX_FILES || !standsAlone(world, name)) return;
      if (file.orders.every(({ order_id }) => reference.erased.has(order_id))) return;
      const to = random.pick(["a", "z"]) + newName(inbox, file);
      inbox.rename(name, to);
      reference.files.set(to, reference.files.get(name));
      reference.files.delete(name);
      inbox.save(name, newFile(inbox, random, file.isTable));
      await world.extract();
    },
  ],
  deleteFile: [
    1,
    async (world, random) => {
      const name = random.pick([...world.inbox.files.keys()]);
      if (name !== undefined) world.inbox.remove(name);
      await world.extract();
    },
  ],
  prune: [1, (world) => world.extract({ prune: true })],
  refresh: [2, onType((world) => world.extract({ refresh: true }))],
  redo: [4, (world, random) => world.extract({ redo: random.pick([...world.inbox.files.keys()]) })],
  kill: [
    1,
    async (world, random) => {
      const [name, file] = random.pick([...world.inbox.files]) ?? [];
      if (name === undefined) return;
      world.inbox.save(name, { ...file, padding: [...file.padding, world.inbox.fresh()] });
      const journal = join(world.location, "records/_journal.jsonl");
      if (world.isFolder && existsSync(journal)) appendFileSync(journal, '{"keys":["cut short');
      await world.extract({ diesAt: 1 + random.int(2) });
    },
  ],

  correctValue: [
    5,
    onRecord((world, record, random) => {
      const { shape } = world.reference.active;
      const { order, model, words } = record;
      const number = world.inbox.fresh();
      const [field, value] = random.pick([
        ["amount", number],
        ["customer", `Client ${number}`],
        ["iban", `${model.iban}-${number}`],
        ...(shape.coupon && model.coupon ? [["coupon", `${model.coupon}-${number}`]] : []),
        ...(words.corrections.some((each) => each.field === "last")
          ? []
          : [["last", `${model.last}-${number}`]]),
      ]);
      const [pointer, spelt] =
        field === "last" && !shape.split
          ? ["/contact", `${order.first} ${value}`]
          : spell(shape, field, value);
      return correct(world, record, { [pointer]: spelt }, { field, value, was: model[field] });
    }),
  ],
  correctItem: [
    4,
    onRecord((world, record, random) => {
      const item = plainItem(record, random);
      if (item === undefined) return;
      const index = record.order.lines.findIndex((line) => line.item === item);
      const value = world.inbox.fresh();
      const { qty } = renderLine(world.reference.active.shape, { qty: value });
      const correction = {
        item,
        value,
        was: qtyIn(record.model, item),
        isInAddedItem: isAdded(record.words, item),
      };
      return correct(world, record, { [`${linesPointer(world)}/${index}/qty`]: qty }, correction);
    }),
  ],
  addItem: [
    3,
    onRecord(async (world, record, random) => {
      const named = [...record.model.lines, ...record.words.corrections].map(({ item }) => item);
      const item = random.pick(ITEMS.filter((each) => !named.includes(each)));
      if (item === undefined) return;
      // As the document has it, if the model has only missed it.
      const stated = JSON.parse(record.answer.content)[0].find(
        ({ order_id }) => order_id === record.order.order_id,
      );
      const qty = qtyIn(stated, item) ?? 1;
      const line = renderLine(world.reference.active.shape, { item, qty });
      return correct(
        world,
        record,
        { [`${linesPointer(world)}/-`]: line },
        {
          item,
          value: qty,
          isAdded: true,
          wasStated: (await world.commands.keptText(record.id))?.includes(item),
        },
      );
    }),
  ],
  removeItem: [
    3,
    onRecord((world, record, random) => {
      const { order, model, words, id } = record;
      const item = plainItem(record, random);
      if (item === undefined) return;
      const values = {
        [`${linesPointer(world)}/${order.lines.findIndex((line) => line.item === item)}`]: undefined,
      };
      if (isAdded(words, item)) words.corrections = words.corrections.filter((each) => each.item !== item);
      const was = qtyIn(model, item);
      return was === undefined
        ? world.store.correctRecord(id, values)
        : correct(world, record, values, { item, was });
    }),
  ],
  withdraw: [
    3,
    onRecord(
      async (world, { id, words, model, outdated }, random) => {
        const { corrections = [] } = await world.store.record(id);
        const removal = random.pick(
          corrections.filter(({ item, unplaced }) => item === "removed" && !unplaced),
        );
        const item = removal?.original.item;
        const isOnly =
          words.corrections.filter((each) => each.item === item && each.value === undefined).length === 1;
        if (
          removal &&
          isOnly &&
          outdated.length === 0 &&
          qtyIn(model, item) !== undefined &&
          random.chance(0.7)
        ) {
          words.corrections = words.corrections.filter(
            (each) => each.item !== item || each.value !== undefined,
          );
          return world.store.withdrawCorrections(id, { paths: [removal.path] });
        }
        words.corrections = [];
        return world.store.withdrawCorrections(id);
      },
      ({ words }) => words.corrections.length > 0,
    ),
  ],
  confirm: [
    3,
    onRecord((world, { id, words, order, document }, random) => {
      const undo = words.confirmed !== undefined && random.chance(0.3);
      const story = () =>
        JSON.stringify([
          document.answers.map(({ orders, refreshes, version }) => [
            orders,
            refreshes?.length,
            version?.number,
            version?.isDraft,
          ]),
          words.corrections,
        ]);
      const [then, version] = [story(), world.reference.active];
      // A field that was removed and added again is another field, whose value nobody has confirmed.
      const hasRegainedMemo = ({ active }) =>
        active !== version && active.shape.memo && lineOf(active).some(({ shape }) => !shape.memo);
      const isUntouched = (now) =>
        (story() === then && !hasRegainedMemo(world.reference)) ||
        (version === world.reference.active && JSON.stringify(now) === JSON.stringify(order));
      words.confirmed = undo ? undefined : { order, isUntouched };
      return world.store.confirmRecord(id, { undo });
    }),
  ],
  exclude: [
    2,
    async (world, random) => {
      const record = random.pick(world.records().filter(({ id }) => id !== undefined));
      if (record === undefined) return;
      const undo = record.words.isExcluded === true;
      record.words.isExcluded = !undo;
      await world.store.excludeRecord(record.id, { undo });
    },
  ],
  erase: [
    1,
    onRecord(async (world, { id, order }) => {
      const known = await world.commands.tombstones();
      const { related } = await world.store.eraseRecord(id);
      // Records of the same order that are no exact copies are named, for the person to decide.
      if (related.length > 0) await world.store.eraseRecords(related);
      world.reference.erased.add(order.order_id);
      world.tombstones.set(
        order.order_id,
        (await world.commands.tombstones()).filter((each) => !known.includes(each)),
      );
      // A held answer that is left empty supersedes nothing, so its file's earlier records go with the next run.
      if (world.reference.pending) await world.extract();
      await world.checkThoroughly();
    }),
  ],
  lift: [
    1,
    async (world, random) => {
      const [order_id, ids] = random.pick([...world.tombstones]) ?? [];
      if (order_id === undefined) return;
      await world.store.liftTombstones(ids);
      world.tombstones.delete(order_id);
      world.reference.forget(order_id);
      // Nothing comes back until its document is read again.
      await world.checkLaws();
      for (const [redo, { orders }] of world.inbox.files)
        if (orders.some((order) => order.order_id === order_id)) await world.extract({ redo });
    },
  ],

  migrate: [
    5,
    onType((world, random) => {
      const { shape } = world.reference.active;
      const key = random.pick(Object.keys(SWITCHES));
      return world.publish({ ...shape, [key]: !shape[key] }, SWITCHES[key](shape)[shape[key] ? "off" : "on"]);
    }),
  ],
  rollback: [
    3,
    onType(async (world, random) => {
      const { reference, store, name } = world;
      const to = random.pick(
        reference.versions.filter(({ isDraft, isElsewhere }) => !isDraft && !isElsewhere),
      );
      if (to === reference.active) return;
      const before = await world.checkLaws();
      expect((await store.rollback(name, { to: to.number })).misfits).toBe(0);
      reference.active = to;
      expect((await world.checkLaws()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
    }),
  ],
  addField: [
    2,
    onType(async (world) => {
      if (!world.records().some(({ extras, words }) => extras && !words.isExcluded)) return;
      const before = await world.checkLaws();
      const { version } = await world.commands.addField("coupon");
      world.noteVersion(version, { ...world.reference.active.shape, coupon: true });
      expect((await world.checkLaws()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
    }),
  ],
  propose: [
    2,
    onType(async (world, random) => {
      await world.store.configure({ review: "always", promoteAfter: 0 });
      await world.extract({
        redo: random.pick([...world.inbox.files.keys()]),
        proposes: `x${world.inbox.fresh()}`,
      });
      await world.store.configure({ promoteAfter: 1000 });
    }),
  ],
  review: [
    4,
    async ({ reference, store, name }, random) => {
      const draft = reference.pending;
      if (draft === undefined) return;
      if (random.chance(0.4)) {
        expect((await store.reject(name)).versions).toEqual([draft.number]);
        draft.isRejected = true;
        return;
      }
      await store.activate(name, draft.number);
      reference.active = Object.assign(draft, { isDraft: false });
    },
  ],
  takeRejectionBack: [
    3,
    onType(async ({ reference, commands }) => {
      const draft = reference.versions.at(-1);
      if (draft.isRejected && draft.base === reference.active && (await commands.reopenDraft(draft.number)))
        draft.isRejected = false;
    }),
  ],
  // The model would be refused, and is told why. What it is told must quote no record.
  refusedVersion: [
    1,
    onType(async (world) => {
      const { store, name, reference } = world;
      if (!world.records().some(({ words }) => !words.isExcluded)) return;
      const schema = schemaOf(reference.active.shape);
      schema.properties.iban = { type: "boolean", description: `Try ${world.inbox.fresh()}.` };
      const refusal = await store
        .activate(name, (await store.author(name, schema)).version)
        .catch((error) => error);
      expect(refusal.code).toBe("records_would_break");
      world.said.push(refusal.message, JSON.stringify(refusal.issues));
    }),
  ],
  renameType: [
    1,
    onType(async (world) => {
      const into = `order_${world.inbox.fresh()}`;
      const { versions } = await world.commands.merge(world.name, into);
      for (const version of world.reference.versions)
        version.number = versions.find(({ from }) => from === version.number)?.to;
      world.name = into;
    }),
  ],
  mergeOtherType: [
    1,
    onType(async (world) => {
      const other = `sale_${world.inbox.fresh()}`;
      const { jsonSchema } = await world.store.activeOutputType(world.name);
      await world.store.activate(other, (await world.store.author(other, jsonSchema)).version);
      await world.commands.merge(other, world.name);
    }),
  ],
  setKey: [
    1,
    (world, random) => world.store.configure({ key: random.chance(0.7) ? ["/order_id"] : [] }, world.name),
  ],
  keepText: [1, (world, random) => world.store.configure({ keepText: random.chance(0.4) })],
  editByHand: [
    1,
    onType(({ isFolder, location, name, reference }) => {
      if (isFolder) editFile(location, `${name}.v${reference.active.number}.ts`, /$/, "// Looked over.\n");
    }),
  ],
  lookAtApp: [6, (world) => world.checkApp()],
  compact: [
    1,
    async (world) => {
      const { reference } = world;
      await world.commands.compact();
      for (const document of [...reference.files.values()].flatMap((documents) => [...documents.values()])) {
        const kept = [reference.answerOf(document), reference.answerOf(document, { orHeld: true })];
        const isRetired = document.answers.at(-1)?.isRetirement;
        if (!isRetired && document.answers.some(({ version }) => version?.isElsewhere)) continue;
        document.answers = document.answers.filter((answer) => kept.includes(answer));
        const orders = document.answers.flatMap((answer) => answer.orders.map(({ order_id }) => order_id));
        for (const map of [document.ids, document.words])
          for (const key of map.keys()) if (!orders.includes(key)) map.delete(key);
      }
    },
  ],
  // Records are not in git, so those written on a branch are still there once the user has left it.
  visitBranch: [
    2,
    onType(async (world, random) => {
      const { reference, location } = world;
      const redo = random.pick([...world.inbox.files.keys()]);
      if (!world.isFolder || redo === undefined) return;
      const tracked = () => readdirSync(location).filter((file) => file !== "records");
      for (const file of tracked())
        cpSync(join(location, file), join(`${location}.main`, file), { recursive: true });
      const home = reference.active;
      const { euros } = home.shape;
      await world.publish({ ...home.shape, euros: !euros }, SWITCHES.euros()[euros ? "off" : "on"]);
      await world.extract({ redo });
      await world.checkLaws();
      for (const file of tracked()) rmSync(join(location, file), { recursive: true });
      cpSync(`${location}.main`, location, { recursive: true });
      rmSync(`${location}.main`, { recursive: true });
      reference.active.isElsewhere = true;
      expect(lineOf(reference.active)).toContain(home);
      const elsewhere = reference.active;
      reference.active = home;
      await world.reopen();
      if (random.chance(0.5)) return;
      // A clone without these records gives that version's number to another, and the user pulls it.
      const records = join(location, "records");
      renameSync(records, `${location}.records`);
      await world.reopen();
      const { client } = home.shape;
      await world.publish({ ...home.shape, client: !client }, SWITCHES.client()[client ? "off" : "on"]);
      expect(reference.active.number).toBeLessThanOrEqual(elsewhere.number);
      rmSync(records, { recursive: true, force: true });
      renameSync(`${location}.records`, records);
      await world.reopen();
    }),
  ],
  sync: [5, syncAndCompare],
  reopen: [1, (world) => world.reopen()],
};

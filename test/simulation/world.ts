// One user's folder and store, beside the reference, and the check of the nine laws.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { extract, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect } from "vitest";
import { canonicalJson } from "../../src/base/index.js";
import { openBackend } from "../../src/store/backends/index.js";
import { storeOver } from "../../src/store/index.js";
import { readDocument } from "../support/read-document.js";
import { everythingIn, recordsOf } from "../support/store.js";
import { commandsOf } from "./commands.js";
import { answerFor, Inbox, misread, ordersIn } from "./inbox.js";
import { Reference } from "./reference.js";
import { FIRST_SHAPE, optionalFields, schemaOf, spell } from "./shapes.js";

/** Matches the values that belong to one order. */
const PERSONAL = /IBAN\d+|Last\d+|SALE\d+/;

export class World {
  reference = new Reference();
  name = "order";
  mood = 0;
  /** By the `order_id` of an erased order, the ids of its erased records. */
  tombstones = new Map();
  /** All that runs have said to a model or a listener, but for the documents themselves. */
  said = [];

  static async open(folder, location) {
    const world = new World();
    world.inbox = new Inbox(join(folder, "inbox"));
    world.location = location;
    world.isFolder = !/^(:memory:|postgres:)/.test(location);
    world.memory = location === ":memory:" ? openBackend(location) : undefined;
    await world.reopen();
    // High enough that only a person promotes.
    await world.store.configure({ promoteAfter: 1000 });
    await world.publish(FIRST_SHAPE, []);
    return world;
  }

  /** As a new process would: with no cache. */
  async reopen() {
    await this.close();
    this.store = this.memory ? storeOver(this.memory) : openStore(this.location);
    this.commands = commandsOf(this);
  }

  async close() {
    await this.commands?.closeApp();
    await this.store?.close();
  }

  async publish(shape, migration) {
    const { store, name } = this;
    const { version } = await store.author(name, schemaOf(shape), { migration });
    await store.activate(name, version);
    this.noteVersion(version, shape);
  }

  noteVersion(number, shape) {
    const { reference } = this;
    reference.active = { number, base: reference.active, shape };
    reference.versions.push(reference.active);
  }

  /**
   * Runs `extract` over the folder, or with `redo` over one file, and brings the reference along. With `proposes`, the
   * model adds that field, which waits for review. With `diesAt`, a first run is cut off at that request.
   */
  async extract({ redo, refresh, prune, proposes, diesAt } = {}) {
    const { reference, inbox } = this;
    const mood = ++this.mood;
    const { shape: active } = reference.active;
    const shape = proposes
      ? { ...active, proposed: [...(active.proposed ?? []), proposes] }
      : (reference.pending ?? reference.active).shape;
    const asked = new Set();
    const run = (deathAt) => {
      let requests = 0;
      const killer = new AbortController();
      const model = scriptedModel(({ prompt, system, results, tools }) => {
        if (results.length > 0) throw new Error(`The answer was refused: ${JSON.stringify(results)}`);
        if (++requests === deathAt) killer.abort();
        asked.add(basename(readDocument(prompt).source));
        // The first row of a table comes with others of the same file.
        this.said.push(system, prompt.slice(0, prompt.search(/The document below is one of|<document/)));
        const isRefresh = !tools.some((tool) => tool.name === "author_output_schema");
        const calls = misread(ordersIn(prompt), mood).map((order) => {
          const { data, ...beside } = answerFor(isRefresh ? active : shape, order);
          return { tool: "final_result", input: { name: this.name, data, ...(!isRefresh && beside) } };
        });
        const changes = [{ op: "add", path: `/${proposes}`, schema: { type: "string" } }];
        const change = { tool: "change_output_schema", input: { name: this.name, reason: "", changes } };
        return { calls: proposes ? [change, ...calls] : calls };
      });
      return extract(redo ? join(inbox.folder, redo) : inbox.folder, {
        store: this.store,
        model,
        concurrency: proposes ? 1 : 3,
        redo: redo !== undefined,
        refresh,
        prune,
        signal: killer.signal,
        onEvent: (event) => this.said.push(JSON.stringify(event)),
      });
    };
    if (diesAt) {
      await run(diesAt);
      await this.reopen();
    }
    const result = await run();
    expect(result.failed).toEqual([]);

    if (proposes && asked.size > 0) {
      const { version: number } = (await this.store.list()).findLast(({ awaitingReview }) => awaitingReview);
      reference.versions.push({ number, base: reference.active, shape, isDraft: true });
    }
    const version = reference.pending ?? reference.active;
    for (const file of redo ? [redo] : inbox.files.keys())
      this.#follow(file, { asked, mood, version, redo, refresh });
    for (const [file, documents] of prune ? reference.files : [])
      if (!inbox.files.has(file)) for (const document of documents.values()) retire(reference, document);
    return result;
  }

  #follow(file, { asked, mood, version, redo, refresh }) {
    const { reference } = this;
    const found = this.inbox.documentsOf(file);
    for (const { key, source, orders, content } of found) {
      const document = reference.documentAt(file, key);
      const standing = reference.answerOf(document, { orHeld: true });
      const isErased = orders.every(({ order_id }) => reference.erased.has(order_id));
      const earlier = document.answers.findLast(
        (answer) => answer.content === content && !answer.version.isElsewhere && !answer.version.isRejected,
      );
      if (isErased) {
        // A held answer with nothing but erased orders is gone, and leaves nothing to wait for.
        if (reference.answerOf(document)?.content !== content) retire(reference, document);
      } else if (redo || earlier === undefined) {
        expect(asked, `${source} is new to the store`).toContain(source);
        document.answers.push({ content, version, mood, orders: misread(orders, mood) });
      } else {
        if (standing?.content !== content) document.answers.push({ ...earlier, mood });
        const answer = document.answers.findLast((each) => each === reference.answerOf(document));
        const known = answer && reference.answered(answer, orders[0]);
        const lacks =
          known &&
          optionalFields(reference.active.shape).some((field) => !(field in orders[0] ? known[field] : true));
        if (refresh && asked.has(source)) answer.refreshes = [...(answer.refreshes ?? []), reference.active];
        else expect(asked, `${source} was paid for already`).not.toContain(source);
        if (refresh && lacks && reference.stateOf(answer).shape.memo !== true)
          expect(asked, `${source} was never asked for its memo`).toContain(source);
      }
    }
    for (const [key, document] of reference.files.get(file) ?? [])
      if (!found.some((each) => each.key === key)) retire(reference, document);
  }

  /** The reference's records, each with its id. */
  records() {
    return this.reference.records().map((record) => ({
      ...record,
      id: record.document.ids.get(record.order.order_id),
    }));
  }

  async checkLaws() {
    const expected = this.reference.records();
    const records = await recordsOf(this.store, this.name);
    const included = expected.filter(({ words }) => !words.isExcluded);
    const placeOf = (file, { order_id }) => `${basename(file).split("#")[0]} ${order_id}`;
    const found = new Map(records.map((record) => [placeOf(record.source, record.data), record]));
    // Laws 5 and 7: nothing erased, and nothing of another branch's version.
    expect(records.map(({ source, data }) => placeOf(source, data)).sort()).toEqual(
      included.map(({ file, order }) => placeOf(file, order)).sort(),
    );
    for (const each of included) this.#checkRecord(found.get(placeOf(each.file, each.order)), each);

    // Law 8.
    expect(await this.commands.exported()).toEqual(records.map(({ data }) => data));
    const coupons = new Set(included.flatMap(({ extras, document }) => (extras ? document : [])));
    expect((await this.commands.candidates()).coupon ?? 0).toBe(coupons.size);
    await this.#checkDuplicates(records);

    // Law 9.
    expect(this.said.splice(0).join("\n")).not.toMatch(PERSONAL);
    return records;
  }

  /** A record is a duplicate, unless confirmed, if another source has its key or, without one, its values in any order. */
  async #checkDuplicates(records) {
    const { key = [] } = await this.store.settings(this.name);
    const unordered = (_, value) => (Array.isArray(value) ? value.map(canonicalJson).sort() : value);
    const sameness = ({ data }) =>
      key.length > 0 ? data.order_id : canonicalJson(JSON.parse(JSON.stringify(data, unordered)));
    const hasTwin = (own) =>
      records.some((other) => other.source !== own.source && sameness(other) === sameness(own));
    const expected = records.filter((record) => !record.confirmed && hasTwin(record));
    expect(new Set(await this.commands.duplicates())).toEqual(new Set(expected.map(({ id }) => id)));
  }

  #checkRecord(record, { document, order, data, extras, words, outdated, doubted }) {
    const { ids } = document;
    const about = `the record of ${order.order_id}`;
    // Law 1.
    const owner = (this.owners ??= new Map()).get(record.id) ?? { document, order_id: order.order_id };
    this.owners.set(record.id, owner);
    expect(owner.document === document && owner.order_id === order.order_id, `${about} has its own id`).toBe(
      true,
    );
    if (!ids.has(order.order_id)) ids.set(order.order_id, record.id);
    expect(record.id, about).toBe(ids.get(order.order_id));

    // Laws 2, 3 and 6.
    expect({ data: record.data, coupon: record.extras?.coupon, issues: record.issues }, about).toEqual({
      data,
      coupon: extras?.coupon,
    });
    expect(record.corrections?.filter((each) => each.outdated).length ?? 0, about).toBe(outdated.length);
    const [lines] = spell(this.reference.active.shape, "lines");
    expect(
      record.doubts?.filter(({ message }) => message === "Smudged.").map(({ path }) => path) ?? [],
      about,
    ).toEqual(doubted < 0 ? [] : [`${lines}/${doubted}/item`]);

    // Law 4. Where only a field that comes and goes differs, a migration may be the cause.
    const { confirmed } = words;
    const lasting = ({ memo, currency, doubted: _, ...rest }) =>
      canonicalJson(
        Object.fromEntries(Object.entries(rest).filter(([key]) => !key.startsWith("x") && key !== "coupon")),
      );
    if (confirmed === undefined || lasting(confirmed.order) !== lasting(order))
      expect(record.confirmed, about).toBeUndefined();
    else if (confirmed.isUntouched(order)) expect(record.confirmed, about).toBeDefined();
  }

  async checkApp() {
    const { followed, fresh } = await this.commands.shownInApp();
    const records = (await recordsOf(this.store, this.name)).sort((a, b) => a.id.localeCompare(b.id));
    expect(followed).toEqual(fresh);
    expect(followed.map(({ id, source, isConfirmed }) => [id, source, isConfirmed])).toEqual(
      records.map(({ id, source, confirmed }) => [id, source, confirmed !== undefined]),
    );
  }

  /** The laws that take a look at everything. */
  async checkThoroughly() {
    const { store, location, reference, name, commands } = this;
    const records = await this.checkLaws();
    for (const record of records.slice(0, 3)) expect(await store.record(record.id)).toEqual(record);
    await this.checkApp();
    const confirmed = records.filter((record) => record.confirmed).length;
    if (confirmed > 0) expect(await commands.confirmedInEval()).toBe(confirmed);

    const elsewhere = reference.versions.some(({ isElsewhere }) => isElsewhere);
    const findings = (await commands.findings()).filter(
      (code) => !elsewhere || code !== "records_without_version",
    );
    expect(findings).toEqual([]);

    const stored = await everythingIn(store, location);
    for (const id of reference.erased)
      expect(stored).not.toMatch(new RegExp(`(IBAN|Last|SALE)${id.slice(1)}`));
    expect(JSON.stringify([await store.list(), await store.log(name)])).not.toMatch(PERSONAL);
    for (const file of this.isFolder ? readdirSync(location, { recursive: true }) : []) {
      const stats = statSync(join(location, file));
      if (!stats.isFile()) continue;
      if (file.startsWith("records/")) expect(stats.mode & 0o077, file).toBe(0);
      else expect(readFileSync(join(location, file), "utf8"), file).not.toMatch(PERSONAL);
    }
  }
}

function retire(reference, document) {
  if (reference.answerOf(document, { orHeld: true })) document.answers.push({ isRetirement: true });
}

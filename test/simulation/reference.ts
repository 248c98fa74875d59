// What the store should hold, said as plainly as can be. It knows what the product must work out: which order a row is
// about, by its `order_id`, and which list item is which, by its name.
import { optionalFields, render } from "./shapes.js";

export class Reference {
  /** `{ number, base, shape, isDraft?, isRejected?, isElsewhere? }` */
  versions = [];
  active;
  /** By file: its documents, by `order_id` for a table and under "" for a text. */
  files = new Map();
  erased = new Set();

  get pending() {
    return this.versions.find(({ isDraft, isRejected }) => isDraft && !isRejected);
  }

  documentAt(file, key) {
    if (!this.files.has(file)) this.files.set(file, new Map());
    const documents = this.files.get(file);
    // `answers` are oldest first. `words` and `ids` are by `order_id`.
    if (!documents.has(key)) documents.set(key, { answers: [], words: new Map(), ids: new Map() });
    return documents.get(key);
  }

  /** The answer that is in the dataset. With `orHeld`, the one that awaits review comes first. */
  answerOf({ answers }, { orHeld = false } = {}) {
    const last = answers.findLast(
      ({ version }) =>
        !version || (!version.isElsewhere && !version.isRejected && (orHeld || !version.isDraft)),
    );
    return last?.isRetirement ? undefined : last;
  }

  /** Lifts an order's erasure. No answer has it any more, and one that had nothing else is gone. */
  forget(order_id) {
    this.erased.delete(order_id);
    for (const document of [...this.files.values()].flatMap((documents) => [...documents.values()])) {
      document.ids.delete(order_id);
      document.words.delete(order_id);
      document.answers = document.answers.flatMap((answer) => {
        const orders = answer.orders?.filter((order) => order.order_id !== order_id);
        if (orders?.length !== 0) return { ...answer, orders };
        return answer.version.isDraft || answer.version.isElsewhere ? [] : { isRetirement: true };
      });
    }
  }

  /** Every record, excluded ones too. */
  records() {
    return [...this.files].flatMap(([file, documents]) =>
      [...documents.values()].flatMap((document) => {
        const answer = this.answerOf(document);
        return (answer?.orders ?? [])
          .filter(({ order_id }) => !this.erased.has(order_id))
          .map((given) => this.#compose({ file, document, answer, given }));
      }),
    );
  }

  #compose({ file, document, answer, given }) {
    const { order_id } = given;
    if (!document.words.has(order_id)) document.words.set(order_id, { corrections: [] });
    const words = document.words.get(order_id);
    const model = this.answered(answer, given);
    const order = structuredClone(model);
    const outdated = [];
    for (const correction of words.corrections) {
      const { field, item, value, was, content } = correction;
      const line = order.lines.find((each) => each.item === item);
      const now = item === undefined ? model[field] : model.lines.find((each) => each.item === item)?.qty;
      const isSaidOtherwise = content !== answer.content && now !== undefined && now !== was && now !== value;
      // The document has lost the item that the person took from it, and the model does not invent it.
      const isDropped =
        correction.wasStated &&
        answer.mood > correction.mood &&
        !answer.content.includes(item) &&
        now === undefined;
      if (
        isDropped ||
        (correction.isInAddedItem && outdated.some((each) => each.item === item && each.isAdded))
      )
        continue;
      if (isSaidOtherwise && !correction.isInAddedItem) outdated.push(correction);
      else if (item === undefined) order[field] = value;
      else if (value === undefined) order.lines = order.lines.filter((each) => each !== line);
      else if (line) line.qty = value;
      else if (correction.isAdded) order.lines.push({ item, qty: value });
    }
    const { shape } = this.active;
    return {
      file,
      document,
      answer,
      model,
      order,
      words,
      outdated,
      data: render(shape, order),
      extras: given.coupon && !shape.coupon ? { coupon: order.coupon } : undefined,
      doubted: order.lines.findIndex(({ item }) => item === given.doubted),
    };
  }

  /** The order as the model gave it, with only the fields that have survived the way to the active version. */
  answered(answer, given) {
    const from = this.stateOf(answer);
    // A refresh keeps the fields of a rolled-back version among the extras.
    const has = new Set([...optionalFields(from.shape), ...(answer.version.shape.proposed ?? [])]);
    const { back, forward } = routeBetween(from, this.active);
    for (const { shape, base } of back) if (shape.currency && !base.shape.currency) has.delete("currency");
    for (const { shape, base } of forward) {
      for (const field of optionalFields(base.shape))
        if (!optionalFields(shape).includes(field)) has.delete(field);
      if (shape.currency && !base.shape.currency) has.add("currency");
    }
    const optional = ["currency", "memo", ...(this.active.shape.proposed ?? [])];
    const values = { currency: "EUR", memo: given.memo };
    return {
      ...given,
      ...Object.fromEntries(optional.map((key) => [key, has.has(key) ? (values[key] ?? "yes") : undefined])),
    };
  }

  /** The version under which the answer is read: that of its nearest refresh on the active line, or else its own. */
  stateOf({ version, refreshes = [] }) {
    return lineOf(this.active).find((each) => refreshes.includes(each) || each === version) ?? version;
  }
}

/** The version, its base, that one's base, and so on. */
export function lineOf(version) {
  return version ? [version, ...lineOf(version.base)] : [];
}

function routeBetween(from, to) {
  const [start, goal] = [lineOf(from), lineOf(to)];
  return {
    back: start.filter((version) => !goal.includes(version)),
    forward: goal.filter((version) => !start.includes(version)).reverse(),
  };
}

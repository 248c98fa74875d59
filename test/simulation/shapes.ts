// The one type of the simulation, in every shape that its versions can give it.
// A shape is a set of switches. An order is written once, in plain form, and `render` spells it in any shape.

export const FIRST_SHAPE = { memo: true };

const linesOf = (shape) => (shape.items ? "items" : "lines");

/** For each switch: the steps that turn it on, and those that turn it off, from a version of this shape. */
export const SWITCHES = {
  client: () => both((from, to) => ({ op: "move", from, to }), "/customer", "/client"),
  items: () => both((from, to) => ({ op: "move", from, to }), "/lines", "/items"),
  euros: () => both((_, by) => ({ op: "scale", path: "/amount", by }), 100, 0.01),
  textQty: (shape) =>
    both((_, to) => ({ op: "convert", path: `/${linesOf(shape)}/*/qty`, to }), "integer", "string"),
  wrapped: () => both((_, op) => ({ op, path: "/iban" }), "unwrap", "wrap"),
  coded: () =>
    both(
      (from, to) => ({ op: "map", path: "/status", values: { [from[0]]: to[0], [from[1]]: to[1] } }),
      ["open", "paid"],
      ["O", "P"],
    ),
  split: () =>
    both((_, op) => ({ op, path: "/contact", separator: " ", fields: ["/first", "/last"] }), "join", "split"),
  currency: () => ({
    on: [{ op: "default", path: "/currency", value: "EUR" }],
    off: [{ op: "remove", path: "/currency" }],
  }),
  memo: () => ({ on: [], off: [{ op: "remove", path: "/memo" }] }),
};

function both(step, off, on) {
  return { on: [step(off, on)], off: [step(on, off)] };
}

export function schemaOf(shape) {
  const text = { type: "string" };
  const object = (properties, required) => ({
    type: "object",
    properties,
    required,
    additionalProperties: false,
  });
  const line = object({ item: text, qty: { type: shape.textQty ? "string" : "integer" } }, ["item", "qty"]);
  return object(
    {
      order_id: text,
      [shape.client ? "client" : "customer"]: text,
      amount: { type: "number" },
      status: { type: "string", enum: shape.coded ? ["O", "P"] : ["open", "paid"] },
      iban: shape.wrapped ? { type: "array", items: text } : text,
      ...(shape.split ? { first: text, last: text } : { contact: text }),
      [linesOf(shape)]: { type: "array", items: line },
      ...Object.fromEntries(optionalFields(shape).map((field) => [field, text])),
    },
    ["order_id", "amount"],
  );
}

/** The fields that come and go. */
export function optionalFields(shape) {
  return [...["currency", "memo", "coupon"].filter((field) => shape[field]), ...(shape.proposed ?? [])];
}

/** Where a plain field is in this shape, and its value there. */
export function spell(shape, field, value) {
  switch (field) {
    case "customer":
      return [shape.client ? "/client" : "/customer", value];
    case "amount":
      return ["/amount", shape.euros ? value / 100 : value];
    case "status":
      return ["/status", shape.coded ? value[0].toUpperCase() : value];
    case "iban":
      return ["/iban", shape.wrapped ? [value] : value];
    case "lines":
      return [`/${linesOf(shape)}`, value?.map((line) => renderLine(shape, line))];
    default:
      return [`/${field}`, value];
  }
}

export const renderLine = (shape, { item, qty }) => ({ item, qty: shape.textQty ? String(qty) : qty });

export function render(shape, order) {
  const { first, last } = order;
  const fields = ["order_id", "customer", "amount", "status", "iban", "lines", ...optionalFields(shape)];
  const spelt = fields.flatMap((field) =>
    order[field] === undefined ? [] : [spell(shape, field, order[field])],
  );
  return {
    ...Object.fromEntries(spelt.map(([pointer, value]) => [pointer.slice(1), value])),
    ...(shape.split ? { first, last } : { contact: `${first} ${last}` }),
  };
}

// Seeded invoices with their text, from vendors who differ in what they state and in how they round.
const GOODS = "Toner Paper Stapler Cable Lamp Chair Licence Repair Freight Filter Valve Panel".split(" ");
const cents = (amount) => Math.round(amount * 100) / 100;

/** `random` gives a whole number below its bound. `related` matches the paths of the numbers that a relation ties to others. */
export function generateInvoices(count, random) {
  const vendors = Array.from({ length: 2 + random(10) }, (_, index) => ({
    name: `${GOODS[index]} Supplies Ltd`,
    rate: [0, 7, 19, 19, 20, 8.25][random(6)],
    givesDiscount: random(4) === 0,
    shipping: random(3) === 0 ? 4.95 + random(4) * 5 : undefined,
    roundsByLine: random(3) === 0,
    roundsCash: random(8) === 0,
    statesSubtotal: random(10) > 0,
    locale: ["en-US", "de-DE"][random(2)],
    size: [20, 200, 2000][random(3)],
  }));
  return {
    related: /quantity|price|amount|subtotal|discount|shipping|tax|total/,
    documents: Array.from({ length: count }, (_, index) =>
      invoice(vendors[random(vendors.length)], index, random),
    ),
  };
}

function invoice(vendor, index, random) {
  const sign = random(20) === 0 ? -1 : 1;
  const lines = Array.from({ length: 1 + random(6) }, (_, at) => {
    const quantity = sign * (random(3) === 0 ? 1 : random(6) === 0 ? (1 + random(30)) / 4 : 1 + random(12));
    const price = cents(((1 + random(vendor.size * 100)) / 100) * (at > 0 && random(25) === 0 ? -0.1 : 1));
    return {
      item: `${GOODS[random(GOODS.length)]} ${100 + random(900)}`,
      quantity,
      price,
      amount: cents(quantity * price),
    };
  });
  const sum = (of) => cents(lines.reduce((total, line) => total + of(line), 0));
  const subtotal = sum(({ amount }) => amount);
  const discount =
    vendor.givesDiscount && sign > 0 && random(2)
      ? cents(subtotal * [0.02, 0.05, 0.1][random(3)])
      : undefined;
  const tax =
    vendor.roundsByLine && !discount
      ? sum(({ amount }) => cents((amount * vendor.rate) / 100))
      : cents(((subtotal - (discount ?? 0)) * vendor.rate) / 100);
  const due = cents(subtotal - (discount ?? 0) + (vendor.shipping ?? 0) + tax);
  const data = {
    vendor: vendor.name,
    number: `INV-${20_400 + index * 7}`,
    date: `2026-0${1 + random(9)}-${10 + random(18)}`,
    terms_days: [14, 30, 30, 60][random(4)],
    lines,
    subtotal: vendor.statesSubtotal ? subtotal : undefined,
    discount,
    shipping: vendor.shipping,
    tax_rate: vendor.rate,
    tax,
    total: vendor.roundsCash ? Math.round(due * 20) / 20 : due,
  };
  const money = (amount) => amount.toLocaleString(vendor.locale, { minimumFractionDigits: 2 });
  const row = (label, amount) => (amount === undefined ? [] : `${label.padEnd(30)}${money(amount)}`);
  const text = [
    `${data.vendor}\nInvoice ${data.number} of ${data.date}, payable in ${data.terms_days} days\n`,
    ...lines.map(({ item, quantity, price, amount }) =>
      [item, quantity.toLocaleString(vendor.locale), money(price), money(amount)].join("   "),
    ),
    row("Subtotal", data.subtotal),
    row("Discount", discount && -discount),
    row("Shipping", data.shipping),
    row(`VAT (${vendor.rate}%)`, tax),
    row("Total", data.total),
  ];
  return { data: JSON.parse(JSON.stringify(data)), text: text.flat().join("\n") };
}

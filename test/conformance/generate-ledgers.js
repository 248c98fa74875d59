// The held-out set for doubts: eight kinds of document that are no invoices, worked out in whole minor units. Do not tune to it.
// A key that starts with `x_` has a number that no relation ties to another.
const sum = (values) => values.reduce((a, b) => a + b, 0);
const major = (minor) => minor / 100;
const german = (minor) => `${major(minor).toLocaleString("de-DE", { minimumFractionDigits: 2 })} €`;
const dollars = (minor) => major(minor).toLocaleString("en-US", { style: "currency", currency: "USD" });

export const LEDGERS = [
  function payslip({ skewed, chance }) {
    const earnings = {
      base: skewed(320_000),
      overtime: chance(0.4) ? skewed(25_000) : 0,
      bonus: chance(0.15) ? skewed(80_000) : 0,
    };
    const gross = sum(Object.values(earnings));
    const withheld = {
      income: Math.floor(gross * 0.22 - 19_000),
      pension: Math.round(gross * 0.093),
      union: chance(0.5) ? 1850 : 0,
    };
    const inMajor = (amounts) =>
      Object.fromEntries(Object.entries(amounts).map(([key, each]) => [key, major(each)]));
    return {
      paid: major(gross - sum(Object.values(withheld))),
      earnings: inMajor(earnings),
      brutto: major(gross),
      withheld: inMajor(withheld),
    };
  },
  function statement({ skewed, chance, some }) {
    const [start, moves] = [
      skewed(250_000),
      some(3, 25, () => (chance(0.8) ? -skewed(4000) : skewed(30_000))),
    ];
    return {
      from: major(start),
      to: major(start + sum(moves)),
      entries: moves.map((move) => ({ sum: major(move) })),
    };
  },
  function powerBill({ skewed, between }) {
    const [start, used, tenthCents, standing] = [
      between(1000, 80_000),
      skewed(2800),
      between(250, 420),
      between(80, 160) * 100,
    ];
    const energy = Math.round((used * tenthCents) / 10);
    const vat = Math.round((energy + standing) * 0.19);
    const advances = Math.round(((energy + standing) * between(100, 135)) / 120_000) * 1200;
    return {
      zaehler: { alt: start, neu: start + used, kwh: used },
      ct_je_kwh: `${(tenthCents / 10).toFixed(2).replace(".", ",")}`,
      arbeit: german(energy),
      grund: german(standing),
      ust: german(vat),
      abschlaege: german(advances),
      saldo: german(energy + standing + vat - advances),
    };
  },
  function yenReceipt({ skewed, chance, between, some }) {
    const items = some(1, 7, () => ({ tanka: skewed(35) * 10 + 8, kosu: chance(0.7) ? 1 : between(2, 5) }));
    const shokei = sum(items.map(({ tanka, kosu }) => tanka * kosu));
    const gokei = shokei + Math.floor(shokei * 0.08);
    const azukari = chance(0.4) ? undefined : Math.ceil(gokei / 1000) * 1000;
    return {
      x_register: between(1, 4),
      items,
      shokei,
      zei: gokei - shokei,
      gokei,
      azukari,
      otsuri: azukari && azukari - gokei,
    };
  },
  function timesheet({ between, some }) {
    const rate = between(9, 30) * 500;
    const days = some(3, 6, () => between(8, 38) / 4);
    return {
      x_week: between(1, 52),
      days,
      hours: sum(days),
      rate: dollars(rate),
      fee: dollars(Math.round(rate * sum(days))),
    };
  },
  function stockCount({ between, chance }) {
    const [a, b] = [between(20, 400), chance(0.6) ? between(1, 20) * 12 : 0];
    const [c, d] = [between(0, a), chance(0.2) ? between(1, 6) : 0];
    return { x_aisle: between(1, 30), a, b, c, d, e: a + b - c - d, x_minimum: between(1, 5) * 10 };
  },
  function quote({ skewed, chance, between, some }) {
    const sections = some(1, 3, () => {
      const rows = some(1, 4, () => {
        const [n, each, off] = [between(1, 40), skewed(6000), chance(0.3) ? between(1, 5) * 5 : undefined];
        return { n, each: major(each), off, line: major(Math.round(n * each * (1 - (off ?? 0) / 100))) };
      });
      return { rows, carried: major(Math.round(100 * sum(rows.map(({ line }) => line)))) };
    });
    const [net, vat] = [
      Math.round(100 * sum(sections.map(({ carried }) => carried))),
      chance(0.8) ? 0.2 : 0.05,
    ];
    return { sections, net: major(net), vat, payable: major(Math.round(net * (1 + vat))) };
  },
  function claim({ skewed, between }) {
    const noise = (from) =>
      Array.from({ length: 25 }, (_, at) => [
        `x_${from + at}`,
        at % 2 ? between(1, 5) : major(skewed(50_000)),
      ]);
    const [billed, excess] = [skewed(90_000) + 20_000, between(0, 3) * 5000];
    const refused = Math.round((billed * between(0, 40)) / 100);
    const figures = {
      refused: major(refused),
      settled: major(billed - refused - excess),
      excess: major(excess),
    };
    return {
      billed: major(billed),
      ...Object.fromEntries(noise(0)),
      ...figures,
      ...Object.fromEntries(noise(25)),
    };
  },
];

export function generateLedger(make, count, random) {
  const between = (low, high) => low + random(high - low + 1);
  const dice = {
    between,
    chance: (share) => random(1000) < 1000 * share,
    skewed: (median) =>
      Math.ceil(median * Math.exp((random(1000) + random(1000) + random(1000)) / 1000 - 1.5)),
    some: (low, high, each) => Array.from({ length: between(low, high) }, each),
  };
  const documents = Array.from({ length: count }, () => {
    const data = JSON.parse(JSON.stringify(make(dice)));
    return { data, text: JSON.stringify(data, null, 1).replaceAll(/["{}[\]]|,$/gm, "") };
  });
  return { related: /^(?!\/x_)/, documents };
}

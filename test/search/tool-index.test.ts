import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { CASES, frozenCatalog, SIZES } from "../../bench/search/frozen-catalog.js";
import { ToolIndex } from "../../src/search/tool-index.js";

const small = new ToolIndex(frozenCatalog(12));
const large = new ToolIndex(frozenCatalog(250));
const found = (index, query, options?) => index.search(query, options).hits.map(({ name }) => name);
const indexOf = (descriptions, options?) =>
  new ToolIndex(
    Object.entries(descriptions).map(([name, description]) => ({ name, description })),
    options,
  );

describe.each(SIZES)("the frozen catalog of %i tools", (size) => {
  const index = new ToolIndex(frozenCatalog(size));

  test("puts the right tool first, and gives no route where none is right", () => {
    const answers = CASES.map(({ query }) => ({ query, tool: found(index, query)[0] }));

    expect(answers).toEqual(CASES);
  });
});

describe("names", () => {
  const index = indexOf({
    credit_note_archive: "Archive a credit note. Each credit note is kept with the other credit notes.",
    credit_note: "Refund an invoice.",
    note: "Write down a credit.",
  });

  test.each(["credit_note", "creditNote", "credit note", " Credit-Note ", "please run `credit_note` now."])(
    "%j ranks the tool of that name first",
    (query) => {
      expect(index.search(query).candidates[0]).toMatchObject({ name: "credit_note", signal: "named" });
    },
  );

  test("the exact spelling wins over its twins", () => {
    const twins = indexOf({ credit_note: "", creditNote: "" });

    expect(found(twins, "creditNote")).toEqual(["creditNote", "credit_note"]);
    expect(found(twins, "credit_note")).toEqual(["credit_note", "creditNote"]);
  });

  test.each(["which", "x", "404", "+", "__proto__", "constructor"])(
    "a tool named %s is found by its name",
    (name) => {
      expect(found(new ToolIndex([{ name: "other" }, { name }]), name)).toEqual([name]);
    },
  );

  test("a name of generic words is found when the query spells it out", () => {
    expect(found(indexOf({ list_items: "", get_data: "" }), "list all the items")).toEqual(["list_items"]);
  });

  test("a number tells names apart, and matches nothing else", () => {
    const years = indexOf({ sales_2023: "", sales_2024: "", ping: "Answers on port 2024." });

    expect(years.search("sales in 2024").candidates.map(({ name }) => name)).toEqual([
      "sales_2024",
      "sales_2023",
    ]);
  });

  test("two words find a name that joins them", () => {
    expect(found(indexOf({ boardgame_rules: "", chess: "" }), "rules of a board game")).toEqual([
      "boardgame_rules",
    ]);
  });
});

describe("the gate", () => {
  test.each([
    ["the weather forecast for Lisbon", "get_weather_forecast", "identifier"],
    ["band gap of silicon", "materials_lookup", "output_field"],
    ["schedule a meeting and invite attendees", "calendar.create_event", "evidence"],
  ])("%j reveals %s by %s", (query, name, signal) => {
    expect(small.search(query).candidates[0]).toMatchObject({ name, signal });
  });

  test("a positive score is not support", () => {
    const { hits, candidates } = small.search("Veterinary visit report");

    expect(hits).toEqual([]);
    expect(candidates).toEqual([
      {
        name: "incident_report",
        score: expect.toSatisfy((score) => score > 0),
        components: { words: candidates[0].score, phrases: 0, boost: 0 },
        matchedFields: { name: ["report"], description: ["report"] },
        evidence: expect.any(Number),
        threshold: expect.any(Number),
        signal: null,
      },
    ]);
  });

  test.each([0, 1, 10, 1000])("nor is it beside %i tools that lack the word", (count) => {
    const others = Array.from({ length: count }, (_, at) => ({
      name: `pump_${at}`,
      description: "Start a pump.",
    }));
    const index = new ToolIndex([{ name: "incident_report", description: "Report an incident." }, ...others]);

    expect(found(index, "Veterinary visit report")).toEqual([]);
  });

  test.each(["data", "get information", "quantum data", "lunar outage"])(
    "%j is not enough to match a description",
    (query) => {
      const index = indexOf({ pager: "Get data and information on an outage.", mailer: "Send a letter." });

      expect(index.search(query)).toMatchObject({ hits: [], candidates: [{ name: "pager", signal: null }] });
    },
  );

  test("a telling word is enough when it is the whole query", () => {
    expect(found(small, "outage")).toEqual(["incident_report"]);
  });

  test("a good hit does not bring a poor one with it", () => {
    const { hits, candidates } = large.search("translate this text into German");

    expect(candidates).toHaveLength(5);
    expect(hits.map(({ name }) => name)).toEqual(["translate_text"]);
  });

  test("the threshold rises with the catalog's size, and under the strict gate", () => {
    const strict = new ToolIndex(frozenCatalog(250), { gate: "strict" });
    const [a, b, c] = [small, large, strict].map((index) => index.search("outage").candidates[0].threshold);

    expect(a).toBeLessThan(b);
    expect(b).toBeLessThan(c);
  });

  test("with the gate off, any score is a hit", () => {
    const { hits, candidates } = new ToolIndex(frozenCatalog(12), { gate: "off" }).search(
      "Veterinary visit report",
    );

    expect(hits).toEqual([{ name: "incident_report", score: candidates[0].score }]);
    expect(candidates[0].signal).toBe("gate_off");
  });

  test("a preferred tool comes first whatever the query, and an unknown one is ignored", () => {
    const { candidates } = small.search("send_email", { prefer: ["absent", "track_parcel"] });

    expect(candidates.slice(0, 2)).toMatchObject([
      { name: "track_parcel", signal: "preferred" },
      { name: "send_email", signal: "named" },
    ]);
  });

  test("one preferred name needs no list", () => {
    expect(found(small, "", { prefer: "track_parcel" })).toEqual(["track_parcel"]);
  });

  test.each(["current", "latest", "available", "system", "manage"])(
    "%j in a description is no reason to reveal, even as the whole query",
    (query) => {
      const index = indexOf({ quote: "Manage the latest prices available in the current system.", ping: "" });

      expect(index.search(query)).toMatchObject({ hits: [], candidates: [{ name: "quote", signal: null }] });
    },
  );

  test.each(["default", "strict", "off"])(
    "an empty query or catalog gives no route under gate %s",
    (gate) => {
      const nothing = { hits: [], candidates: [] };

      for (const query of ["", " \n", "?!", "the of"])
        expect(new ToolIndex(frozenCatalog(12), { gate }).search(query)).toEqual(nothing);
      expect(new ToolIndex([], { gate }).search("weather")).toEqual(nothing);
    },
  );
});

describe("text without spaces", () => {
  const index = indexOf({
    zh_weather: "查询城市的天气预报",
    zh_mail: "发送电子邮件给联系人",
    th_weather: "ดูพยากรณ์อากาศของเมือง",
    th_mail: "ส่งอีเมลถึงผู้ติดต่อ",
    ja_hotel: "ホテルの部屋を予約します",
  });

  test.each([
    ["天气", "zh_weather"],
    ["北京天气怎么样", "zh_weather"],
    ["北京明天天气怎么样", "zh_weather"],
    ["帮我发送邮件", "zh_mail"],
    ["พยากรณ์อากาศ", "th_weather"],
    ["อากาศวันนี้เป็นอย่างไร", "th_weather"],
    ["ホテルを予約したい", "ja_hotel"],
  ])("%s finds %s", (query, name) => {
    expect(found(index, query)).toEqual([name]);
  });

  test.each(["查询股票价格", "สูตรอาหาร", "ราคาของหุ้น"])("%s finds nothing", (query) => {
    expect(found(index, query)).toEqual([]);
  });
});

describe("what it holds", () => {
  test("schemas are kept exactly, and code is not kept", () => {
    const inputSchema = JSON.parse(
      '{"type":"object","properties":{"__proto__":{"$ref":"#"}},"x-vendor":[1]}',
    );
    const before = JSON.stringify(inputSchema);
    const index = new ToolIndex([{ name: "wipe", description: "Wipe a disk.", inputSchema, execute() {} }]);
    index.search("wipe a disk");

    expect(Object.keys(index.get("wipe"))).toEqual(["name", "description", "inputSchema"]);
    expect(JSON.stringify(index.get("wipe").inputSchema)).toBe(before);
  });

  test("words are found at any depth of a schema, even one that holds itself", () => {
    let inputSchema = { properties: { glaze: { enum: ["celadon"] } } };
    inputSchema.items = inputSchema;
    for (let depth = 0; depth < 20_000; depth++) inputSchema = { anyOf: [inputSchema] };

    expect(found(new ToolIndex([{ name: "kiln", inputSchema }]), "celadon glaze")).toEqual(["kiln"]);
  });

  test("JSON Schema's own words are not searched", () => {
    expect(small.search("object properties required additionalProperties").candidates).toEqual([]);
  });
});

test.each([
  ["a list", () => new ToolIndex({})],
  ["Tool 2 has no name", () => new ToolIndex([{ name: "a" }, {}])],
  ['Two tools are named "a"', () => new ToolIndex([{ name: "a" }, { name: "a" }])],
  ["description", () => new ToolIndex([{ name: "a", description: 1 }])],
  ["not a JSON Schema", () => new ToolIndex([{ name: "a", inputSchema: z.object({}) }])],
  ["default, strict, off", () => new ToolIndex([], { gate: "loose" })],
  ["query", () => small.search(undefined)],
  ["limit", () => small.search("a", { limit: 0 })],
  ["prefer", () => small.search("a", { prefer: [7] })],
])("wrong use is refused: %s", (message, use) => {
  expect(use).toThrow(
    expect.objectContaining({ code: "invalid_option", message: expect.stringContaining(message) }),
  );
});

test("any query gives bounded, ordered hits, each with a signal and a score that its parts add up to", () => {
  const words = frozenCatalog(250).flatMap(({ name, description }) => [name, ...description.split(" ")]);
  const queries = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary" })), {
    maxLength: 8,
  });

  fc.assert(
    fc.property(queries, fc.integer({ min: 1, max: 12 }), (parts, limit) => {
      const { hits, candidates } = large.search(parts.join(" "), { limit });
      const scores = candidates.map(({ score }) => score);
      const signalled = candidates.filter(({ signal }) => signal !== null);

      expect(hits.length).toBeLessThanOrEqual(limit);
      expect(hits).toEqual(signalled.map(({ name, score }) => ({ name, score })));
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      for (const { score, components } of candidates)
        expect(components.words + components.phrases + components.boost).toBeCloseTo(score);
    }),
    { seed: 6, numRuns: 300 },
  );
});

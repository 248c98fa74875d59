import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.js";
import { gedanken, node, ROOT } from "../support/cli.js";
import { runProgram, userProject } from "../support/user-project.js";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const manual = readdirSync(`${ROOT}docs`, { recursive: true, encoding: "utf8" }).flatMap((file) =>
  file.endsWith(".md") ? `docs/${file.replaceAll("\\", "/")}` : [],
);
const pages = ["README.md", ...manual];

/** A block fenced as `ts fragment` is not a whole program. */
const samples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, source], index) => ({
    page,
    number: index + 1,
    source,
  })),
);

test.each(samples)("sample $number of $page runs", async ({ source }) => {
  const { status, stderr } = await runProgram(source);

  expect(status, stderr).toBe(0);
});

test("the samples pass tsc --strict", async () => {
  const cwd = userProject();
  const files = samples.map(({ page, number, source }) => {
    const file = `${page.replace(/\W/g, "-")}-${number}.ts`;
    writeFileSync(join(cwd, file), `${source}\nexport {};`);
    return file;
  });
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node"];

  expect(await node([`${ROOT}node_modules/typescript/bin/tsc`, ...flags, ...files], { cwd })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test.each(pages)("the links of %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
    ([, path, anchor]) => {
      const target = path === "" ? page : join(dirname(page), path);
      return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    },
  );

  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the index lists every page of the manual", () => {
  const INDEX = "docs/README.md";
  const unlisted = manual.filter((page) => !read(INDEX).includes(`](${page.slice("docs/".length)})`));

  expect(unlisted).toEqual([INDEX]);
});

test("docs/reference/errors.md and ErrorCode list the codes that the source throws, and no others", () => {
  const UNION = "base/error-code.ts";
  const sources = readdirSync(`${ROOT}src`, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && file !== UNION)
    .map((file) => read(`src/${file}`));
  const codesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, code]) => code);
  const thrown = sources.flatMap((source) => [
    ...codesIn(source, /new GedankenError\(\s*"([a-z_]+)"/g),
    ...codesIn(source, /extends GedankenError.*?super\(\s*"([a-z_]+)"/gs),
  ]);
  const listed = codesIn(read("docs/reference/errors.md"), /^- `([a-z_]+)`:/gm);

  expect([...new Set(thrown)].filter((code) => !listed.includes(code))).toEqual([]);
  expect(listed.filter((code) => !sources.some((source) => source.includes(`"${code}"`)))).toEqual([]);
  expect(new Set(codesIn(read(`src/${UNION}`), /"([a-z_]+)"/g))).toEqual(new Set(listed));
});

const commands = COMMANDS.flatMap(({ name }) =>
  name === "records"
    ? ["list", "show", "correct", "withdraw", "confirm", "exclude", "erase"].map((verb) => `records ${verb}`)
    : name,
);

test.each(commands)("docs/cli.md has every option of %s", async (name) => {
  const { stdout } = await gedanken([...name.split(" "), "--help"]);
  const row = read("docs/cli.md")
    .split("\n")
    .find((line) => new RegExp(`^\\| \`${name}[ \`]`).test(line));
  const shared = ["--help", "--store", "--json", "--model", "--verifier"];
  const options = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, option]) => option);

  expect(options).toContain("--help");
  expect(options.filter((option) => !shared.includes(option) && !row.includes(option))).toEqual([]);
});

test.each(commands)("the help of %s ends in an example that the command accepts", async (name) => {
  const { stdout } = await gedanken([...name.split(" "), "--help"]);
  const [, example] = /\nExample:\n {2}gedanken (.+?)(?: < \S+)?\n$/.exec(stdout);
  const words = example.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
  const command = new Command().exitOverride();
  (await COMMANDS.find((listed) => listed.name === words[0]).load()).define(command);
  const reached = [];
  for (const each of command.commands.length > 0 ? command.commands : [command])
    each.action(() => void reached.push(each));

  command.parse(words.slice(1), { from: "user" });

  expect(example.startsWith(`${name} `)).toBe(true);
  expect(reached).toHaveLength(1);
});

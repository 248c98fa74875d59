import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeOut } from "../../src/dataset/export/write-out.js";
import { ORDER, project } from "../extract/support.js";
import { CLI } from "../support/cli.js";

/** Runs a command where no file may grow past one block. */
function withFileLimit(cwd: string, command: string) {
  const script = `ulimit -f 1; "$0" "$1" ${command}`;
  return spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd, encoding: "utf8" });
}

async function projectWithLongRecord() {
  const made = project({ "earlier.html": "earlier" });
  await made.activate("order", ORDER);
  await made.store.addRecord("order", { id: "o".repeat(3000) });
  return made;
}

test.skipIf(process.platform === "win32").each(["export order", "--help"])(
  "`%s` fails when a file takes only part of its output",
  async (command) => {
    const { folder } = await projectWithLongRecord();

    expect(withFileLimit(folder, `${command} > out.txt`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("The output is incomplete"),
    });
  },
);

test.skipIf(process.platform === "win32")(
  "an --out that runs out of room leaves the earlier file",
  async () => {
    const { folder } = await projectWithLongRecord();

    expect(withFileLimit(folder, "report --out earlier.html")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("unwritable_file"),
    });
    expect(readFileSync(join(folder, "earlier.html"), "utf8")).toBe("earlier");
    expect(readdirSync(folder).sort()).toEqual(["earlier.html", "output_models"]);
  },
);

test("content that fails halfway leaves the earlier file, and keeps its own error", async () => {
  const { folder } = project({ "out.csv": "earlier" });
  const failure = new Error("the store went away");
  async function* content() {
    yield "half";
    throw failure;
  }

  await expect(writeOut(join(folder, "out.csv"), content(), { store: "elsewhere" })).rejects.toBe(failure);
  expect(readFileSync(join(folder, "out.csv"), "utf8")).toBe("earlier");
});

test("a link stays a link, and a private file stays private", async () => {
  const { folder } = project();
  const [file, link] = [join(folder, "private.csv"), join(folder, "link.csv")];
  writeFileSync(file, "earlier", { mode: 0o600 });
  symlinkSync(file, link);
  await writeOut(link, "new", { store: "elsewhere" });

  expect(readFileSync(file, "utf8")).toBe("new");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("the store's files are refused by any name, and a report may lie beside them", async () => {
  const { folder } = await projectWithLongRecord();
  const store = join(folder, "output_models");
  symlinkSync(join(store, "manifest.json"), join(folder, "link.html"));
  symlinkSync(store, join(folder, "alias"));

  for (const file of [
    "output_models/manifest.json",
    "link.html",
    "alias/order.v2.ts",
    "alias/records/x.jsonl",
  ])
    await expect(writeOut(join(folder, file), "x", { store })).rejects.toThrow("the store's own files");
  await writeOut(join(store, "report.html"), "x", { store });
  expect(readFileSync(join(store, "report.html"), "utf8")).toBe("x");
});

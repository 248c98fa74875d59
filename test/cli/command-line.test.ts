import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { ORDER, orders, project } from "../extract/support.js";
import { CLI, gedanken } from "../support/cli.js";

test.skipIf(process.platform === "win32")("a suggested command works as it is pasted", async () => {
  const { folder: cwd } = project({ "orders.jsonl": orders(1), "order.json": JSON.stringify(ORDER) });
  const store = ["--store", "Ada's $types"];
  const follow = async (...args: string[]) => {
    const { stdout } = await gedanken([...args, ...store], { cwd });
    const words = /: gedanken (.*)/.exec(stdout)![1];
    return execFileSync("sh", ["-c", `"$0" "$1" ${words}`, process.execPath, CLI], { cwd, encoding: "utf8" });
  };

  expect(await follow("author", "order", "order.json")).toContain("order v1 is now active");
  expect(await follow("deactivate", "order")).toContain("order v1 is now active");
  expect(await follow("extract", "orders.jsonl")).toBe(orders(1));
});

test("a first version is not said to have no changes", async () => {
  const { folder: cwd, activate } = project();
  await activate("order", ORDER);

  expect((await gedanken(["diff", "order"], { cwd })).stdout).toContain("nothing to compare it with");
});

test.runIf(existsSync("/dev/full"))("output that finds no room is an error, with no stack trace", () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = spawnSync(process.execPath, [CLI, "list"], {
    cwd: project().folder,
    stdio: ["ignore", full, "pipe"],
    encoding: "utf8",
  });
  closeSync(full);

  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: The output is incomplete .*\[unwritable_file]\n$/);
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the hosts fit the SDKs' own types, as a user writes them", () => {
  const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "test/hosts"], {
    encoding: "utf8",
  });

  expect(tsc).toMatchObject({ stdout: "", status: 0 });
});

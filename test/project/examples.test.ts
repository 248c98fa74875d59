import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { runProgram } from "../support/user-project.js";

test.each(readdirSync(`${ROOT}examples`).filter((file) => file.endsWith(".ts")))(
  "examples/%s runs",
  async (file) => {
    const { status, stdout, stderr } = await runProgram(readFileSync(`${ROOT}examples/${file}`, "utf8"));

    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toMatchSnapshot();
  },
);

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { describeWith } from "./describe-with.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
  .find((file) => existsSync(file));

/** A `describe` that is skipped, saying so, where Chromium is not installed. */
export const describeChromium = describeWith("chromium on the PATH", executablePath !== undefined);

export function launchChromium() {
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
}

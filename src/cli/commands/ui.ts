import { spawn } from "node:child_process";
import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError } from "commander";
import { coreOf } from "../../store/index.js";
import { serveApp } from "../../ui/index.js";
import { storeArgument } from "../command-line.js";
import { storeOption } from "../options.js";
import { oneLine, print, progress } from "../print.js";
import { withStore } from "../with-store.js";

interface UiOptions {
  readonly store: string;
  readonly port?: number;
  readonly open: boolean;
  readonly readOnly?: true;
}

export function define(command: Command): void {
  command
    .option(
      "--port <number>",
      "the port on 127.0.0.1, or 0 for any (default: 4336 if it is free)",
      portNumber,
    )
    .option("--no-open", "print the address, and open no browser")
    .option("--read-only", "allow no change to the store")
    .addOption(storeOption())
    .action(serve);
}

function serve({ store: location, port, open, readOnly }: UiOptions): Promise<void> {
  // By default V8 lets the heap grow to four times what it holds, and a server never gives that back.
  setFlagsFromString("--heap-growing-percent=30");
  return withStore(
    location,
    async (store) => {
      const core = coreOf(store);
      // A store that cannot be reached is better reported here than in the browser.
      await store.list();
      const app = await serveApp(store, {
        port,
        isReadOnly: readOnly === true,
        storeArgument: storeArgument(location, core),
      });
      const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      progress(`Reviewing ${oneLine(core.location)}${readOnly ? ", read-only" : ""}. Ctrl-C stops.`);
      print(app.url);
      if (open) openBrowser(app.url);
      await stopped;
      await app.close();
    },
    { readOnly },
  );
}

function portNumber(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

function openBrowser(url: string): void {
  const [program = "", ...args] =
    process.platform === "win32"
      ? ["rundll32", "url.dll,FileProtocolHandler"]
      : [process.platform === "darwin" ? "open" : "xdg-open"];
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => progress("No browser could be started. Open that address in one."))
    .unref();
}

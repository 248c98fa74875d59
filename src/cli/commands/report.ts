import type { Command } from "commander";
import { writeOut } from "../../dataset/index.js";
import { reportOn } from "../../dataset/views/index.js";
import { coreOf } from "../../store/index.js";
import { reportPage } from "../../ui/index.js";
import { storeArgument } from "../command-line.js";
import { storeOption } from "../options.js";
import { count, plain, print, progress } from "../print.js";
import { withStore } from "../with-store.js";

export function define(command: Command): void {
  command
    .requiredOption("--out <file>", "the HTML file to write")
    .addOption(storeOption())
    .action(async ({ out, store: location }: { out: string; store: string }) => {
      const [report, argument] = await withStore(
        location,
        async (store) => [await reportOn(store), storeArgument(location, coreOf(store))] as const,
      );
      await writeOut(out, await reportPage(report, argument), { store: location });
      if (report.types.length === 0)
        progress(`${plain(report.location)} holds no types. If you expected some, check --store.`);
      print(
        `Wrote ${plain(out)}: ${count(report.types.length, "type")}, ${count(report.failed.length, "failure")}.`,
      );
    });
}

import { type Command, Option } from "commander";
import { INPUT_FORMATS, VISION_MODES } from "../../documents/index.js";

/** The flags that `extract` and `read` share. */
export function addReadFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--format <format>", "read every input as this, whatever its name").choices(INPUT_FORMATS),
    )
    .option("--encoding <name>", "of text files that declare none, such as windows-1252 (default: UTF-8)")
    .option(
      "--items <pointer>",
      "the list in a JSON, YAML or XML file whose items are the documents, such as /data",
    )
    .option("--no-header", "tables have no header: every row is data, and the columns are numbered")
    .addOption(
      new Option(
        "--vision <when>",
        "show the model pictures and scans (auto), every PDF too (always), or nothing",
      ).choices(VISION_MODES),
    );
}

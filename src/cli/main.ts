#!/usr/bin/env node
import module from "node:module";
import { Command, CommanderError } from "commander";
import { codeOf, GedankenError, messageOf, VERSION } from "../base/index.js";
import { COMMANDS } from "./commands.js";
import { applyConfig } from "./config-file.js";
import { helpExample } from "./help-example.js";
import { failOnShortWrites, paint, plain, progress } from "./print.js";

const FAILED = 1;
const WRONG_USE = 2;

// Node 22 and later can keep compiled code between starts. The commands are loaded below, so they gain by it.
module.enableCompileCache?.();
failOnShortWrites();
process.stdout.on("error", (error) => {
  // The reader has what it wanted, as in `gedanken export invoice | head`.
  if (codeOf(error) === "EPIPE") process.exit();
  const message = `The output is incomplete (${messageOf(error)}). Send it to a place that has room for it.`;
  process.exit(report(new GedankenError("unwritable_file", message)));
});
// That nobody reads the progress is no reason to drop work that is being paid for.
process.stderr.on("error", () => {});

try {
  await main(process.argv.slice(2));
} catch (error) {
  process.exitCode = report(error);
}

async function main(args: string[]): Promise<void> {
  const program = new Command("gedanken")
    .description("An agent writes its own output types, and your documents become a typed dataset.")
    .version(VERSION)
    .helpCommand(false)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see what is accepted.")
    .addHelpText(
      "after",
      "\nStart with `gedanken extract FOLDER`. `gedanken COMMAND --help` lists a command's options.",
    )
    .addHelpText("afterAll", ({ command }) => helpExample(command))
    .hook("preAction", (_, command) => applyConfig(command))
    .exitOverride();
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  // Options may come before the command, too.
  const position = words[0]?.startsWith("-")
    ? words.findIndex((word) => COMMANDS.some(({ name }) => name === word))
    : 0;
  for (const { name, group, summary, load } of COMMANDS) {
    const command = program.command(name).helpGroup(group).summary(summary).description(`${summary}.`);
    if (name === words[position]) (await load()).define(command);
  }
  const ordered =
    position > 0 ? [...words.slice(position, position + 1), ...words.toSpliced(position, 1)] : words;
  await program.parseAsync(ordered, { from: "user" });
}

/** Prints the error, and gives the exit status. */
function report(error: unknown): number {
  // Commander has printed its own.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USE;
  const label = paint("red", "error:", process.stderr);
  if (!(error instanceof GedankenError)) {
    progress(`${label} ${plain(error instanceof Error ? (error.stack ?? error.message) : String(error))}`);
    return FAILED;
  }
  progress(`${label} ${plain(error.message)} ${paint("dim", `[${error.code}]`, process.stderr)}`);
  if (error.recordIds?.length) progress(`To see one: gedanken records show ${error.recordIds[0]}`);
  return ["invalid_option", "unknown_model"].includes(error.code) ? WRONG_USE : FAILED;
}

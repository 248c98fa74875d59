import { once } from "node:events";
import type { Command } from "commander";
import { type Document, isFailure, namesOf, readDocuments, type ReadOptions } from "../../documents/index.js";
import { DEFAULT_LOCATION } from "../../store/backends/index.js";
import { addReadFlags } from "../extraction/read-flags.js";
import { oneLine, plain, print, progress } from "../print.js";

export function define(command: Command): void {
  addReadFlags(command.argument("<inputs...>", "files and folders, or - for standard input"))
    .option("--json", "print a line of JSON for each document")
    .action(run);
}

async function run(
  inputs: readonly string[],
  { json, ...options }: ReadOptions & { json?: true },
): Promise<void> {
  const onNote = (source: string, message: string): void => progress(`${oneLine(source)}: ${plain(message)}`);
  for await (const document of readDocuments(inputs, { ...options, onNote, storeFolder: DEFAULT_LOCATION })) {
    if (isFailure(document)) {
      onNote(document.source, document.reason);
      process.exitCode = 1;
    } else if (json) {
      const { source, format, sheet, text } = document;
      const [attachments, onRequest] = [document.attachments, document.onRequest].map((list) =>
        list?.map(({ name, mediaType, pages }) => ({ name, mediaType, pages })),
      );
      print(JSON.stringify({ source, format, sheet, text, attachments, onRequest }));
    } else show(document);
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
}

/** Only the text goes to standard output, so that two readings can be compared. */
function show({ source, sheet, text, attachments = [], onRequest = [] }: Document): void {
  progress(`==> ${oneLine(source)}${sheet === undefined ? "" : `, sheet ${oneLine(sheet)}`} <==`);
  print(process.stdout.isTTY ? plain(text) : text);
  for (const { name, mediaType } of attachments)
    progress(`A model that can see is also shown ${oneLine(name)} (${mediaType}).`);
  if (onRequest.length > 0) progress(`A model that can see may ask for ${oneLine(namesOf(onRequest))}.`);
}

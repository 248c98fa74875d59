import { type Document, type DocumentFailure, isFailure } from "../../extract/document.js";
import { readDocuments } from "../../extract/read-documents.js";
import type { InputFormat } from "../../extract/read/formats.js";
import { GedankenError } from "../../schema/gedanken-error.js";
import { coreOf } from "../../store/core.js";
import { noteFailure } from "../../store/failures.js";
import { isPostgresUrl } from "../../store/location.js";
import type { StoreOptions } from "../options.js";
import { count, print, printJson } from "../print.js";
import { withStore } from "../with-store.js";
import { Watcher } from "./watcher.js";

interface Options extends StoreOptions {
  readonly goal?: string;
  readonly format?: InputFormat;
  readonly refresh?: true;
}

/** `extract --queue`: reads the documents here, and leaves the model's work to the workers. */
export async function enqueue(
  inputs: readonly string[],
  { store: url, goal, format, refresh, json }: Options,
): Promise<void> {
  if (!isPostgresUrl(url))
    throw new GedankenError(
      "invalid_option",
      "--queue needs a store that workers can share. Give --store a postgres:// URL.",
    );
  const { enqueueDocuments } = await import("../../extract/queue/enqueue.js");
  const watcher = new Watcher();
  const failed: DocumentFailure[] = [];
  async function* readable(): AsyncGenerator<Document> {
    const onNote = (source: string, message: string): void => watcher.show({ kind: "note", source, message });
    for await (const document of readDocuments(inputs, { format, onNote })) {
      if (isFailure(document)) {
        failed.push(document);
        watcher.show({ kind: "failure", ...document });
      } else {
        yield document;
      }
    }
  }
  const { queued, skipped } = await enqueueDocuments(url, readable(), { goal, refresh });
  await withStore(url, async (store) => {
    for (const failure of failed) await noteFailure(coreOf(store), failure);
  });
  if (json) printJson({ queued, skipped, failed });
  else
    print(
      `Queued ${count(queued, "document")}; ${skipped} skipped, ${failed.length} failed. Run \`gedanken worker\` to extract them.`,
    );
  if (failed.length > 0) process.exitCode = 1;
}

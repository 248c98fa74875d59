import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { extract } from "../../src/extract/extract.js";
import type { ExtractOptions } from "../../src/extract/extract-options.js";
import { findInputs } from "../../src/documents/find-inputs.js";
import { readInput } from "../../src/documents/read-input.js";
import { openStore } from "../../src/store/open-store.js";
import { readDocument } from "../support/read-document.js";
import { temporaryFolder } from "../support/temporary-folder.js";

export const ORDER = {
  type: "object",
  properties: { id: { type: "string" } },
  required: ["id"],
  additionalProperties: false,
};

/** A folder with these files and, beside them, a store. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const folder = temporaryFolder();
  const store = openStore(join(folder, "output_models"));
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    store,
    write,
    run: (options: ExtractOptions = {}) => extract(folder, { store, ...options }),
    activate: async (name: string, schema: object, options = {}) =>
      store.activate(name, (await store.author(name, schema, options)).version),
    records: async (name = "order") => {
      const records: any[] = [];
      for await (const record of store.records(name)) records.push(record);
      return records.sort((a, b) => (a.source ?? "").localeCompare(b.source, "en", { numeric: true }));
    },
    read: async (paths = ["."]) => {
      const found: any[] = [];
      const absolute = paths.map((path) => `${folder}/${path}`);
      for (const input of findInputs(absolute, join(folder, "output_models"))) {
        if ("reason" in input) found.push(input);
        else for await (const document of readInput(input)) found.push(document);
      }
      return found;
    },
  };
}

/** What reading one file gives. */
export function readFile(name: string, content: string | Uint8Array) {
  return project({ [name]: content }).read();
}

export function orders(ids: number | readonly string[]) {
  const list = typeof ids === "number" ? Array.from({ length: ids }, (_, index) => `o${index + 1}`) : ids;
  return list.map((id) => `${JSON.stringify({ id })}\n`).join("");
}

/** The JSON document in the text of a request. */
export function documentIn(prompt: string) {
  return JSON.parse(readDocument(prompt)!.text);
}

/** Answers with the document itself, as an order. */
export function echo({ prompt }: { prompt: string }) {
  return { calls: [{ tool: "final_result", input: { name: "order", data: documentIn(prompt) } }] };
}

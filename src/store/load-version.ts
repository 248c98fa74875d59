import { join } from "node:path";
import { generateModule } from "../schema/generate-module.js";
import type { SchemaObject } from "../schema/json-schema.js";
import { loadModule } from "../schema/load-module.js";
import type { LoadedModule, OutputType } from "../schema/output-type.js";
import { toDraft2020 } from "../schema/to-draft-2020.js";
import type { Reader } from "./backend.js";
import type { Version } from "./manifest.js";
import { moduleHash } from "./module-hash.js";
import { toOutputType } from "./to-output-type.js";

export interface LoadedVersion {
  readonly outputType: OutputType;
  /** As the code alone has it. */
  readonly module: LoadedModule;
  readonly authored: SchemaObject;
  readonly generatedHash: string;
  /** The module's hash, if it holds hand edits. */
  readonly editedHash: string | undefined;
}

interface Loading {
  readonly reader: Reader;
  readonly folder: string | undefined;
  readonly cache: Map<string, LoadedVersion>;
}

/** Reads the module every time, so that no edit is missed, and evaluates it only when its text has changed. */
export async function loadVersion(
  version: Version,
  { reader, folder, cache }: Loading,
): Promise<LoadedVersion> {
  const stored = await reader.readModule(version);
  const cached = cache.get(version.file);
  const known = cached?.generatedHash === version.hash ? cached : undefined;
  if (known !== undefined && (stored === undefined || stored === known.outputType.source)) return known;

  const authored = known?.authored ?? (await reader.readSchema(version));
  const source = stored ?? generateModule(authored, { name: version.name });
  const hash = stored === undefined ? version.hash : moduleHash(stored);
  const editedHash = hash === version.hash ? undefined : hash;
  const module = loadModule(source, { file: join(folder ?? "", version.file) });
  const jsonSchema = editedHash === undefined ? toDraft2020(authored) : module.jsonSchema;
  const loaded = {
    outputType: toOutputType(version, module, jsonSchema),
    module,
    authored,
    generatedHash: version.hash,
    editedHash,
  };
  cache.set(version.file, loaded);
  return loaded;
}

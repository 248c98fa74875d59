import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { GedankenError, parsePointer } from "../../base/index.js";
import {
  generateModule,
  importedFiles,
  type LoadedModule,
  loadModule,
  type OutputType,
  toDraft2020,
  toDraft7,
} from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Reader } from "../backends/backend.js";
import type { Version, VersionId } from "../versions/manifest.js";
import { moduleHash } from "./module-hash.js";

export interface LoadedVersion {
  readonly outputType: OutputType;
  /** As the code alone has it. */
  readonly module: LoadedModule;
  /** The module's path, where its imports start. */
  readonly file: string;
  readonly authored: SchemaObject;
  readonly generatedHash: string;
  /** The module's hash, if it holds hand edits. */
  readonly editedHash: string | undefined;
}

/** What a version is made of. A back end that keeps no code gives no `source`. */
interface VersionFiles {
  readonly authored: SchemaObject;
  readonly source: string | undefined;
}

export interface ModuleCache {
  readonly backend: { readonly folder: string | undefined };
  /** The last load of each module, by its file's name. */
  readonly loaded: Map<string, LoadedVersion>;
}

type ModuleIdentity = Pick<Version, "name" | "version" | "file" | "hash">;

/** Reads the module every time, so that no edit is missed, and evaluates it only when its text or that of an import has changed. */
export async function loadVersion(
  core: ModuleCache,
  reader: Reader,
  version: Version,
): Promise<LoadedVersion> {
  const source = await reader.readModule(version);
  const cached = core.loaded.get(version.file);
  const known = cached?.generatedHash === version.hash ? cached : undefined;
  if (known !== undefined && (source === undefined || isCurrent(known.module, source))) return known;
  return evaluateVersion(core, version, {
    authored: known?.authored ?? (await reader.readSchema(version)),
    source,
  });
}

/** Loads a version from its files' content, which need not be stored yet. */
export function evaluateVersion(
  { backend, loaded: cache }: ModuleCache,
  version: ModuleIdentity,
  { authored, source }: VersionFiles,
): LoadedVersion {
  const hash = source === undefined ? version.hash : moduleHash(source);
  const editedHash = hash === version.hash ? undefined : hash;
  const file = backend.folder === undefined ? version.file : resolve(backend.folder, version.file);
  const module = loadModule(source ?? generateModule(authored, version), { file });
  const jsonSchema = editedHash === undefined ? toDraft2020(authored) : module.jsonSchema;
  const loaded = {
    outputType: toOutputType(version, module, jsonSchema),
    module,
    file,
    authored,
    generatedHash: version.hash,
    editedHash,
  };
  cache.set(version.file, loaded);
  return loaded;
}

function isCurrent(module: LoadedModule, source: string): boolean {
  const isUnchanged = ([path, text]: [string, string]) =>
    existsSync(path) && readFileSync(path, "utf8") === text;
  return source === module.source && [...importedFiles(module)].every(isUnchanged);
}

function toOutputType(
  { name, version }: VersionId,
  module: LoadedModule,
  jsonSchema: SchemaObject,
): OutputType {
  const { source, zod, validate } = module;
  // Not Zod's own conversion, which cannot see the keywords that a module's helpers enforce.
  const convert = ({ target }: StandardJSONSchemaV1.Options): Record<string, unknown> => {
    if (target === "draft-2020-12") return structuredClone(jsonSchema);
    if (target === "draft-07") return structuredClone(toDraft7(jsonSchema));
    throw new GedankenError(
      "invalid_option",
      `An output type has no JSON Schema in ${target}. Ask for draft-2020-12 or draft-07.`,
    );
  };
  return {
    name,
    version,
    source,
    zod,
    jsonSchema,
    validate,
    toJSON: () => ({ name, version }),
    "~standard": {
      version: 1,
      vendor: "gedanken",
      jsonSchema: { input: convert, output: convert },
      validate(value) {
        const verdict = validate(value);
        if (verdict.ok) return { value: verdict.value };
        return { issues: verdict.issues.map(({ path, message }) => ({ message, path: parsePointer(path) })) };
      },
    },
  };
}

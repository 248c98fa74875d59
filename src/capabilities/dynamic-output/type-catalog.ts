import type { SchemaObject } from "../../schema/json-schema.js";
import { toDraft2020 } from "../../schema/to-draft-2020.js";
import { indexTypes } from "../../search/type-index.js";
import type { StoreCore } from "../../store/core.js";
import type { Snapshot } from "../../store/snapshot.js";
import { activeVersions } from "../../store/versions.js";

type TypeIndex = ReturnType<typeof indexTypes>;

interface Catalog {
  /** By each active version's file and hash. */
  readonly schemas: ReadonlyMap<string, { readonly name: string; readonly jsonSchema: SchemaObject }>;
  readonly index: TypeIndex;
}

const catalogs = new WeakMap<StoreCore, Catalog>();

/** An index of the active types, rebuilt when they change. It reads their schemas, and loads no module. */
export async function typeIndexOf(core: StoreCore, { manifest, backend }: Snapshot): Promise<TypeIndex> {
  const known = catalogs.get(core);
  const active = new Map(activeVersions(manifest).map((version) => [version.file + version.hash, version]));
  if (known?.schemas.size === active.size && [...active.keys()].every((key) => known.schemas.has(key)))
    return known.index;

  const schemas = new Map<string, { name: string; jsonSchema: SchemaObject }>();
  for (const [key, version] of active) {
    schemas.set(
      key,
      known?.schemas.get(key) ?? {
        name: version.name,
        jsonSchema: toDraft2020(await backend.readSchema(version)),
      },
    );
  }
  const index = indexTypes([...schemas.values()]);
  catalogs.set(core, { schemas, index });
  return index;
}

import { parsePointer, toPointer } from "../../../base/index.js";
import { listFields, Outline, pathAfter, pathBefore } from "../../../evolution/index.js";
import { followedBy, listMappings, migrationBetween, schemaOf, type Snapshot } from "../../../store/index.js";
import { currentVersion } from "../../../store/versions/index.js";

const MAX_FIELDS = 2000;

/** A table's columns, each beside the fields that it fills today. */
export interface MappingView {
  readonly file: string;
  /** It waits with a draft, and its fields are that draft's. */
  readonly isPending: boolean;
  readonly columns: readonly {
    readonly name: string;
    readonly fields: readonly string[];
    /** The fields for which a model is shown this column. */
    readonly asked: readonly string[];
    /** A step removes it. Any other column that fills no field is kept in the extras. */
    readonly isDropped: boolean;
  }[];
}

/** The type's mappings that are in force, or await review. */
export async function mappingViews(snapshot: Snapshot, name: string): Promise<MappingView[]> {
  const views: MappingView[] = [];
  for (const { file, state, version, mapping } of (await listMappings(snapshot)).mappings) {
    if (version?.name !== name || (state !== "active" && state !== "pending")) continue;
    const target = state === "pending" ? version : currentVersion(snapshot.manifest, name);
    const since = await migrationBetween(snapshot, name, version.version, target.version);
    const steps = followedBy(mapping, since);
    const { fields } = listFields(new Outline(await schemaOf(snapshot, target)), MAX_FIELDS);
    const origins = fields.map(({ path }) => ({
      pointer: toPointer(path),
      origin: toPointer(pathBefore(path, steps) ?? []),
    }));
    const columns = mapping.columns.map((column) => {
      const end = pathAfter([column], steps);
      // A split has several fields for one column, and a join several columns for one field.
      const own = origins.filter(
        ({ pointer, origin }) => origin === toPointer([column]) || pointer === toPointer(end ?? []),
      );
      const asked = (mapping.ask ?? [])
        .flatMap((each) => (each.columns.includes(column) ? each.fields : []))
        .map((pointer) => pathAfter(parsePointer(pointer), since))
        .flatMap((path) => (path ? toPointer(path) : []));
      return { name: column, fields: own.map(({ pointer }) => pointer), asked, isDropped: end === undefined };
    });
    views.push({ file, isPending: state === "pending", columns });
  }
  return views;
}

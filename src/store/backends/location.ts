import { invalidOption } from "../../base/index.js";

export const DEFAULT_LOCATION = "output_models";
export const MEMORY_LOCATION = ":memory:";

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** Outside Postgres. To ignore it would put every tenant in one place. */
export function refuseSchema(schema: string | undefined): void {
  if (schema !== undefined)
    throw invalidOption("`schema` is only for a postgres:// URL. Give each tenant a folder of its own.");
}

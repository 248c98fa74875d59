import { exportName } from "../../schema/type-name.js";
import type { Manifest } from "../manifest.js";
import { activeVersions } from "../versions.js";

/** The text of `index.ts`, through which users import the active types without naming a version. */
export function indexModule(manifest: Manifest): string {
  const exports = activeVersions(manifest).map(
    ({ name, version }) => `export { ${exportName(name)} } from "./${name}.v${version}.js";`,
  );
  const header =
    "// The active version of each type. gedanken rewrites this file: make your edits in the modules.";
  return `${header}\n${exports.length > 0 ? exports.join("\n") : "export {};"}\n`;
}

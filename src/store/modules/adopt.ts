import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { GedankenError, invalidOption } from "../../base/index.js";
import { type LoadedModule, loadExport, needsCode } from "../../schema/index.js";
import { exportName, normalizeSource } from "../../schema/model/index.js";
import type { StoreCore } from "../core.js";
import { authorDraft, type Authored } from "../gate/author.js";
import type { Proposal } from "../gate/proposal.js";
import { transformWarnings } from "./hand-edits.js";

export interface Adoption extends Pick<Proposal, "name" | "reason" | "migration" | "actor"> {
  /** A TypeScript or JavaScript file that exports a Zod schema. */
  readonly file: string;
  /** Needed where the file exports several schemas, and none by default. */
  readonly exported?: string;
  /** Takes only what JSON Schema can state, and none of the code. */
  readonly withoutRules?: boolean;
}

/** Authors a draft whose module is a copy of the user's own Zod schema. From then on, its code counts as hand edits. */
export async function adopt(core: StoreCore, adoption: Adoption): Promise<Authored> {
  const { file, exported: wanted, withoutRules, ...proposal } = adoption;
  const { folder } = core.backend;
  if (!existsSync(file)) throw invalidOption(`There is no file ${file}. Check the path.`);
  const { module, exported } = loadChosenExport(file, wanted);
  const schema = module.jsonSchema;
  if (withoutRules || (folder === undefined && !needsCode(module)))
    return authorDraft(core, { ...proposal, schema });
  if (folder === undefined) {
    throw new GedankenError(
      "code_not_stored",
      `${file} has rules that only code can state, such as .refine(), .trim() or .default(), and this store holds no code. ` +
        "Adopt it into a folder. Or add --without-rules to store its JSON Schema alone, and give each worker the Zod schema in a verifier.",
    );
  }

  const { adoptExport } = await import("../../schema/edits/index.js");
  const destination = join(resolve(folder), `${proposal.name}.ts`);
  const source = adoptExport(resolve(file), {
    exported,
    fallbackName: exportName(proposal.name),
    destination,
  });
  if (source === undefined) {
    throw invalidOption(
      `The code of ${exported} in ${file} cannot be copied. Declare it in one of your own files, as in: export const ${exportName(proposal.name)} = z.object({ … });`,
    );
  }
  const authored = await authorDraft(core, { ...proposal, schema, source });
  return { ...authored, warnings: [...authored.warnings, ...transformWarnings(module)] };
}

function loadChosenExport(
  file: string,
  wanted: string | undefined,
): { module: LoadedModule; exported: string } {
  let exported = "";
  const module = loadExport(normalizeSource(readFileSync(file, "utf8")), resolve(file), (schemas) => {
    const isOnlyOne = wanted === undefined && new Set(schemas.map(([, schema]) => schema)).size === 1;
    const chosen = isOnlyOne ? schemas[0] : schemas.find(([name]) => name === (wanted ?? "default"));
    if (chosen !== undefined) {
      exported = chosen[0];
      return chosen[1];
    }
    const names = schemas.map(([name]) => name).join(", ");
    if (schemas.length === 0)
      throw invalidOption(`${file} exports no Zod 4 schema. Export the one to adopt.`);
    const fault = wanted === undefined ? "several schemas" : `no schema named ${wanted}`;
    throw invalidOption(`${file} exports ${fault}. Choose one of ${names} with --export.`);
  });
  return { module, exported };
}

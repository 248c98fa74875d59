import type { JsonSchema } from "../json-schema.js";
import { type Types, TYPES } from "../value-types.js";
import { call, type Code, list, literal } from "./code.js";
import { type Emitted, NEVER, nullable, type Scope, type Setting, unionType } from "./emitted.js";

interface Branch extends Emitted {
  readonly types: Types;
}

export function emitUnion(
  keyword: "anyOf" | "oneOf",
  schemas: readonly JsonSchema[],
  scope: Scope,
  setting: Setting,
): Emitted {
  const all = schemas.flatMap((schema) => {
    const types = scope.possibleTypes(schema) & setting.allowed;
    return types === 0 ? [] : [{ ...scope.emit(schema, setting), types }];
  });
  const takingNull = all.filter(({ types }) => types & TYPES.null);
  const isNullable = all.length > 1 && takingNull.length === 1 && takingNull[0]?.code.flat === "z.null()";
  const branches = isNullable ? all.filter((branch) => branch !== takingNull[0]) : all;

  const [first = NEVER] = branches;
  const union =
    branches.length < 2 ? first : { code: unionCode(keyword, branches), type: () => unionType(branches) };
  return isNullable ? nullable(union) : union;
}

function unionCode(keyword: "anyOf" | "oneOf", branches: readonly Branch[]): Code {
  const options = list(branches.map(({ code }) => code));
  const tag = [...(branches[0]?.tags?.keys() ?? [])].find((name) =>
    areDistinct(branches.map(({ tags }) => tags?.get(name))),
  );
  if (tag !== undefined) return call("z.discriminatedUnion", literal(tag), options);
  const canOverlap =
    keyword === "oneOf" && !haveDistinctTypes(branches) && !areDistinct(branches.map(({ values }) => values));
  return call(canOverlap ? "z.xor" : "z.union", options);
}

function areDistinct(valueLists: readonly (readonly unknown[] | undefined)[]): boolean {
  if (valueLists.includes(undefined)) return false;
  const values = valueLists.flat();
  return new Set(values).size === values.length;
}

function haveDistinctTypes(branches: readonly Branch[]): boolean {
  let seen = 0;
  for (const { types } of branches) {
    if (seen & types) return false;
    seen |= types;
  }
  return true;
}

import { isObject } from "../base/index.js";
import type { Engine } from "../capabilities/index.js";
import { PartialJson } from "./partial-json.js";

/** The answer as far as the model has written it. Nothing has checked it, and it may yet be refused. */
export interface PartialOutput {
  readonly kind: "partial_output";
  /** Of the call. A new one begins a new answer. */
  readonly id: string;
  /** Undefined until the model has named the type, which it usually does first. */
  readonly typeName: string | undefined;
  readonly output: unknown;
}

/** For a call that hands in the answer, gives the function that takes its arguments piece by piece. */
export function partialReader(
  engine: Engine,
  { id, tool: name }: { readonly id: string; readonly tool: string },
  emit: (event: PartialOutput) => void,
): ((piece: string) => void) | undefined {
  const tool = engine.tools().get(name);
  if (!tool?.final) return undefined;
  const [fixedName] = tool.inputSchema.required?.includes("name") ? [] : (engine.task()?.types.keys() ?? []);
  const json = new PartialJson();
  return (piece) => {
    const input = json.add(piece);
    if (!isObject(input) || input.data === undefined) return;
    const isNameCut = json.isInString && Object.keys(input).at(-1) === "name";
    const given = typeof input.name === "string" && !isNameCut ? input.name : undefined;
    emit({ kind: "partial_output", id, typeName: fixedName ?? given, output: input.data });
  };
}

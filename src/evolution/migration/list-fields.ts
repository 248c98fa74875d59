import { type DataPath, EVERY_ITEM, parsePointer } from "../../base/index.js";
import { type Migration, type MigrationStep, movesOnto, pathsBefore } from "./migration.js";
import type { Outline } from "./outline.js";

/** A recursive type has no end of fields. */
const MAX_DEPTH = 6;

interface ListedField {
  readonly path: DataPath;
  readonly types: readonly string[];
}

interface FieldNode {
  readonly path: DataPath;
  readonly outline: Outline;
  readonly children: FieldNode[];
}

/** The fields in depth-first order. They are found breadth-first, so that past `maxFields` the deepest are left out. */
export function listFields(
  outline: Outline,
  maxFields: number,
): { fields: ListedField[]; isComplete: boolean } {
  const root: FieldNode = { path: [], outline, children: [] };
  const nodes = [root];
  let isComplete = true;
  for (const node of nodes) {
    for (const child of childNodes(node)) {
      if (child.path.length > MAX_DEPTH || nodes.length > maxFields) {
        isComplete = false;
        break;
      }
      node.children.push(child);
      nodes.push(child);
    }
  }
  const below = (node: FieldNode): FieldNode[] => node.children.flatMap((child) => [child, ...below(child)]);
  return {
    fields: below(root).map((node) => ({ path: node.path, types: node.outline.types })),
    isComplete,
  };
}

function* childNodes({ path, outline }: FieldNode): Generator<FieldNode> {
  const item = outline.types.includes("array") ? outline.child(EVERY_ITEM) : undefined;
  for (const [prefix, parent] of [[path, outline] as const, [[...path, EVERY_ITEM], item] as const]) {
    for (const key of parent?.fields ?? []) {
      const child = parent?.child(key);
      if (child !== undefined) yield { path: [...prefix, key], outline: child, children: [] };
    }
  }
}

export function declares(outline: Outline, path: DataPath): boolean {
  const last = path.findLastIndex((key) => key !== EVERY_ITEM);
  return outline.at(path.slice(0, last))?.fields.includes(path[last] ?? "") ?? false;
}

/** Whether the older schema declared the field that the steps bring to `path`. */
export function declaredBefore(older: Outline, path: DataPath, steps: Migration): boolean {
  return pathsBefore(path, steps).some((origin) => declares(older, origin));
}

/** The moves that unite two fields, since the target is a field too. Any other move is a rename. */
export function unitingMoves(older: Outline, steps: Migration): MigrationStep[] {
  return steps.filter((step, index) => {
    const target = step.op === "move" && parsePointer(step.to);
    return target && movesOnto(step, target) && declaredBefore(older, target, steps.slice(0, index));
  });
}

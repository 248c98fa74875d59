import { groupBy } from "../../base/index.js";
import { findElements, type MarkupElement, textWithin } from "./parse-markup.js";

const MAX_DEPTH = 20;

/** The text of DrawingML shapes, a line for each paragraph. */
export function drawingText(shapes: MarkupElement): string {
  return findElements(shapes, "p")
    .map((paragraph) =>
      findElements(paragraph, "t", "br")
        .map((piece) => (piece.name === "br" ? " " : textWithin(piece)))
        .join("")
        .trim(),
    )
    .filter(Boolean)
    .join("\n");
}

/** SmartArt's data as a nested list, since who stands under whom is what an organisation chart says. */
export function diagramText(data: MarkupElement): string {
  const texts = new Map(
    findElements(data, "pt").map((point) => [
      point.attributes.modelId,
      drawingText(point).replaceAll("\n", "; "),
    ]),
  );
  const links = findElements(data, "cxn")
    .map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf")
    .sort((a, b) => Number(a.srcOrd ?? 0) - Number(b.srcOrd ?? 0));
  const linksFrom = groupBy(links, ({ srcId }) => srcId);
  const lines: string[] = [];
  const visit = (id: string | undefined, indent: string, depth: number): void => {
    const text = texts.get(id);
    if (text === undefined || depth > MAX_DEPTH) return;
    texts.delete(id);
    if (text !== "") lines.push(`${indent}- ${text}`);
    for (const { destId } of linksFrom.get(id ?? "") ?? [])
      visit(destId, text === "" ? indent : `${indent}  `, depth + 1);
  };
  const nested = new Set(links.map(({ destId }) => destId));
  for (const id of texts.keys()) if (!nested.has(id)) visit(id, "", 0);
  for (const id of texts.keys()) visit(id, "", 0);
  return lines.join("\n");
}

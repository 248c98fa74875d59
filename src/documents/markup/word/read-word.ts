import { joinBytes } from "../../decode.js";
import type { Reading } from "../../document.js";
import { hashOf, type FormatReader, type ReaderContext } from "../../entry.js";
import { diagramText } from "../drawing-text.js";
import { OfficeFile, type Relationship } from "../office-file.js";
import { childElement, findElements, type MarkupElement, textWithin } from "../parse-markup.js";
import { isOn } from "../run-text.js";
import { WordNumbering } from "./word-numbering.js";
import { withPictures } from "./word-pictures.js";
import { WordStyles } from "./word-styles.js";
import { type WordDocument, WordText } from "./word-text.js";

const KIND = "a Word document";
const READ_PARTS = /^(?:styles|numbering|settings|header|footer|footnotes|endnotes|diagramData)$/;

/** The text as Word shows it with all tracked changes accepted: headers, the body, footnotes and footers. */
export const readWord: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, { megabytes: 50, kind: KIND });
  yield {
    hash: hashOf(data),
    reader: 3,
    read: async () => readDocument(new OfficeFile(data, KIND), context),
  };
};

function readDocument(file: OfficeFile, context: ReaderContext): Reading {
  const { tree, related } = file.main("document", "word/document.xml");
  const parts = [...new Map(related.map((part) => [part.target, part])).values()];
  const paths = parts.filter(({ type }) => READ_PARTS.test(type)).map(({ target }) => target);
  file.checkSize(paths, 10);
  const partOf = (wanted: string): Relationship | undefined => parts.find(({ type }) => type === wanted);
  const treeOf = (type: string): MarkupElement | undefined => {
    const path = partOf(type)?.target;
    return path === undefined || file.sizeOf(path) === 0 ? undefined : file.tree(path);
  };
  const styles = new WordStyles(treeOf("styles"));
  const diagrams = new Map<string, string>();
  const document: WordDocument = {
    styles,
    numbering: new WordNumbering(treeOf("numbering"), styles),
    diagrams,
    cited: { footnote: new Map(), endnote: new Map() },
    pictures: [],
    omissions: new Set(),
  };
  const readerOf = (own: readonly Relationship[]): WordText => {
    for (const { type, target } of own) {
      if (type !== "diagramData" || diagrams.has(target)) continue;
      file.checkSize([...diagrams.keys(), target], 10);
      diagrams.set(target, diagramText(file.tree(target)));
    }
    return new WordText(document, new Map(own.map(({ id, target }) => [id, target])));
  };

  const body = readerOf(related).of(tree);
  const notes: string[] = [];
  for (const kind of ["footnote", "endnote"] as const) {
    const root = treeOf(`${kind}s`);
    if (root === undefined) continue;
    const reader = readerOf(file.relationships(partOf(`${kind}s`)?.target));
    const byId = new Map(findElements(root, kind).map((note) => [note.attributes.id, note]));
    for (const [id, number] of document.cited[kind]) {
      const note = byId.get(id);
      if (note !== undefined) notes.push(`[${kind} ${number}]: ${reader.of(note)}`);
    }
  }
  const ids = shownHeaders(tree, treeOf("settings"));
  const shown = new Set(related.filter(({ id }) => ids.has(id)).map(({ target }) => target));
  const margins = { header: new Set<string>(), footer: new Set<string>() };
  for (const { type, target } of parts) {
    if (type !== "header" && type !== "footer") continue;
    const root = file.tree(target);
    if (shown.has(target)) margins[type].add(readerOf(file.relationships(target)).of(root));
    else if (textWithin(root).trim() !== "")
      document.omissions.add(`A ${type} that is switched off was left out.`);
  }
  for (const omission of document.omissions) context.note(omission);
  const text = [...margins.header, body, notes.join("\n"), ...margins.footer].filter(Boolean).join("\n\n");
  return withPictures(text, document.pictures, { file, context });
}

/** The ids of the headers and footers that some page shows (ECMA-376, 17.10). A section takes those it lacks from the last. */
function shownHeaders(tree: MarkupElement, settings: MarkupElement | undefined): Set<string | undefined> {
  const hasEvenPages = isOn(settings && findElements(settings, "evenAndOddHeaders")[0]);
  const current = new Map<string, MarkupElement["attributes"]>();
  const shown = new Set<string | undefined>();
  for (const section of findElements(tree, "sectPr")) {
    for (const { name, attributes } of findElements(section, "headerReference", "footerReference"))
      current.set(
        `${name} ${attributes.type === "first" || attributes.type === "even" ? attributes.type : ""}`,
        attributes,
      );
    for (const { type, id } of current.values())
      if (type === "first" ? isOn(childElement(section, "titlePg")) : type !== "even" || hasEvenPages)
        shown.add(id);
  }
  return shown;
}

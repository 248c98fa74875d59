import { limitOf, unreadable } from "../../entry.js";
import { type GridCell, gridText } from "../grid-text.js";
import { childElement, findElements, type MarkupElement, textWithin } from "../parse-markup.js";
import { HOLDER, holderOf } from "../place-pictures.js";
import { addressAfter, inFont, isOn, propertyOf, type Run, runText, withBoxes } from "../run-text.js";
import { TextWriter } from "../text-writer.js";
import { mathText } from "./math-text.js";
import { type Field, fieldText } from "./word-fields.js";
import type { WordNumbering } from "./word-numbering.js";
import { drawnPicture, type WordPicture } from "./word-pictures.js";
import type { RunFormat, WordStyles } from "./word-styles.js";

const MAX_FIELD_DEPTH = 1000;
/** Unicode's stand-in for an object, and our own. */
const OBJECTS = new RegExp(`[\ufffc${HOLDER}]`, "g");
/** Properties, the reading above a ruby's base, and the numbers that place a drawing. */
const UNSHOWN = /^(?:\w+Pr|\w+PrEx|rt|position[HV]|sizeRel[HV]|binData)$/;
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const DELETED = "Its tracked changes were accepted, so deleted text was left out.";
const HIDDEN = "Its hidden text was left out.";
const EMBEDDED = "It embeds another file, which was not read. Extract that file on its own.";
const UNREAD = new Map(
  Object.entries({
    altChunk: "It embeds another file, which was not read. Open it in Word and save it again.",
    subDoc: "It links to subdocuments, which were not read. Extract them on their own.",
    OLEObject: EMBEDDED,
    objectEmbed: EMBEDDED,
    chart: "Its charts were not read. Save it as a PDF to include them.",
    control: "Its ActiveX controls were not read. Save it as a PDF to include them.",
    contentPart: "Its handwriting was not read. Save it as a PDF, for a model that can see.",
    commentReference: "Its comments were left out.",
  }),
);

/** What the parts of one document share, and what reading them gathers. */
export interface WordDocument {
  readonly styles: WordStyles;
  readonly numbering: WordNumbering;
  /** The text of each SmartArt, by the path of its data. */
  readonly diagrams: ReadonlyMap<string | undefined, string>;
  /** Of the footnotes and endnotes that the text refers to: by id, the number that is shown. */
  readonly cited: Readonly<Record<"footnote" | "endnote", Map<string | undefined, number>>>;
  /** Those that the text marks. */
  readonly pictures: WordPicture[];
  /** What was left out, for the user. */
  readonly omissions: Set<string>;
}

/** What an element takes from those around it. */
interface Scope {
  readonly tableStyles: readonly MarkupElement[];
  readonly paragraphStyles: readonly MarkupElement[];
  readonly format?: RunFormat;
  /** The drawing or the shape that gives a picture its size. */
  readonly frame?: MarkupElement;
  /** Within a form's control that shows its prompt, and no value. */
  readonly isPrompt?: boolean;
}

/** Blocks that are written, and the runs of the paragraph that has not ended. */
interface Flow {
  readonly out: TextWriter;
  runs: Run[];
  /** A heading that the next paragraph runs on from, and which gives the line its number. */
  leader?: MarkupElement | undefined;
}

/** Reads one part of a document, such as its body or a header, as Word shows it with tracked changes accepted. */
export class WordText {
  readonly #document: WordDocument;
  readonly #targets: ReadonlyMap<string | undefined, string>;
  /** Fields nest, and can span paragraphs. */
  readonly #fields: Field[] = [];

  /** `targets` are those of the part's relationships, by id. */
  constructor(document: WordDocument, targets: ReadonlyMap<string | undefined, string>) {
    this.#document = document;
    this.#targets = targets;
  }

  of(parent: MarkupElement, scope: Scope = { tableStyles: [], paragraphStyles: [] }): string {
    const flow: Flow = { out: new TextWriter(), runs: [] };
    const fields = this.#fields.length;
    this.#visitChildren(parent, scope, flow);
    this.#endLine(flow);
    // A field that never ends must not take the rest of the text for its code in silence.
    if (this.#fields.splice(fields).some(({ result }) => result === undefined))
      this.#omit("A field never ends, so the text after it was not read. Open it in Word and save it again.");
    return flow.out.text;
  }

  #visitChildren(parent: MarkupElement, scope: Scope, flow: Flow): void {
    for (const child of parent.children) {
      if (typeof child !== "string") this.#visit(child, scope, flow);
      else if (child.trim() !== "")
        this.#omit(`Text in an element that is not known, <${parent.name.slice(0, 40)}>, was not read.`);
    }
  }

  #visit(element: MarkupElement, scope: Scope, flow: Flow): void {
    const { name, attributes } = element;
    if (UNSHOWN.test(name)) return;
    if (name === "del" || name === "moveFrom") return this.#omit(DELETED);
    if (name === "p") return this.#visitParagraph(element, scope, flow);
    if (name === "tbl") {
      this.#endLine(flow);
      return flow.out.writeBlock(this.#tableText(element, scope), 2);
    }
    if (name === "r") {
      const format = this.#document.styles.format(element, [scope.paragraphStyles, scope.tableStyles]);
      return this.#visitChildren(element, { ...scope, format }, flow);
    }
    if (name === "fldChar" || name === "instrText") return this.#visitField(element, scope, flow);
    if (scope.format?.isHidden)
      return /^(?:t|sym|drawing|pict|AlternateContent)$/.test(name) ? this.#omit(HIDDEN) : undefined;
    if (name === "sdt") {
      const box = childElement(element, "sdtPr", "checkbox");
      // Its glyphs can be any two characters, so its state is what is read.
      if (box && findElements(element, "p").length === 0)
        return this.#add(isOn(childElement(box, "checked")) ? "[x]" : "[ ]", scope, flow);
      return this.#visitChildren(element, within(element, scope), flow);
    }
    if (name === "AlternateContent") {
      // Its branches show the same thing, for newer programs and then for older ones.
      const [runs, length] = [flow.runs.length, flow.out.text.length];
      for (const branch of findElements(element, "Choice", "Fallback"))
        if (flow.runs.length === runs && flow.out.text.length === length)
          this.#visitChildren(branch, scope, flow);
      return;
    }
    if (name === "oMathPara") {
      const equations = findElements(element, "oMath").map((equation) => this.#equationText(equation, scope));
      return this.#add(`\n${equations.join("\n")}\n`, scope, flow);
    }
    if (name === "oMath") {
      // The 2 of 2¼ may be typed before the equation.
      const gap = /\d$/.test(flow.runs.at(-1)?.text ?? "") ? " " : "";
      return this.#add(gap + this.#equationText(element, scope), scope, flow);
    }
    const unread = UNREAD.get(name);
    if (unread !== undefined) return this.#omit(unread);
    if (name === "t") return this.#add(this.#shown(textWithin(element), scope), scope, flow, scope.format);
    const shown = CHARACTERS.get(name) ?? this.#objectText(element, scope);
    if (shown !== undefined) return this.#add(shown, scope, flow, name === "sym" ? scope.format : {});

    const start = flow.runs.length;
    const isFrame = name === "drawing" || attributes.style !== undefined;
    this.#visitChildren(element, isFrame ? { ...scope, frame: element } : scope, flow);
    if (name !== "hyperlink" && name !== "fldSimple") return;
    const result = runText(flow.runs.slice(start));
    if (name === "fldSimple") this.#endField({ code: attributes.instr ?? "", result }, scope, flow);
    else if (result !== "")
      this.#add(addressAfter(result, this.#targets.get(attributes.id) ?? ""), scope, flow);
  }

  /** What an element shows that is neither text nor a wrapper of text. */
  #objectText(element: MarkupElement, scope: Scope): string | undefined {
    const { name, attributes } = element;
    const { diagrams, cited, pictures } = this.#document;
    switch (name) {
      case "sym": {
        const character = String.fromCharCode(Number.parseInt(attributes.char ?? "", 16) || 0xfffd);
        return this.#known(inFont(character, attributes.font));
      }
      case "txbxContent":
        return `\n${this.of(element, { tableStyles: [], paragraphStyles: [] })}\n`;
      case "textpath":
        return attributes.string && `\n${attributes.string.replaceAll(OBJECTS, "")}\n`;
      case "relIds":
        return `\n${diagrams.get(this.#targets.get(attributes.dm))?.replaceAll(OBJECTS, "") ?? ""}\n`;
      case "blip":
      case "imagedata": {
        const id = attributes.embed ?? attributes.link ?? attributes.id;
        const picture = id === undefined ? undefined : drawnPicture(this.#targets.get(id) ?? id, scope.frame);
        return picture ? holderOf(pictures.push(picture) - 1) : "";
      }
      case "footnoteReference":
      case "endnoteReference": {
        const kind = name === "endnoteReference" ? "endnote" : "footnote";
        cited[kind].set(attributes.id, cited[kind].get(attributes.id) ?? cited[kind].size + 1);
        return ` [${kind} ${cited[kind].get(attributes.id)}]`;
      }
      default:
        return mathText(element, (argument) => this.#equationText(argument, scope));
    }
  }

  #equationText(element: MarkupElement, scope: Scope): string {
    return this.of(element, scope).replaceAll(/ {2,}/g, " ");
  }

  #visitParagraph(paragraph: MarkupElement, outer: Scope, flow: Flow): void {
    const { styles } = this.#document;
    const scope = { ...outer, paragraphStyles: styles.ofParagraph(paragraph) };
    this.#visitChildren(paragraph, scope, flow);
    const properties = childElement(paragraph, "pPr");
    if (this.#isInCode()) return;
    // A paragraph runs on into the next where its mark is deleted or hidden, and so does a drop cap.
    if (childElement(properties, "rPr", "del") ?? childElement(properties, "rPr", "moveFrom")) return;
    const frame = [paragraph, ...scope.paragraphStyles]
      .map((holder) => childElement(holder, "pPr", "framePr"))
      .find(Boolean);
    if (/^(?:drop|margin)$/.test(frame?.attributes.dropCap ?? "")) return;
    if (!styles.format(properties, [scope.paragraphStyles, scope.tableStyles]).isHidden)
      return this.#endLine(flow, paragraph);
    if (flow.runs.length === 0) return;
    flow.leader ??= paragraph;
    if (!flow.runs.at(-1)?.text.endsWith(" ")) flow.runs.push({ text: " " });
  }

  #endLine(flow: Flow, last?: MarkupElement): void {
    const { out, leader: paragraph = last } = flow;
    const text = runText(flow.runs).trim();
    flow.runs = [];
    flow.leader = undefined;
    const styles = paragraph ? this.#document.styles.ofParagraph(paragraph) : [];
    // An empty item has its number too, which is how the rows of a table are numbered.
    const isBreak = text === "" && childElement(paragraph, "pPr", "sectPr") !== undefined;
    const item = paragraph && !isBreak ? this.#document.numbering.next(paragraph, styles) : undefined;
    const label = item?.label ?? "";
    if (text === "" && (label === "" || label === "-")) return paragraph && out.breakLine(2);
    const heading = /^heading ([1-9])$/i.exec(propertyOf(styles[0], "name") ?? "")?.[1];
    const start = heading ? `${"#".repeat(Number(heading))} ` : label && "  ".repeat(item?.depth ?? 0);
    out.writeBlock(start + [label, text].filter(Boolean).join(" "), heading ? 2 : 1);
  }

  #visitField(element: MarkupElement, scope: Scope, flow: Flow): void {
    const field = this.#fields.at(-1);
    const step = element.attributes.fldCharType;
    if (this.#fields.length > MAX_FIELD_DEPTH)
      throw unreadable(
        `Its fields are nested deeper than ${limitOf(MAX_FIELD_DEPTH, "levels")}. Save it as a PDF.`,
      );
    if (step === "begin")
      this.#fields.push({ code: "", result: undefined, form: childElement(element, "ffData") });
    else if (field === undefined) return;
    else if (step === "separate") field.result = "";
    else if (step !== "end") field.code += textWithin(element);
    else if (this.#fields.pop() && !scope.format?.isHidden) this.#endField(field, scope, flow);
  }

  #endField(field: Field, scope: Scope, flow: Flow): void {
    const text = fieldText(field);
    if (text === undefined)
      this.#omit(
        "A number or an equation that only Word works out was not read. Save it as a PDF to include it.",
      );
    else this.#add(text, scope, flow);
  }

  #add(
    text: string,
    { isPrompt }: Scope,
    flow: Flow,
    { isStruck, script, rise }: Omit<Run, "text"> = {},
  ): void {
    if (text === "" || this.#isInCode()) return;
    if (isPrompt) return this.#omit("The prompts of fields that are not filled in were left out.");
    const field = this.#fields.at(-1);
    if (field !== undefined) field.result += text;
    flow.runs.push({ text, isStruck, script, rise });
  }

  /** A field's code is not shown, nor are the results of the fields within it. */
  #isInCode(): boolean {
    return this.#fields.some(({ result }) => result === undefined);
  }

  #shown(written: string, { format }: Scope): string {
    const [ascii, other = ascii] = format?.fonts ?? [];
    const text = written
      .replaceAll("\u00a0", " ")
      .replaceAll(OBJECTS, "")
      .replaceAll(/[ -~\uf020-\uf0ff]+|[^ -~\uf020-\uf0ff]+/g, (stretch) =>
        inFont(stretch, /^[ -~\uf020-\uf0ff]/.test(stretch) ? (ascii ?? other) : other),
      );
    return this.#known(withBoxes(text));
  }

  #known(text: string): string {
    return text.replaceAll(/[\uf020-\uf0ff]/g, () => {
      this.#omit("It has symbols of a font that is not known, which stand as \ufffd.");
      return "\ufffd";
    });
  }

  #tableText(table: MarkupElement, outer: Scope): string {
    const tableStyles = this.#document.styles.chain(propertyOf(table, "tblPr", "tblStyle"));
    /** The text of the cell that each column had last, for one that continues it downwards. */
    const above = new Map<number, string>();
    const rows = partsOf(table, "tr", { ...outer, tableStyles }).filter(([row]) => {
      if (childElement(row, "trPr", "del") === undefined) return true;
      this.#omit(DELETED);
      return false;
    });
    return gridText(
      rows.map(([row, rowScope], index) => {
        let column = Number(propertyOf(row, "trPr", "gridBefore")) || 0;
        const cells: GridCell[] = column > 0 ? [{ text: "", columns: column, rows: 1 }] : [];
        for (const [cell, scope] of partsOf(row, "tc", rowScope)) {
          const merge = childElement(cell, "tcPr", "vMerge");
          const text =
            merge && merge.attributes.val !== "restart" ? (above.get(column) ?? "") : this.of(cell, scope);
          const columns = Math.max(Number(propertyOf(cell, "tcPr", "gridSpan")) || 1, 1);
          const holdsTable = findElements(cell, "tbl").length > 0;
          cells.push({ text, columns, rows: 1, isHeader: index === 0, holdsTable });
          above.set(column, text);
          column += columns;
        }
        return cells;
      }),
    );
  }

  #omit(message: string): void {
    this.#document.omissions.add(message);
  }
}

/** A table's rows or a row's cells, which controls may wrap. */
function partsOf(parent: MarkupElement, name: "tr" | "tc", scope: Scope): [MarkupElement, Scope][] {
  return findElements(parent, name, "sdt").flatMap((part) =>
    part.name === name ? [[part, scope]] : partsOf(part, name, within(part, scope)),
  );
}

function within(control: MarkupElement, scope: Scope): Scope {
  const isPrompt =
    isOn(childElement(control, "sdtPr", "showingPlcHdr")) && !childElement(control, "sdtPr", "checkbox");
  return isPrompt ? { ...scope, isPrompt } : scope;
}

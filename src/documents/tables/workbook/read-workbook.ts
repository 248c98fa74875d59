import { messageOf } from "../../../base/index.js";
import { listInWords } from "../../content/words.js";
import { joinBytes, peek } from "../../decode.js";
import { type FileEntry, type FormatReader, type ReaderContext, textEntry } from "../../entry.js";
import { OfficeFile } from "../../markup/office-file.js";
import { childElement, findElements, type MarkupElement, textWithin } from "../../markup/parse-markup.js";
import { readTable, SHEET_READER, uncalculatedIn } from "../read-table.js";
import { SAMPLE_ROWS } from "../table-finder.js";
import { columnName, isEmpty, type TableRow } from "../table-row.js";
import { Tally } from "../tally.js";
import { type CellText, cellText, readStyles, strikingFormats } from "./cell-styles.js";
import { formText } from "./form-text.js";
import { scanCells } from "./scan-cells.js";
import { kindOfSheet } from "./sheet-kind.js";
import { isTrue, readLayout } from "./sheet-layout.js";
import { type Sheet, sheetRows } from "./sheet-rows.js";
import { surveySheet } from "./survey-sheet.js";

const KIND = "a workbook";

/** One of the workbook's sheets, and how to speak of it. */
interface NamedSheet extends Sheet {
  readonly name: string;
  /** Its name, if the workbook has several. */
  readonly label: string | undefined;
  readonly note: (message: string) => void;
}

/** An entry for each row of each table, and one for each sheet that is a form. A sheet that cannot be read fails alone. */
export const readWorkbook: FormatReader = async function* (bytes, context) {
  const file = new OfficeFile(await joinBytes(bytes, { megabytes: 50, kind: KIND }), KIND);
  const { tree, related } = file.main("workbook", "xl/workbook.xml");
  const paths = new Map(
    related.filter(({ type }) => type === "worksheet").map(({ id, target }) => [id, target]),
  );
  const sheets = findElements(tree, "sheet").flatMap(
    ({ attributes: { name = "", id = "", state = "visible" } }, index) => {
      const path = paths.get(id);
      return path === undefined ? [] : { name, path, index, isHidden: state !== "visible" };
    },
  );
  const [textsPath, stylesPath] = ["sharedStrings", "styles"].map(
    (wanted) => related.find(({ type }) => type === wanted)?.target,
  );
  file.checkSize(
    sheets.flatMap(({ path, isHidden }) => (isHidden ? [] : path)),
    250,
  );
  file.checkSize([textsPath ?? ""], 80);
  const texts = textsPath === undefined ? [] : await readTexts(file.bytes(textsPath));
  const stylesTree = stylesPath === undefined ? undefined : file.tree(stylesPath);
  const is1904 = isTrue(childElement(tree, "workbookPr")?.attributes.date1904);
  const styles = stylesTree ? readStyles(stylesTree, { is1904 }) : [];
  const striking = stylesTree && strikingFormats(stylesTree);
  const {
    fullCalcOnLoad,
    calcCompleted = "1",
    calcMode,
    calcOnSave = "1",
  } = childElement(tree, "calcPr")?.attributes ?? {};
  const asksToCalculate = isTrue(fullCalcOnLoad) || !isTrue(calcCompleted);
  if (!isTrue(calcCompleted) || (calcMode === "manual" && !isTrue(calcOnSave)))
    context.note("It was saved without being calculated, so the results of its formulas may be out of date.");

  const covers: NamedSheet[] = [];
  let hasDocuments = false;
  for (const { name, path, index, isHidden } of sheets) {
    const label = sheets.length > 1 ? name : undefined;
    const about = (message: string): string =>
      label === undefined ? message : `Sheet "${label}": ${message}`;
    const note = (message: string): void => context.note(about(message));
    if (isHidden) {
      note("It is hidden, and was left out.");
      continue;
    }
    try {
      const layout = readLayout(file, path);
      const survey = await surveySheet(layout.rows, { styles, asksToCalculate });
      const headingLine = printedLine(tree, index) ?? layout.frozenLine;
      if (layout.conditionalFormats.some((id) => striking?.has(id)))
        note("Cells that a conditional format strikes out were read as plain ones.");
      const sheet = { name, label, note, layout, survey, texts, styles, headingLine };
      for await (const entries of readSheet(sheet, { context, onCover: () => covers.push(sheet) })) {
        hasDocuments = true;
        yield entries.map((entry) => ("reason" in entry ? { ...entry, reason: about(entry.reason) } : entry));
      }
    } catch (error) {
      if (label === undefined) throw error;
      hasDocuments = true;
      yield { reason: about(messageOf(error)), listed: true };
    }
  }
  for (const cover of covers) {
    if (hasDocuments) cover.note("It is a cover or notes, and no table, so it was left out.");
    else yield await readAsText(cover);
  }
};

async function* readSheet(
  sheet: NamedSheet,
  { context: { header }, onCover }: { context: ReaderContext; onCover: () => void },
): AsyncGenerator<FileEntry[]> {
  const { name, label, note, layout } = sheet;
  const tally = new Tally();
  const filled = (batches: readonly TableRow[][]): number =>
    batches.flat().filter((row) => !isEmpty(row)).length;
  let count = 0;
  const { head, all } = await peek(
    sheetRows(sheet, tally),
    (batches) => (count += filled(batches.slice(-1))) > SAMPLE_ROWS,
  );
  const declared = layout.tables;
  const isShort = count <= SAMPLE_ROWS && (count > 0 || layout.overlay.length > 0);
  const kind = isShort && header !== false ? await kindOfSheet(head.flat(), { name, declared }) : "tables";
  if (kind === "notes") onCover();
  else if (kind === "form") yield [await readAsText(sheet)];
  else {
    yield* readTable(all, { note, header, declared, sheet: label, isSheet: true });
    for (const [column, sign] of sheet.survey.differingUnits)
      tally.add(
        "Its columns differ in currency or unit, and their numbers were read without it",
        `${columnName(column)} (${sign})`,
      );
    const hasMargins = Object.values(layout.margins).flat().length > 0;
    finishNotes(sheet, tally, [
      ...(layout.overlay.length > 0 ? ["text boxes or controls"] : []),
      ...(hasMargins ? ["printed headers or footers"] : []),
    ]);
  }
}

/** The whole sheet as one document, with every amount's currency. */
async function readAsText(sheet: NamedSheet): Promise<FileEntry> {
  const tally = new Tally();
  const rows: TableRow[] = [];
  for await (const batch of sheetRows({ ...sheet, survey: { ...sheet.survey, isMixed: () => true } }, tally))
    for (const row of batch) if (!isEmpty(row) || !isEmpty(rows.at(-1) ?? row)) rows.push(row);
  sheet.note("It is a form or a text, and no table, so it was read as one document.");
  finishNotes(sheet, tally, []);
  const fault = rows.map(uncalculatedIn).find(Boolean);
  if (fault !== undefined) return { reason: `It ${fault}` };
  const { overlay, margins } = sheet.layout;
  const entry = textEntry(
    "text",
    [...margins.header, formText(rows), ...overlay, ...margins.footer].join("\n"),
  );
  if ("reason" in entry) return entry;
  return {
    ...entry,
    reader: SHEET_READER,
    reading: { ...entry.reading, ...(sheet.label && { sheet: sheet.label }) },
  };
}

function finishNotes({ note, layout }: NamedSheet, tally: Tally, others: readonly string[]): void {
  for (const message of tally.notes()) note(message);
  const unread = [...layout.unread, ...others];
  if (unread.length > 0) note(`Its ${listInWords(unread)} were not read.`);
}

/** The last of the rows that are repeated on every printed page of the sheet. */
function printedLine(workbook: MarkupElement, index: number): number | undefined {
  const titles = findElements(workbook, "definedName").find(
    ({ attributes }) => attributes.name === "_xlnm.Print_Titles" && Number(attributes.localSheetId) === index,
  );
  return Number(titles && /!\$\d+:\$(\d+)/.exec(textWithin(titles))?.[1]) || undefined;
}

async function readTexts(xml: Buffer): Promise<CellText[]> {
  const texts: CellText[] = [];
  for await (const _ of scanCells(xml, { onCell: (cell) => texts.push(cellText(cell)) }));
  return texts;
}

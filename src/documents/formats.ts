import { stripVTControlCharacters } from "node:util";
import { decode, joinText } from "./decode.js";
import { MAX_TEXT_CHARACTERS, type FormatReader, TEXT_TOO_LONG, textEntry, textReading } from "./entry.js";
import { INPUT_FORMATS, type InputFormat } from "./read-options.js";

interface Format {
  readonly extensions: readonly string[];
  /** Each library is loaded when its first file comes. */
  readonly load: () => Promise<FormatReader>;
  /** A file can hold many documents, each of them quick to read. */
  readonly isList?: true;
}

export const FORMATS: Record<InputFormat, Format> = {
  text: { extensions: [".txt", ".text", ".log", ".rst"], load: async () => textReader("text") },
  markdown: { extensions: [".md", ".markdown"], load: async () => textReader("markdown") },
  html: {
    extensions: [".html", ".htm", ".xhtml"],
    load: async () => (await import("./markup/read-html.js")).readHtml,
  },
  pdf: { extensions: [".pdf"], load: async () => (await import("./pdf/read-pdf.js")).readPdf },
  eml: { extensions: [".eml"], load: async () => (await import("./readers/read-mail.js")).readMail },
  mbox: {
    extensions: [".mbox", ".mbx"],
    load: async () => (await import("./readers/read-mbox.js")).readMbox,
  },
  msg: { extensions: [".msg"], load: async () => (await import("./readers/read-msg.js")).readMsg },
  xml: { extensions: [".xml"], load: async () => (await import("./readers/read-xml.js")).readXml },
  docx: {
    extensions: [".docx", ".docm", ".dotx", ".dotm"],
    load: async () => (await import("./markup/word/read-word.js")).readWord,
  },
  image: {
    extensions: [".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff"],
    load: async () => (await import("./readers/read-picture.js")).readPicture,
  },
  json: {
    extensions: [".json", ".jsonc"],
    load: async () => (await import("./readers/read-json.js")).readJson,
    isList: true,
  },
  jsonl: {
    extensions: [".jsonl", ".ndjson"],
    load: async () => (await import("./readers/read-json.js")).readJsonLines,
    isList: true,
  },
  yaml: {
    extensions: [".yaml", ".yml"],
    load: async () => (await import("./readers/read-yaml.js")).readYaml,
    isList: true,
  },
  csv: {
    extensions: [".csv"],
    load: async () => (await import("./tables/read-csv.js")).csvReader(","),
    isList: true,
  },
  tsv: {
    extensions: [".tsv", ".tab"],
    load: async () => (await import("./tables/read-csv.js")).csvReader("\t"),
    isList: true,
  },
  xlsx: {
    extensions: [".xlsx", ".xlsm", ".xltx", ".xltm"],
    load: async () => (await import("./tables/workbook/read-workbook.js")).readWorkbook,
    isList: true,
  },
  xls: {
    extensions: [".xls", ".xlt", ".xlsb", ".ods", ".ots", ".fods"],
    load: async () => (await import("./converted/read-converted.js")).convertedReader("xlsx"),
    isList: true,
  },
  doc: {
    extensions: [".doc", ".dot", ".odt", ".ott", ".fodt", ".rtf", ".wpd"],
    load: async () => (await import("./converted/read-converted.js")).convertedReader("docx"),
  },
  ppt: {
    extensions: [".ppt", ".pps", ".pptx", ".pptm", ".ppsx", ".odp", ".otp", ".fodp"],
    load: async () => (await import("./converted/read-converted.js")).convertedReader("pdf"),
  },
};

/** For files that are no documents, such as a schema. */
export async function loadYamlParser(): Promise<
  (text: string, readNumber: (written: string) => unknown) => unknown
> {
  return (await import("./readers/parse-yaml.js")).parseYamlValue;
}

export function formatOfExtension(extension: string): InputFormat | undefined {
  return INPUT_FORMATS.find((format) => FORMATS[format].extensions.includes(extension.toLowerCase()));
}

function textReader(format: "text" | "markdown"): FormatReader {
  return async function* (bytes, { encoding }) {
    const limit = { characters: MAX_TEXT_CHARACTERS, reason: TEXT_TOO_LONG };
    const text = await joinText(decode(bytes, encoding), limit);
    const entry = textEntry(format, text);
    // A log's colour codes are not shown, but stay in its hash.
    yield "hash" in entry && text.includes("\x1b")
      ? { ...entry, reading: textReading(format, stripVTControlCharacters(text)) }
      : entry;
  };
}

import { extname } from "node:path";
import { invalidOption } from "../../base/index.js";

/** Each format of an export, with the ending and the media type of its file. */
export const EXPORT_FORMATS = {
  jsonl: { extension: "jsonl", mediaType: "application/jsonl; charset=utf-8" },
  csv: { extension: "csv", mediaType: "text/csv; charset=utf-8" },
  "excel-csv": { extension: "csv", mediaType: "text/csv; charset=utf-8" },
  tsv: { extension: "tsv", mediaType: "text/tab-separated-values; charset=utf-8" },
  xlsx: { extension: "xlsx", mediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" },
  parquet: { extension: "parquet", mediaType: "application/vnd.apache.parquet" },
} as const;

export type ExportFormat = "jsonl" | "csv" | "excel-csv" | "tsv" | "xlsx" | "parquet";

/** The format that was asked for or, failing that, the one that the file's ending names. Without either, JSON Lines. */
export function chooseFormat(asked: string | undefined, file = ""): ExportFormat {
  const ending = extname(file).slice(1).toLowerCase();
  const format = asked ?? (ending === "" || ending === "ndjson" ? "jsonl" : ending);
  if (Object.hasOwn(EXPORT_FORMATS, format)) return format as ExportFormat;
  const formats = Object.keys(EXPORT_FORMATS).join(", ");
  throw invalidOption(
    asked === undefined
      ? `An export cannot be a .${ending} file. End its name in .jsonl, .csv, .tsv, .xlsx or .parquet, or give a format: ${formats}.`
      : `There is no format ${JSON.stringify(asked)}. Give one of ${formats}.`,
  );
}

import { useRef } from "preact/hooks";
import type { TableQuery, TableSlice } from "../../../dataset/views/index.js";
import { download, withKey } from "../app/api.js";
import { useChange } from "../app/dialog.js";
import { useApp } from "../app/resource.js";
import { address, isModified } from "../app/router.js";
import { Icon } from "../parts/icon.js";
import { Message } from "../parts/message.js";
import { counted } from "../parts/phrases.js";

const FORMATS = [
  ["xlsx", "Excel workbook", "Typed cells, and a sheet for each list"],
  ["excel-csv", "CSV for a spreadsheet", "Keeps accents and leading zeros"],
  ["csv", "CSV for a program", "Plain UTF-8"],
  ["tsv", "TSV", "Tabs between the cells"],
  ["jsonl", "JSON Lines", "One record a line"],
  ["parquet", "Parquet", "Typed columns, for DuckDB or pandas"],
] as const;

/** Exports the records that the table shows, in its order. What is held, excluded or does not fit is no part of the dataset. */
export function ExportMenu({ name, query, slice }: { name: string; query: TableQuery; slice: TableSlice }) {
  const { announce } = useApp();
  const { attempt, isBusy } = useChange();
  const menu = useRef<HTMLDivElement>(null);
  const { counts, total } = slice;
  if (["held", "excluded", "misfits"].includes(query.filter ?? "")) return null;
  const save = (event: MouseEvent, path: string) => {
    menu.current?.hidePopover();
    if (isModified(event)) return;
    event.preventDefault();
    attempt(() =>
      download(path).then(
        (file) => void announce(`Saved ${file}.`),
        (error: Error) =>
          void announce(<Message text={`Nothing was exported. ${error.message}`} />, { stays: true }),
      ),
    );
  };
  return (
    <>
      <button popovertarget="export-menu" aria-busy={isBusy}>
        {isBusy ? <i class="spinner" /> : <Icon name="download" />} {isBusy ? "Exporting…" : "Export"}
      </button>
      <div id="export-menu" class="popover" popover="auto" ref={menu}>
        <p class="note">
          {isBusy
            ? "Wait for the export that is under way."
            : `${total === counts.all ? `All ${counted(total, "record")}` : `The ${counted(total, "record")} shown`}, in this order, with corrections${counts.misfits > 0 ? ", but none that does not fit" : ""}`}
        </p>
        {(isBusy ? [] : FORMATS).map(([format, label, about]) => {
          const path = address(["api", "types", name, "export"], { ...query, format });
          return (
            <a href={withKey(path)} onClick={(event) => save(event, path)}>
              {label} <small>{about}</small>
            </a>
          );
        })}
      </div>
    </>
  );
}

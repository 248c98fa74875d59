import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";
import { describeWith } from "../support/describe-with.js";
import { temporaryFolder } from "../support/temporary-folder.js";

export const withLibreOffice = describeWith(
  "LibreOffice's soffice on the PATH",
  spawnSync("soffice", ["--version"]).status === 0,
);

const NAMESPACES = {
  office: "office:1.0",
  text: "text:1.0",
  table: "table:1.0",
  style: "style:1.0",
  draw: "drawing:1.0",
  number: "datastyle:1.0",
  of: "of:1.2",
  fo: "xsl-fo-compatible:1.0",
  svg: "svg-compatible:1.0",
};

/** An OpenDocument file as flat XML. `kind` is `text`, `spreadsheet` or `presentation`. */
export function flatFile(kind: string, body: string, styles = "") {
  const names = Object.entries(NAMESPACES).map(
    ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}"`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${names.join(" ")} xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${kind}"><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
}

export const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** The files as LibreOffice saves them in another format. One start of the program does them all. */
export function savedAs(format: string, files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile")).href}`;
  execFileSync("soffice", [profile, "--headless", "--convert-to", format, ...Object.keys(files)], {
    cwd: folder,
    stdio: "ignore",
  });
  return Object.keys(files).map((name) => readFileSync(join(folder, `${parse(name).name}.${format}`)));
}

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { mkdir, mkdtemp, readFile, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { limitOf, unreadable } from "../entry.js";

const MAX_SECONDS = 60;
const MAX_MEGABYTES = 50;
const IS_WINDOWS = process.platform === "win32";
const USUAL_FOLDERS = IS_WINDOWS
  ? [join(process.env.ProgramFiles ?? String.raw`C:\Program Files`, "LibreOffice", "program")]
  : ["/Applications/LibreOffice.app/Contents/MacOS"];
/** A stranger's file must run no macro and fetch nothing, and a formula must keep the result that was saved. */
const SETTINGS = {
  "Common/Security/Scripting": {
    DisableMacrosExecution: true,
    MacroSecurityLevel: 3,
    DisableActiveContent: true,
    BlockUntrustedRefererLinks: true,
  },
  // Each has its own number for "never".
  "Calc/Content/Update": { Link: 1 },
  "Writer/Content/Update": { Link: 0 },
  "Calc/Formula/Load": { ODFRecalcMode: 1, OOXMLRecalcMode: 1 },
};

export type Conversion = "xlsx" | "docx" | "pdf";

/** Converts a file with LibreOffice, in a folder and a profile of its own that are removed after. Throws `unreadable`. */
export async function convert(data: Buffer, to: Conversion, { seconds = MAX_SECONDS } = {}): Promise<Buffer> {
  const program = findProgram();
  if (program === undefined)
    throw unreadable(
      `Reading this format needs LibreOffice. Install it, with soffice on the PATH, or save the file as .${to}.`,
    );
  const folder = await mkdtemp(join(tmpdir(), "gedanken-office-"));
  let pid: number | undefined;
  const cleanUp = (): void => {
    if (pid !== undefined) killTree(pid);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", cleanUp);
  try {
    const profile = join(folder, "profile");
    await mkdir(join(profile, "user"), { recursive: true });
    await writeFile(join(profile, "user", "registrymodifications.xcu"), settingsXml());
    // Without an extension, the content alone decides the format.
    await writeFile(join(folder, "document"), data);
    const options = [`-env:UserInstallation=${pathToFileURL(profile).href}`, "--headless", "--norestore"];
    const { PATH, SystemRoot } = process.env;
    const child = spawn(program, [...options, "--convert-to", to, "--outdir", "out", "document"], {
      cwd: folder,
      // It gets none of our keys, and a locale that reads the same on every machine.
      env: { PATH, SystemRoot, HOME: folder, TMPDIR: folder, TEMP: folder, TMP: folder, LC_ALL: "C.UTF-8" },
      stdio: "ignore",
      // soffice only starts the real program, so it is the whole process group that must be killed.
      detached: !IS_WINDOWS,
    });
    pid = child.pid;
    const signal = AbortSignal.timeout(seconds * 1000);
    await once(child, "exit", { signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      throw unreadable(
        `LibreOffice took longer than ${limitOf(seconds, "seconds")} to convert it. Save it as .${to}.`,
      );
    });
    pid = undefined;
    const output = join(folder, "out", `document.${to}`);
    const size = (await stat(output).catch(() => undefined))?.size;
    if (size === undefined)
      throw unreadable(
        `LibreOffice could not convert it: it has a password, is damaged or of another kind, or LibreOffice lacks the component for it. Save it as .${to}, without a password.`,
      );
    if (size > MAX_MEGABYTES * 1e6)
      throw unreadable(
        `As .${to} it is larger than ${limitOf(MAX_MEGABYTES, "MB")}. Split it into smaller files.`,
      );
    return await readFile(output);
  } finally {
    process.off("exit", cleanUp);
    cleanUp();
  }
}

function findProgram(): string | undefined {
  const names = IS_WINDOWS ? ["soffice.exe"] : ["soffice", "libreoffice"];
  return [...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute), ...USUAL_FOLDERS]
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

function killTree(pid: number): void {
  try {
    if (IS_WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

function settingsXml(): string {
  const items = Object.entries(SETTINGS).flatMap(([path, values]) =>
    Object.entries(values).map(
      ([name, value]) =>
        `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
    ),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join("")}</oor:items>`;
}

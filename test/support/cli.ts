import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = `${ROOT}dist/cli/main.js`;

interface Options {
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  readonly env?: Record<string, string>;
}

/** Runs the built command line to its end. */
export function gedanken(args: readonly string[], options: Options = {}) {
  return node([CLI, ...args], options);
}

export function node(args: readonly string[], { cwd, input = "", env }: Options = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      args,
      { cwd, env: { ...process.env, TZ: "UTC", ...env }, maxBuffer: 1 << 28 },
      (_error, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    // A program may end without reading its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}

import { execFileSync } from "node:child_process";

/** Gives git's output, or undefined if it fails, as outside a repository or where it is not installed. */
export function gitIn(cwd: string): (...args: string[]) => string | undefined {
  return (...args) => {
    try {
      const output = execFileSync("git", args, {
        cwd,
        stdio: ["ignore", "pipe", "ignore"],
        maxBuffer: Infinity,
      });
      return new TextDecoder().decode(output);
    } catch {
      return undefined;
    }
  };
}

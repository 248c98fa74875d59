/** What the build makes of `web/`. The path leads there both from this file and from its build in `dist/chunks/`. */
export const ASSETS = new URL("../../dist/ui/assets/", import.meta.url);

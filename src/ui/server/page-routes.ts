import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { characterMap } from "../../documents/index.js";
import { ASSETS } from "../assets.js";

const SCRIPT = "text/javascript; charset=utf-8";

/** Every file that needs no key. A request picks from this list, and never names a path. */
const FILES = new Map([
  ["app.js", SCRIPT],
  ["app.css", "text/css; charset=utf-8"],
  ["icon.svg", "image/svg+xml"],
  ["inter-latin-wght-normal.woff2", "font/woff2"],
]);

/** The page of every view. It reads its address itself, and says if that leads nowhere. */
export async function appPage(context: Context, status: ContentfulStatusCode): Promise<Response> {
  return context.html(await readFile(new URL("index.html", ASSETS), "utf8"), status);
}

/** The app's own code, which holds nothing of the store. */
export function pageRoutes(): Hono {
  const routes = new Hono();
  const serve = (path: string, file: URL, type: string) =>
    routes.get(path, async (context) => context.body(await readFile(file), 200, { "content-type": type }));
  for (const [name, type] of FILES) serve(`/assets/${name}`, new URL(name, ASSETS), type);
  for (const view of ["/", "/data/:name", "/types/:name", "/records/:id", "/documents/:kind"])
    routes.get(view, (context) => appPage(context, 200));
  serve("/assets/pdfjs.js", new URL(import.meta.resolve("unpdf/pdfjs")), SCRIPT);
  return routes.get("/assets/cmaps/:name", async (context) => {
    const map = await characterMap(context.req.param("name"));
    return map
      ? context.body(new Uint8Array(map), 200, { "content-type": "application/octet-stream" })
      : context.notFound();
  });
}

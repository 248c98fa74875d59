import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { codeOf, GedankenError, invalidOption, messageOf } from "../../base/index.js";
import { LiveDataset } from "../../dataset/views/index.js";
import { coreOf, type Store } from "../../store/index.js";
import { keyRequired, sameOriginOnly } from "./guards.js";
import { appPage, pageRoutes } from "./page-routes.js";
import { type AppSettings, readRoutes } from "./read-routes.js";
import { writeRoutes } from "./write-routes.js";

/** Tried first, so that bookmarks go on working. */
const USUAL_PORT = 4336;

/** Any other `GedankenError` is a refusal by the store's rules: 422. */
const STATUSES: Readonly<Record<string, ContentfulStatusCode>> = {
  invalid_option: 400,
  wrong_key: 401,
  foreign_origin: 403,
  store_read_only: 403,
  not_found: 404,
  unknown_type: 404,
  unknown_version: 404,
  unknown_record: 404,
  record_changed: 409,
  type_changed: 409,
};

export interface AppOptions extends AppSettings {
  /** By default the usual port or, if that is taken, any. 0 is any. */
  readonly port?: number;
}

/** Serves the review app on loopback. `url` holds the key, which is new each time. */
export async function serveApp(
  store: Store,
  options: AppOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const key = randomBytes(24).toString("hex");
  const core = coreOf(store);
  const dataset = new LiveDataset(store);
  const app = new Hono()
    .use(sameOriginOnly)
    .use("/api/*", keyRequired(key))
    .route("/api", readRoutes(core, dataset, options))
    .route("/api", writeRoutes(store, dataset, options))
    .route("/", pageRoutes())
    .notFound((context) =>
      refuse(context, new GedankenError("not_found", "There is nothing at this address.")),
    )
    .onError((error, context) => refuse(context, error));

  const respond = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void respond(request, response));
  const listen = (port: number) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(options.port ?? USUAL_PORT).catch((error: unknown) => {
    if (options.port === undefined) return listen(0);
    const reason = codeOf(error) === "EADDRINUSE" ? "another program uses it" : messageOf(error);
    throw invalidOption(
      `Cannot listen on port ${options.port}: ${reason}. Give --port another, or leave it out.`,
    );
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?key=${key}`,
    async close() {
      server.close().closeAllConnections();
      await dataset.close();
    },
  };
}

/** As JSON for the app's own requests, and as a page for an address that a person has opened. */
function refuse(context: Context, error: Error): Response | Promise<Response> {
  const { code = "internal", issues = [] } = error instanceof GedankenError ? error : {};
  const status = code === "internal" ? 500 : (STATUSES[code] ?? 422);
  if (!context.req.header("accept")?.includes("text/html"))
    return context.json({ code, message: error.message, issues }, status);
  // Under another name the page could not load its script.
  return code === "foreign_origin" ? context.text(error.message, status) : appPage(context, status);
}

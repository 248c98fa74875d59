import { Readable } from "node:stream";
import { type Context, Hono } from "hono";
import { invalidOption } from "../../base/index.js";
import { EXPORT_FORMATS, type ExportFormat, requireRecord, showOriginal } from "../../dataset/index.js";
import {
  type DatasetOverview,
  documentView,
  exportTable,
  type LiveDataset,
  recordDetail,
  type TableQuery,
  textMatcher,
  type UnrecordedDocument,
  versionEffects,
} from "../../dataset/views/index.js";
import { inspectModule, type StoreCore, takeSnapshot } from "../../store/index.js";
import { requireVersion } from "../../store/versions/index.js";

const MAX_ROWS = 500;
const DOCUMENTS_A_PAGE = 100;

export interface AppSettings {
  readonly isReadOnly: boolean;
  /** What follows `--store` in the commands that the app suggests. */
  readonly storeArgument: string;
}

export type AppOverview = DatasetOverview & AppSettings;

/** One page, counted from 1, of the `total` documents that a search finds. */
export interface DocumentsPage {
  readonly page: number;
  readonly pages: number;
  readonly total: number;
  readonly documents: readonly UnrecordedDocument[];
}

export function readRoutes(
  core: StoreCore,
  dataset: LiveDataset,
  { isReadOnly, storeArgument }: AppSettings,
): Hono {
  return new Hono()
    .get("/types", async (context) =>
      context.json({ ...(await dataset.overview()), isReadOnly, storeArgument } satisfies AppOverview),
    )
    .get("/types/:name", async (context) => json(context, await dataset.typeView(context.req.param("name"))))
    .get("/types/:name/versions/:version", async (context) => {
      const { name, version } = context.req.param();
      const snapshot = await takeSnapshot(core);
      const { source, error } = await inspectModule(
        snapshot,
        requireVersion(snapshot.manifest, name, Number(version)),
      );
      return json(context, { source: source ?? `// ${error}` });
    })
    .get("/types/:name/versions/:version/effects", async (context) => {
      const { name, version } = context.req.param();
      const snapshot = await takeSnapshot(core);
      return json(
        context,
        await versionEffects(snapshot, requireVersion(snapshot.manifest, name, Number(version))),
      );
    })
    .get("/types/:name/records", async (context) => {
      const { rows } = await dataset.type(context.req.param("name"));
      const [offset, limit] = [
        wholeNumber(context, "offset") ?? 0,
        wholeNumber(context, "limit") ?? MAX_ROWS,
      ];
      return json(context, rows.slice(queryOf(context), offset, Math.min(limit, MAX_ROWS)));
    })
    .get("/types/:name/values", async (context) => {
      const { rows } = await dataset.type(context.req.param("name"));
      const { column = "", text = "" } = context.req.query();
      return json(context, rows.values(column, queryOf(context), text));
    })
    .get("/types/:name/export", (context) => download(context, core, dataset, context.req.param("name")))
    .get("/records/:id", async (context) => {
      const record = await requireRecord(core, context.req.param("id"));
      const live = await dataset.type(record.name);
      const detail = await recordDetail(await takeSnapshot(core), record, await live.inspect(record));
      return json(context, { ...detail, neighbours: live.rows.neighbours(record.id, queryOf(context)) });
    })
    .get("/records/:id/document", async (context) => {
      const record = await requireRecord(core, context.req.param("id"));
      const doubts = await (await dataset.type(record.name)).inspect(record);
      return json(context, await documentView(core, record, doubts));
    })
    .get("/records/:id/file", async (context) => {
      const record = await requireRecord(core, context.req.param("id"));
      const { data, mediaType } = await showOriginal(core, record, wholeNumber(context, "page"));
      // The app's own policy would keep the browser's PDF viewer out of its frame.
      context.header("content-security-policy", "frame-ancestors 'self'");
      return context.body(data as Buffer<ArrayBuffer>, 200, { "content-type": mediaType });
    })
    .get("/documents/:kind{failed|skipped}", async (context) => {
      const all = (await dataset.unrecorded())[context.req.param("kind") === "failed" ? "failed" : "skipped"];
      const matches = textMatcher(context.req.query("search") ?? "");
      const found = all.filter(({ source, reason }) => matches(`${source} ${reason}`));
      const pages = Math.max(1, Math.ceil(found.length / DOCUMENTS_A_PAGE));
      const page = Math.min(pages, wholeNumber(context, "page") || 1);
      const documents = found.slice((page - 1) * DOCUMENTS_A_PAGE, page * DOCUMENTS_A_PAGE);
      return json(context, { page, pages, total: found.length, documents } satisfies DocumentsPage);
    });
}

/** Spares the compiler Hono's inference of a client's types, which does not end on recursive JSON. */
export function json(context: Context, value: object): Response {
  return context.body(JSON.stringify(value), 200, { "content-type": "application/json" });
}

async function download(
  context: Context,
  core: StoreCore,
  dataset: LiveDataset,
  name: string,
): Promise<Response> {
  const { format = "" } = context.req.query();
  if (!Object.hasOwn(EXPORT_FORMATS, format))
    throw invalidOption(`Give a format: ${Object.keys(EXPORT_FORMATS).join(", ")}.`);
  const { extension, mediaType } = EXPORT_FORMATS[format as ExportFormat];
  const chunks = exportTable(
    { core, dataset },
    { name, query: queryOf(context), format: format as ExportFormat },
  );
  // A failure before the first byte can still be an answer. A later one breaks the connection, and so the download.
  const first = await chunks.next();
  async function* bytes() {
    if (!first.done) yield Buffer.from(first.value);
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  const body = Readable.from(bytes()).once("close", () => void chunks.return(undefined));
  return context.body(Readable.toWeb(body) as ReadableStream, 200, {
    "content-type": mediaType,
    "content-disposition": `attachment; filename="${name}.${extension}"`,
  });
}

function queryOf({ req }: Context): TableQuery {
  const { search, filter, where, sort } = req.query();
  return { search, filter, where, sort };
}

function wholeNumber({ req }: Context, name: string): number | undefined {
  const given = req.query(name);
  if (given === undefined) return undefined;
  if (/^\d{1,9}$/.test(given)) return Number(given);
  throw invalidOption(`Give ${name} as a whole number.`);
}

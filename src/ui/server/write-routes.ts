import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { GedankenError, invalidOption } from "../../base/index.js";
import { requireRecord } from "../../dataset/index.js";
import {
  type LiveDataset,
  readCorrection,
  reviewedRevision,
  schemaOfRecord,
} from "../../dataset/views/index.js";
import {
  confirmRecord,
  coreOf,
  correctRecord,
  eraseRecords,
  excludeRecord,
  findRecord,
  promoteCandidate,
  type RecordView,
  rejectDraft,
  reopenDraft,
  type Store,
  takeSnapshot,
  withdrawCorrections,
} from "../../store/index.js";
import { type AppSettings, json } from "./read-routes.js";
import * as z from "zod";

const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** Every change names the revision that the person was looking at. */
const Change = z.strictObject({ revision: z.string(), reason: z.string().optional() });
const OfPath = Change.extend({ path: z.string() });
/** Without `text`, the value is removed. A form has a text for each of its inputs. */
const Correction = OfPath.extend({
  text: z.union([z.string(), z.record(z.string(), z.string())]).optional(),
  chosen: z.record(z.string(), z.int()).optional(),
  insert: z.boolean().optional(),
});
const Undoable = Change.extend({ undo: z.boolean().optional() });
const OfVersion = Change.extend({ version: z.int() });
const OfCandidate = Change.extend({ key: z.string() });

export function writeRoutes(store: Store, dataset: LiveDataset, { isReadOnly }: AppSettings): Hono {
  const core = coreOf(store);
  const edited = async (context: Context, record: RecordView) => {
    await (await dataset.type(record.name)).take(record);
    return json(context, { revision: record.revision });
  };
  /** A person knows a record by its source. */
  const named = (ids: readonly string[] = []) =>
    Promise.all(ids.map(async (id) => ({ id, source: (await findRecord(core, id))?.source })));
  const changeOfType = async <Body extends { revision: string }>(
    context: Context,
    name: string,
    shape: z.ZodType<Body>,
  ) => {
    const body = await bodyOf(context, shape);
    if (body.revision === (await reviewedRevision(await takeSnapshot(core), name))) return body;
    throw new GedankenError(
      "type_changed",
      `Nothing was done: a version of ${name} was added, changed or edited by hand since you looked. Cancel, and look again.`,
    );
  };

  return new Hono()
    .post("*", async (_context, next) => {
      if (isReadOnly)
        throw new GedankenError(
          "store_read_only",
          "The app was started with --read-only. Start it without to make changes.",
        );
      await next();
    })
    .post(
      "*",
      bodyLimit({
        maxSize: MAX_BODY_BYTES,
        onError: () => Promise.reject(invalidOption("A change may be 8 MB at most.")),
      }),
    )
    .post("/records/:id/correct", async (context) => {
      const { path, text, chosen, ...edit } = await bodyOf(context, Correction);
      const record = await requireRecord(core, context.req.param("id"));
      const schema = await schemaOfRecord(await takeSnapshot(core), record);
      const texts = typeof text === "string" ? { "": text } : text;
      const read = texts
        ? readCorrection(record, schema, { path, texts, chosen, insert: edit.insert })
        : { values: { [path]: undefined } };
      if ("ambiguity" in read) return json(context, { ...read, revision: record.revision });
      return edited(context, await correctRecord(core, record.id, read.values, edit));
    })
    .post("/records/:id/withdraw", async (context) => {
      const { path, ...edit } = await bodyOf(context, OfPath);
      return edited(
        context,
        await withdrawCorrections(core, context.req.param("id"), { paths: [path], ...edit }),
      );
    })
    .post("/records/:id/confirm", async (context) =>
      edited(context, await confirmRecord(core, context.req.param("id"), await bodyOf(context, Undoable))),
    )
    .post("/records/:id/exclude", async (context) =>
      edited(context, await excludeRecord(core, context.req.param("id"), await bodyOf(context, Undoable))),
    )
    .post("/records/:id/erase", async (context) => {
      const edit = await bodyOf(context, Change);
      const { id, name } = await requireRecord(core, context.req.param("id"));
      const [erasure] = await eraseRecords(core, [id], edit);
      (await dataset.type(name)).forget(id);
      return json(context, { ...erasure, related: await named(erasure?.related) });
    })
    .post("/types/:name/activate", async (context) => {
      const name = context.req.param("name");
      const { version, reason } = await changeOfType(context, name, OfVersion);
      try {
        return json(context, await store.activate(name, version, { reason: reason || undefined }));
      } catch (error) {
        if (!(error instanceof GedankenError && error.recordIds)) throw error;
        const { code, message, recordIds } = error;
        return context.json({ code, message, records: await named(recordIds) }, 422);
      }
    })
    .post("/types/:name/promote", async (context) => {
      const name = context.req.param("name");
      const { key, reason } = await changeOfType(context, name, OfCandidate);
      return json(context, await promoteCandidate(core, name, key, { reason: reason || undefined }));
    })
    .post("/types/:name/reject", async (context) => {
      const name = context.req.param("name");
      const { version, reason } = await changeOfType(context, name, OfVersion);
      return json(context, await rejectDraft(core, name, { version, reason }));
    })
    .post("/types/:name/reopen", async (context) => {
      const name = context.req.param("name");
      await reopenDraft(core, name, (await changeOfType(context, name, OfVersion)).version);
      return json(context, {});
    });
}

async function bodyOf<Body>({ req }: Context, shape: z.ZodType<Body>): Promise<Body> {
  const parsed = shape.safeParse(await req.json<unknown>().catch(() => undefined));
  if (parsed.success) return parsed.data;
  throw invalidOption(
    `The request's body is not the JSON that it should be:\n${z.prettifyError(parsed.error)}`,
  );
}

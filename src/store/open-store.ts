import { GedankenError, invalidOption, isList, refuseUnknownOptions } from "../base/index.js";
import { nameIssue } from "../schema/model/index.js";
import type { Backend } from "./backends/backend.js";
import { openBackend } from "./backends/open-backend.js";
import { restrictBackend } from "./backends/restrict-backend.js";
import { registerCore, type StoreCore } from "./core.js";
import { eraseRecords } from "./erasure/erase-records.js";
import { liftTombstones } from "./erasure/tombstones.js";
import { activate, deactivate, rollback } from "./gate/activate.js";
import { authorDraft } from "./gate/author.js";
import { rejectDraft } from "./gate/reject-draft.js";
import { checkKey } from "./gate/proposal.js";
import { schemaOf } from "./modules/migration-between.js";
import { activeOutputType, lend, outputTypeOf } from "./modules/output-types.js";
import { keyOf } from "./modules/type-key.js";
import { watchStore } from "./modules/watch-store.js";
import { RecentCaches } from "./recent-caches.js";
import { asStored } from "./records/check-record.js";
import { correctRecord, withdrawCorrections } from "./records/correct-record.js";
import { confirmRecord, excludeRecord } from "./records/edit-record.js";
import { appendEntries } from "./records/journal-records.js";
import { queryRecords } from "./records/query-records.js";
import { findRecord } from "./records/read-records.js";
import { toStoreRecord } from "./records/record-view.js";
import { planOutcomes } from "./records/save-outcome.js";
import { transact } from "./snapshot.js";
import type { OpenStoreOptions, RecordQuery, Store } from "./store.js";
import { currentPerson, logEntry } from "./versions/actor.js";
import { namesOf } from "./versions/former-ids.js";
import type { GateSettings } from "./versions/manifest.js";
import { ownSettings, settingsFault, settingsFor, withSettings } from "./versions/settings.js";
import { toListed } from "./versions/version-state.js";
import { allVersions, latestActivated, requireActive } from "./versions/versions.js";

/** Opens a folder, a `postgres://` URL or `:memory:`. Nothing is read or created until a method needs it. */
export function openStore(location: string, options?: OpenStoreOptions): Store {
  const restrictions = checked(options, ["readOnly", "mustExist", "schema"], "openStore()");
  // A null `schema` is refused: it is a tenant that was not found, and must not get the default store.
  return storeOver(restrictBackend(openBackend(location, options?.schema), restrictions));
}

/** A store that acts as a writable one does until it would write, which it refuses. */
export function openForDryRun(location: string): Store {
  return storeOver({ ...restrictBackend(openBackend(location), { readOnly: true }), isReadOnly: false });
}

export function storeOver(backend: Backend): Store {
  const caches = new RecentCaches();
  const core: StoreCore = {
    backend,
    location: backend.location,
    folder: backend.folder,
    isReadOnly: backend.isReadOnly === true,
    get loaded() {
      return caches.get().loaded;
    },
    get folds() {
      return caches.get().folds;
    },
  };
  const store: Store = {
    async author(name, schema, options) {
      const { reason = "", migration } = checked(options, ["reason", "migration"], "author()");
      const { version } = await authorDraft(core, {
        name,
        schema,
        reason,
        migration,
        actor: currentPerson(),
      });
      return store.outputType(name, version.version);
    },
    activate: async (name, version, options) =>
      activate(core, name, version, checked(options, ["reason", "dropEdits"], "activate()")),
    deactivate: async (name, options) =>
      deactivate(core, name, checked(options, ["reason"], "deactivate()").reason ?? ""),
    rollback: async (name, options) => rollback(core, name, checked(options, ["to", "reason"], "rollback()")),
    reject: async (name, options) =>
      rejectDraft(core, name, checked(options, ["version", "reason"], "reject()")),
    list: async () => structuredClone(allVersions(await backend.readManifest()).map(toListed)),
    outputType: async (name, version) => lend(await outputTypeOf(core, name, version)),
    activeOutputType: (name) => activeOutputType(core, name).then((type) => type && lend(type)),
    async addRecord(name, given, options) {
      const { source, key } = checked(options, ["source", "key"], "addRecord()");
      const data = asStored(given);
      await transact(core, async (transaction) => {
        const records = [{ type: requireActive(transaction.manifest, name), data }];
        const outcome = { records, source, key: key === undefined ? undefined : { value: key, name } };
        const [plan] = await planOutcomes(transaction, [outcome]);
        if (plan?.erased)
          throw new GedankenError(
            "record_erased",
            `A record of ${name} with this key was erased, so this one was not stored. To store it, lift that tombstone: \`gedanken records list ${name} --erased\`.`,
          );
        await appendEntries(transaction, plan?.entries ?? []);
      });
    },
    records: ((name: string, options?: RecordQuery & { readonly as?: unknown }) =>
      queryRecords(
        core,
        name,
        checked(options, ["as", "where", "source", "limit", "after"], "records()"),
      )) as Store["records"],
    async record(id) {
      const view = await findRecord(core, recordId(id), { isTyped: true });
      return view === undefined || view.held ? undefined : toStoreRecord(view);
    },
    correctRecord: async (id, values, options) =>
      toStoreRecord(
        await correctRecord(
          core,
          recordId(id),
          values,
          checked(options, ["reason", "insert"], "correctRecord()"),
        ),
      ),
    withdrawCorrections: async (id, options) =>
      toStoreRecord(
        await withdrawCorrections(
          core,
          recordId(id),
          checked(options, ["paths", "reason"], "withdrawCorrections()"),
        ),
      ),
    confirmRecord: async (id, options) =>
      toStoreRecord(await confirmRecord(core, recordId(id), checked(options, ["undo"], "confirmRecord()"))),
    excludeRecord: async (id, options) =>
      toStoreRecord(
        await excludeRecord(core, recordId(id), checked(options, ["undo", "reason"], "excludeRecord()")),
      ),
    eraseRecord: async (id) => (await eraseRecords(core, [recordId(id)]))[0]!,
    eraseRecords: async (ids) => eraseRecords(core, recordIds(ids)),
    liftTombstones: async (ids) => liftTombstones(core, recordIds(ids)),
    configure: (settings, name) => configure(core, settings, name),
    async settings(name) {
      const manifest = await backend.readManifest();
      const current = latestActivated(manifest, name ?? "");
      const key = current ? keyOf(manifest, current) : ownSettings(manifest.settings, name)?.key;
      return { ...settingsFor(manifest, name), ...(key?.length && { key }) };
    },
    async log(name) {
      const log = await backend.readLog();
      if (name === undefined) return log;
      // The log must stay readable beside a damaged manifest.
      const names = await backend.readManifest().then(
        (manifest) => namesOf(manifest, name),
        () => [name],
      );
      return log.filter((entry) => names.includes(entry.name ?? name));
    },
    watch: (listener) => watchStore(core, listener),
    close: () => backend.close().finally(() => caches.release()),
  };
  return registerCore(store, core);
}

/** The options without nulls. Anything but text in one that is stored would make the manifest or a record unreadable. */
function checked<Options extends object>(
  options: Options | undefined,
  known: readonly (keyof Options & string)[],
  owner: string,
): Partial<Options> {
  if (options === undefined) return {};
  refuseUnknownOptions(options, known, owner);
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  const [wrong] =
    given.find(
      ([key, value]) => ["reason", "source", "key", "after"].includes(key) && typeof value !== "string",
    ) ?? [];
  if (wrong !== undefined) throw invalidOption(`Nothing was changed: give \`${wrong}\` as a string.`);
  return Object.fromEntries(given) as Partial<Options>;
}

function recordId(id: unknown): string {
  if (typeof id === "string") return id;
  throw invalidOption("Give the record's `id`, which is a string.");
}

function recordIds(ids: readonly unknown[]): string[] {
  if (isList(ids)) return ids.map(recordId);
  throw invalidOption("Give the records' ids as a list.");
}

async function configure(
  core: StoreCore,
  given: Partial<GateSettings>,
  name: string | undefined,
): Promise<void> {
  const settings: Partial<GateSettings> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const fault = settingsFault(settings);
  if (fault !== undefined) throw new GedankenError("invalid_option", `Nothing was changed: ${fault}.`);
  const badName = name === undefined ? undefined : nameIssue(name);
  if (badName !== undefined) throw new GedankenError("invalid_name", badName.message, { issues: [badName] });
  if (Object.keys(settings).length === 0) return;
  if (settings.key && name === undefined) throw invalidOption("A key belongs to one type. Name that type.");
  await transact(core, async (transaction) => {
    const { manifest, backend } = transaction;
    const current = latestActivated(manifest, name ?? "");
    if (settings.key && current) checkKey(settings.key, await schemaOf(transaction, current));
    const entry = logEntry(currentPerson(), { event: "configured", name, reason: "", settings });
    await backend.saveManifest(withSettings(manifest, settings, name), [entry]);
  });
}

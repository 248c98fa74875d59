import { MessageChannel, Worker } from "node:worker_threads";
import { getDocument, type PDFDocumentProxy, PDFWorker } from "unpdf/pdfjs";
import { GedankenError, messageOf, Mutex } from "../../base/index.js";
import { limitOf, unreadable } from "../entry.js";
import { characterMap } from "./character-map.js";

const MAX_PAGES = 2000;
const MAX_STEP_SECONDS = 5;
const MAX_STEP_MEGABYTES = 200;
const WATCH_INTERVAL_MS = 50;

/**
 * Runs the half of PDF.js that parses. Its warnings and stray rejections concern no user.
 *
 * Unless it ignores all errors, PDF.js fails a page at a picture that it is told to drop. It reads the two options
 * together, so the getters have it ignore that error alone. Where they are not in place, such a page is parsed again.
 */
const THREAD_SOURCE = `
import { workerData } from "node:worker_threads";
console.log = console.info = console.warn = () => {};
process.on("unhandledRejection", () => {});
(${addBufferTransfer.toString()})();
await import(workerData.url);
const handler = pdfjsWorker.WorkerMessageHandler;
const createDocumentHandler = handler.createDocumentHandler;
handler.createDocumentHandler = (request, port) => {
  const { maxImageSize, ignoreErrors } = request.evaluatorOptions;
  let isAtPicture = false;
  Object.defineProperties(request.evaluatorOptions, {
    maxImageSize: { get: () => ((isAtPicture = true), maxImageSize) },
    ignoreErrors: { get: () => (isAtPicture ? !(isAtPicture = false) : ignoreErrors) },
  });
  return createDocumentHandler.call(handler, request, port);
};
// Copying thousands of tiny buffers is quicker than handing them over.
const post = workerData.port.postMessage.bind(workerData.port);
workerData.port.postMessage = (message) => post(message);
handler.initializeFromPort(workerData.port);`;

export interface PdfSession {
  /** `isLenient` reads past errors. Pictures are dropped either way, and never decoded. */
  readonly open: (options?: { isLenient?: boolean }) => Promise<PDFDocumentProxy>;
  /** Starts a step, such as a page, with a fresh allowance of time and memory. */
  readonly step: () => void;
}

const mutex = new Mutex();
let running: { readonly thread: Worker; readonly worker: PDFWorker } | undefined;

/**
 * Lets `work` read a PDF, one at a time. PDF.js parses in a thread, which is ended if a step takes too much time or
 * memory: a file of a few kilobytes can unpack to gigabytes, or draw itself without end. Throws `unreadable`.
 */
export function withPdf<T>(data: Uint8Array, work: (session: PdfSession) => Promise<T>): Promise<T> {
  return mutex.run(async () => {
    const { thread, worker } = (running ??= startThread()) ?? {};
    const watchdog = watch(thread);
    const tasks: ReturnType<typeof getDocument>[] = [];
    const open: PdfSession["open"] = async ({ isLenient = false } = {}) => {
      const task = getDocument({
        // PDF.js takes the buffer for itself.
        data: new Uint8Array(data),
        worker,
        verbosity: 0,
        useSystemFonts: true,
        // Without it, a damaged page would give part of its text and no sign of the rest.
        stopAtErrors: !isLenient,
        maxImageSize: 1,
        // Otherwise PDF.js turns every glyph into a path, to draw it with.
        disableFontFace: false,
        BinaryDataFactory: CharacterMaps,
      });
      tasks.push(task);
      watchdog.reset();
      const pdf = await task.promise;
      // Nothing is drawn, and there is no page to add fonts to.
      (pdf._transport as { fontLoader: { bind: unknown } }).fontLoader.bind = async () => {};
      if (pdf.numPages > MAX_PAGES)
        throw unreadable(
          `It is longer than ${limitOf(MAX_PAGES, "pages for a PDF")}. Split it into smaller files.`,
        );
      return pdf;
    };
    const finished = work({ open, step: watchdog.reset }).finally(() =>
      Promise.all(tasks.map((task) => task.destroy())),
    );
    try {
      return await Promise.race([finished, watchdog.tripped]);
    } catch (error) {
      if (error instanceof GedankenError) throw error;
      if (error instanceof Error && error.name === "PasswordException")
        throw unreadable("The PDF is protected by a password. Save a copy without one.");
      throw unreadable(`It cannot be read as a PDF (${messageOf(error)}). Save or download it again.`);
    } finally {
      watchdog.stop();
    }
  });
}

/** Undefined in a bundle, where PDF.js is no file that a thread could load. It then parses on this thread, unwatched. */
function startThread(): typeof running {
  let url: string;
  try {
    url = import.meta.resolve("unpdf/pdfjs");
  } catch {
    addBufferTransfer();
    return undefined;
  }
  const { port1, port2 } = new MessageChannel();
  const thread = new Worker(new URL(`data:text/javascript,${encodeURIComponent(THREAD_SOURCE)}`), {
    workerData: { url, port: port2 },
    transferList: [port2],
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 32 },
  });
  const worker = new PDFWorker({ port: port1, verbosity: 0 } as never);
  const forget = (): void => {
    if (running?.thread === thread) running = undefined;
  };
  thread.on("error", forget).on("exit", forget).unref();
  port1.unref();
  return { thread, worker };
}

/** PDF.js needs this method to hand over a font, and Node 20 lacks it. */
function addBufferTransfer(): void {
  if ("transferToFixedLength" in ArrayBuffer.prototype) return;
  // oxlint-disable-next-line no-extend-native
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length: number) {
      return this.slice(0, length);
    },
  });
}

function watch(thread: Worker | undefined): { tripped: Promise<never>; reset: () => void; stop: () => void } {
  const measure = (): { cpuMs: number; busyMs: number; bytes: number } => ({
    cpuMs: process.cpuUsage().user / 1000,
    busyMs: thread?.performance.eventLoopUtilization().active ?? 0,
    bytes: otherThreadsBytes(),
  });
  let start = measure();
  let trip = (_error: unknown): void => {};
  const tripped = new Promise<never>((_, reject) => (trip = reject));
  // The timer also keeps the process alive while the thread works.
  const timer = setInterval(() => {
    const now = measure();
    // Neither a busy machine nor this program's other work counts against the file.
    const seconds = Math.min(now.cpuMs - start.cpuMs, now.busyMs - start.busyMs) / 1000;
    const isSlow = seconds > MAX_STEP_SECONDS;
    if (thread === undefined || (!isSlow && now.bytes - start.bytes < MAX_STEP_MEGABYTES * 1e6)) return;
    running = undefined;
    const limit = isSlow ? limitOf(MAX_STEP_SECONDS, "seconds") : limitOf(MAX_STEP_MEGABYTES, "MB");
    const error = unreadable(`One of its pages takes more than ${limit} to read. Print it to a new PDF.`);
    void thread.terminate().then(() => trip(error));
  }, WATCH_INTERVAL_MS);
  thread?.once("error", trip);
  return {
    tripped,
    reset: () => void (start = measure()),
    stop() {
      clearInterval(timer);
      thread?.off("error", trip);
    },
  };
}

function otherThreadsBytes(): number {
  const { rss, heapTotal, external } = process.memoryUsage();
  return rss - heapTotal - external;
}

/** In the shape in which PDF.js asks for its data files. */
class CharacterMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const map = await characterMap(filename);
    if (map === undefined) throw new Error(`There is no character map ${filename}.`);
    return map;
  }
}

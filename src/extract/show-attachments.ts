import { GedankenError, messageOf } from "../base/index.js";
import { type OutputTool, READS_ONLY, ResultWithFiles, unfit } from "../capabilities/index.js";
import {
  type Attachment,
  attachmentBytes,
  type Document,
  fitPicture,
  namesOf,
  PICTURE_MARK,
  type Reading,
  renderPages,
} from "../documents/index.js";
import type { ModelCapacity, ModelClient, PromptFile } from "../models/index.js";
import type { Conversation } from "./document-policy.js";
import type { DocumentOutcome, DocumentWork, FailedDocument } from "./document-work.js";

/** What a picture can cause that the text alone may not. */
const PICTURE_FAULTS = new Set(["model_cannot_see", "request_refused", "request_too_large"]);

type Ask = (
  shown: Pick<Conversation, "document" | "tools" | "sawPictures"> & { files: readonly PromptFile[] },
) => Promise<DocumentOutcome>;

/**
 * Asks with the attachments that are shown at once, and a tool for the others. If the model will not take them, it is
 * asked again with only those that the document cannot do without. What it could not see is noted.
 */
export async function showAttachments(
  document: Document,
  { models, onNote }: Pick<DocumentWork, "models" | "onNote">,
  ask: Ask,
): Promise<DocumentOutcome> {
  const { attachments = [], onRequest = [] } = document;
  const sent: PromptFile[] = [];
  const askWith = async (shown: readonly Attachment[], offered: readonly Attachment[], why = "") => {
    const files = await promptFiles(document, shown, models);
    if ("kind" in files) return files;
    sent.splice(0, Infinity, ...files);
    const seen = { ...document, attachments: shown, onRequest: offered };
    const tools = offered.length > 0 ? [viewTool(seen, models, sent)] : [];
    const outcome = await ask({ document: seen, files, tools, sawPictures: () => sent.length > 0 });
    const unseen = [...attachments, ...onRequest].filter((each) => ![...shown, ...offered].includes(each));
    if (outcome.kind === "accepted" && unseen.length > 0)
      onNote?.(`It was extracted without ${namesOf(unseen)}. ${why}`.trim());
    return outcome;
  };

  const outcome = await askWith(attachments, models.code === "all" ? [] : onRequest);
  if (outcome.kind !== "failed" || !PICTURE_FAULTS.has(outcome.code)) return outcome;
  const needed = attachments.filter(({ isOptional }) => !isOptional);
  const hasViewed = sent.some(({ name }) => onRequest.some((each) => each.name === name));
  return hasViewed || needed.length < attachments.length ? askWith(needed, [], outcome.reason) : outcome;
}

/** `sent` has the files that the conversation carries, all of which count against the provider's limits for a request. */
function viewTool(document: Document, models: ModelClient, sent: PromptFile[]): OutputTool {
  const { onRequest = [] } = document;
  return {
    name: "view_pictures",
    description: `See pages or pictures of the document, where a fact that you need may be behind ${PICTURE_MARK}.`,
    inputSchema: {
      type: "object",
      properties: { names: { type: "array", items: { type: "string" } } },
      required: ["names"],
    },
    annotations: READS_ONLY,
    async run(_, { names }) {
      const asked = [names].flat();
      const wanted = onRequest.filter(({ name }) => asked.includes(name));
      if (wanted.length === 0 || wanted.length < new Set(asked).size)
        throw unfit(`Give names from among these: ${JSON.stringify(onRequest.map(({ name }) => name))}.`);
      const files = await promptFiles(
        document,
        wanted.filter(({ name }) => !sent.some((file) => file.name === name)),
        models,
      );
      if ("kind" in files) throw unfit(files.reason, "Answer without it.");
      if (!fitsOneRequest([...sent, ...files], (await models.capacity()).files))
        throw unfit("That is more than a request can carry.", "Ask for fewer, or answer without them.");
      sent.push(...files);
      return new ResultWithFiles(
        files.length > 0 ? "They are attached, in order." : "You have seen them already.",
        files,
      );
    },
  };
}

function fitsOneRequest(files: readonly PromptFile[], limits: ModelCapacity["files"]): boolean {
  const documents = files.filter(({ mediaType }) => mediaType === "application/pdf").length;
  const bytes = files.reduce((sum, { data }) => sum + data.length, 0);
  return (
    documents <= limits.documents &&
    files.length - documents <= limits.pictures &&
    bytes <= limits.requestBytes
  );
}

/** Attachments of the document, whether shown at once or on request, in a form and a size that the models take. */
async function promptFiles(
  document: Reading,
  attachments: readonly Attachment[],
  models: ModelClient,
): Promise<PromptFile[] | FailedDocument> {
  const shown: PromptFile[] = [];
  for (const { name } of attachments) {
    const { takesPdf, files } = await models.capacity();
    const limits = {
      maxSide: files.pictureSide,
      maxPixels: files.picturePixels,
      maxBytes: files.pictureBytes,
    };
    try {
      const file = await attachmentBytes(document, name, limits);
      if (file.mediaType !== "application/pdf" || (takesPdf && file.data.length <= files.documentBytes)) {
        shown.push({ name, ...file });
        continue;
      }
      // Pages that are too heavy as a PDF are light as pictures.
      const pages = await renderPages(file.data);
      const maxBytes = Math.min(limits.maxBytes, files.requestBytes / pages.length);
      for (const page of pages) shown.push({ name, ...(await fitPicture(page, { ...limits, maxBytes })) });
    } catch (error) {
      const cause =
        error instanceof GedankenError ? error.message : `It cannot be drawn: ${messageOf(error)}`;
      const reason = `${models.names.join(" or ")} cannot see ${name} as it is. ${cause}`;
      return { kind: "failed", code: "model_cannot_see", reason };
    }
  }
  return shown;
}

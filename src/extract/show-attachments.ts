import { GedankenError, messageOf } from "../base/index.js";
import {
  type Attachment,
  attachmentBytes,
  fitPicture,
  namesOf,
  type Reading,
  renderPages,
} from "../documents/index.js";
import type { ModelClient, PromptFile } from "../models/index.js";
import type { DocumentOutcome, DocumentWork, FailedDocument } from "./document-work.js";

/** What a picture can cause that the text alone may not. */
const PICTURE_FAULTS = new Set(["model_cannot_see", "request_refused", "request_too_large"]);

type Ask = (files: readonly PromptFile[]) => Promise<DocumentOutcome>;

/**
 * Asks with the attachments that are shown at once and, if the model will not take them, again without the optional
 * ones. What the model was not shown is noted.
 */
export async function showAttachments(
  document: Reading,
  { models, onNote }: Pick<DocumentWork, "models" | "onNote">,
  ask: Ask,
): Promise<DocumentOutcome> {
  const { attachments = [], onRequest = [] } = document;
  const askWith = async (shown: readonly Attachment[], why = ""): Promise<DocumentOutcome> => {
    const files = await promptFiles(document, shown, models);
    const outcome = "kind" in files ? files : await ask(files);
    const unshown = [...attachments.filter((each) => !shown.includes(each)), ...onRequest];
    if (outcome.kind === "accepted" && unshown.length > 0)
      onNote?.(`It was extracted without ${namesOf(unshown)}. ${why}`.trim());
    return outcome;
  };
  const outcome = await askWith(attachments);
  const needed = attachments.filter(({ isOptional }) => !isOptional);
  const mayGoWithout =
    outcome.kind === "failed" && PICTURE_FAULTS.has(outcome.code) && needed.length < attachments.length;
  return mayGoWithout ? askWith(needed, outcome.reason) : outcome;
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

import { GedankenError, messageOf } from "../base/index.js";
import { type Attachment, attachmentBytes, namesOf, type Reading, renderPages } from "../documents/index.js";
import type { ModelClient, PromptFile } from "../models/index.js";
import type { DocumentOutcome, DocumentWork, FailedDocument } from "./document-work.js";

/** What a picture can cause that the text alone may not. */
const PICTURE_FAULTS = new Set(["model_cannot_see", "request_refused", "request_too_large"]);

type Ask = (files: readonly PromptFile[]) => Promise<DocumentOutcome>;

/** Asks with the attachments that are shown at once and, if the model will not take them, again without the optional ones. */
export async function showAttachments(
  document: Reading,
  { models, onNote }: Pick<DocumentWork, "models" | "onNote">,
  ask: Ask,
): Promise<DocumentOutcome> {
  const { attachments = [] } = document;
  const askWith = async (shown: readonly Attachment[]): Promise<DocumentOutcome> => {
    const files = await promptFiles(document, shown, models);
    return "kind" in files ? files : ask(files);
  };
  const outcome = await askWith(attachments);
  const optional = attachments.filter(({ isOptional }) => isOptional);
  if (outcome.kind !== "failed" || !PICTURE_FAULTS.has(outcome.code) || optional.length === 0) return outcome;
  const without = await askWith(attachments.filter(({ isOptional }) => !isOptional));
  if (without.kind === "accepted")
    onNote?.(`It was extracted without ${namesOf(optional)}. ${outcome.reason}`);
  return without;
}

/** Attachments of the document, whether shown at once or on request, in a form that the models take. */
async function promptFiles(
  document: Reading,
  attachments: readonly Attachment[],
  models: ModelClient,
): Promise<PromptFile[] | FailedDocument> {
  const files: PromptFile[] = [];
  for (const { name } of attachments) {
    const { takesPdf } = await models.capacity();
    try {
      const file = await attachmentBytes(document, name);
      if (takesPdf || file.mediaType !== "application/pdf") files.push({ name, ...file });
      else
        for (const data of await renderPages(file.data)) files.push({ name, mediaType: "image/png", data });
    } catch (error) {
      const cause =
        error instanceof GedankenError ? error.message : `It cannot be drawn: ${messageOf(error)}`;
      const reason = `${models.names.join(" or ")} cannot see ${name} as it is. ${cause}`;
      return { kind: "failed", code: "model_cannot_see", reason };
    }
  }
  return files;
}

import {
  GedankenError,
  invalidOption,
  isList,
  type MessageFile,
  type PromptFile,
  refuseUnknownOptions,
} from "../../base/index.js";
import type { Message } from "./history.js";

export function checkPromptFiles(files: readonly PromptFile[]): void {
  if (!isList(files)) throw invalidOption("Give `files` as a list of { data, mediaType, name? }.");
  for (const [index, file] of files.entries()) {
    const place = `files[${index}]`;
    refuseUnknownOptions(file, ["data", "mediaType", "name"], `\`${place}\``);
    if (!ArrayBuffer.isView(file.data) || file.data.byteLength === 0)
      throw invalidOption(`Give \`${place}.data\` as the file's bytes, such as what readFile() returns.`);
    if (typeof file.mediaType !== "string" || !/^[\w.+-]+\/[\w.+-]+$/.test(file.mediaType))
      throw invalidOption(
        `Give \`${place}.mediaType\` as a media type, such as image/png or application/pdf.`,
      );
    if (file.name !== undefined && typeof file.name !== "string")
      throw invalidOption(`Give \`${place}.name\` as a string.`);
  }
}

export function filesIn(messages: readonly Message[]): MessageFile[] {
  return messages.flatMap((message) => {
    if (message.role === "tool") return message.results.flatMap(({ files = [] }) => files);
    return message.role === "user" ? (message.files ?? []) : [];
  });
}

export function isPicture({ mediaType }: MessageFile): boolean {
  return mediaType.startsWith("image/");
}

export function cannotSee(
  model: string,
  files: readonly Pick<MessageFile, "mediaType">[],
  detail: string,
): GedankenError {
  const types = [...new Set(files.map(({ mediaType }) => mediaType))].join(" or ");
  return new GedankenError(
    "model_cannot_see",
    `${model} cannot see ${types} (${detail}). Choose a model with vision that takes such files.`,
  );
}

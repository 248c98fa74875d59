/** A picture or a file that goes to the model with a prompt. */
export interface PromptFile {
  readonly data: Uint8Array;
  /** Such as `image/png`, `image/jpeg`, `image/webp` or `application/pdf`. */
  readonly mediaType: string;
  readonly name?: string | undefined;
}

/** A `PromptFile` as JSON, which a history holds. */
export interface MessageFile {
  readonly mediaType: string;
  readonly base64: string;
  readonly name?: string;
}

export function toMessageFile({ data, mediaType, name }: PromptFile): MessageFile {
  const base64 = Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64");
  return { mediaType: mediaType.toLowerCase(), base64, ...(name !== undefined && { name }) };
}

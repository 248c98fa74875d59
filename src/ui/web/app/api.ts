import type { Issue } from "../../../base/index.js";

const KEY_NAME = "gedanken-key";
/** The browser must have begun to save a file before its blob is freed. */
const KEEP_BLOB_MS = 60_000;

/** A refusal by the server, or `unreachable` if it did not answer. */
export class ApiError extends Error {
  readonly code: string;
  readonly issues: readonly Issue[];
  /** A few of the records that are its cause. */
  readonly records: readonly { readonly id: string; readonly source?: string }[];

  constructor({
    code,
    message,
    issues = [],
    records = [],
  }: Pick<ApiError, "code" | "message"> & Partial<ApiError>) {
    super(message);
    this.code = code;
    this.issues = issues;
    this.records = records;
  }
}

/**
 * Keeps the key if the server takes it, since a saved address may hold an old one. It goes to local storage rather than a
 * cookie, which the browser would also send to every other port of this machine.
 */
export async function adoptKey(key: string): Promise<boolean> {
  const response = await fetch(`/api/types?key=${encodeURIComponent(key)}`).catch(() => undefined);
  if (response === undefined || response.status === 401) return false;
  localStorage.setItem(KEY_NAME, key);
  return true;
}

/** For a download or a picture, whose request cannot carry a header. */
export function withKey(path: string): string {
  return `${path}${path.includes("?") ? "&" : "?"}key=${encodeURIComponent(localStorage.getItem(KEY_NAME) ?? "")}`;
}

/** A GET or, with a body, a POST. */
export function callApi<Result>(path: string, body?: object): Promise<Result> {
  return send(path, body, (response) => response.json() as Promise<Result>);
}

/** Hands the browser a file only once all of it has come, and gives its name. */
export function download(path: string): Promise<string> {
  return send(path, undefined, async (response) => {
    const [, name = ""] = /filename="(.*)"/.exec(response.headers.get("content-disposition") ?? "") ?? [];
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
    return name;
  });
}

async function send<Result>(
  path: string,
  body: object | undefined,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const authorization = `Bearer ${localStorage.getItem(KEY_NAME)}`;
  const request: RequestInit = body
    ? {
        method: "POST",
        headers: { authorization, "content-type": "application/json" },
        body: JSON.stringify(body),
      }
    : { headers: { authorization } };
  let response: Response | undefined;
  try {
    response = await fetch(path, request);
    if (response.ok) return await read(response);
    throw new ApiError((await response.json()) as ApiError);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const what = response ? "The server's answer broke off." : "The server does not answer.";
    throw new ApiError({ code: "unreachable", message: `${what} Is gedanken ui still running?` });
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError({ code: "internal", message: String(error) });
}

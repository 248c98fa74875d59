import { useEffect, useState } from "preact/hooks";
import type { TableQuery } from "../../../dataset/views/index.js";

type Parameters = { readonly [name: string]: string | number | undefined };

export interface DocumentsQuery {
  readonly search?: string;
  readonly page?: string;
}

/** The address of every view. A record's address carries the query of the table that it was opened from. */
export const hrefs = {
  table: (name: string, query: TableQuery = {}) => address(["data", name], { ...query }),
  record: (id: string, query: TableQuery & { field?: string } = {}) => address(["records", id], { ...query }),
  type: (name: string) => address(["types", name]),
  documents: (kind: "failed" | "skipped", query: DocumentsQuery = {}) =>
    address(["documents", kind], { ...query }),
};

/** The record that was shown last. Its row takes the focus when the user comes back to the table. */
export const lastOpened: { id?: string } = {};

/** A path, with the parameters that have a value. */
export function address(segments: readonly string[], parameters: Parameters = {}): string {
  const given = Object.entries(parameters).flatMap(([name, value = ""]) =>
    value === "" ? [] : [[name, `${value}`]],
  );
  const query = new URLSearchParams(given).toString();
  return `/${segments.map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}

export function queryOf({ searchParams }: URL): TableQuery {
  const [search, filter, where, sort] = ["search", "filter", "where", "sort"].map(
    (name) => searchParams.get(name) ?? undefined,
  );
  return { search, filter, where, sort };
}

export function navigate(href: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, "", href);
  else if (href !== location.pathname + location.search) history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The current address. It also makes plain links within the app navigate without a page load. */
export function useAddress(): URL {
  const [url, setUrl] = useState(() => new URL(location.href));
  useEffect(() => {
    const follow = () => setUrl(new URL(location.href));
    addEventListener("popstate", follow);
    addEventListener("click", followLink);
    return () => {
      removeEventListener("popstate", follow);
      removeEventListener("click", followLink);
    };
  }, []);
  return url;
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const href = link?.getAttribute("href");
  if (!href?.startsWith("/") || href.startsWith("/api/") || isModified(event)) return;
  event.preventDefault();
  navigate(href);
}

/** For when the element that had the focus is gone. */
export function focusContent(): void {
  document.querySelector("main")?.focus();
}

/** Such a click or key is meant for the browser. */
export function isModified({ metaKey, ctrlKey, altKey, shiftKey }: MouseEvent): boolean {
  return metaKey || ctrlKey || altKey || shiftKey;
}

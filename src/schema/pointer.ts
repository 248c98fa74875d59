/** The JSON Pointer to a child of `parent`. */
export function childPointer(parent: string, key: PropertyKey): string {
  return `${parent}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function toPointer(keys: readonly PropertyKey[]): string {
  return keys.reduce<string>(childPointer, "");
}

export function parsePointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

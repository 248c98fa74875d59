/** What two spellings of one key have in common. */
export function bareKey(key: string): string {
  return key.toLowerCase().replaceAll(/[\s_.-]/g, "");
}

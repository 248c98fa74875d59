/** A value as JSON on one line, cut short to fit in a message. */
export function showValue(value: unknown, maxLength = 80): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > maxLength ? `${json.slice(0, maxLength)}…` : json;
}

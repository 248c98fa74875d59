import { parseXml, type XmlElement, XmlError } from "@rgrove/parse-xml";
import { limitOf, unreadable, VALUE_TOO_DEEP } from "../entry.js";

const MAX_TAGS = 1_000_000;
const MAX_ENTITY_CHARACTERS = 1_000_000;
const MAX_ENTITY_DEPTH = 8;
const ENTITY_DECLARATION = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')/g;

/**
 * The root of well-formed XML. Entities that the file itself declares are written out. Any other, such as one that
 * names a file or an address, stays as it is written, with a note. Throws `unreadable`.
 */
export function parseXmlRoot(xml: string, note: (message: string) => void): XmlElement {
  let tags = 0;
  for (const marks = /<|=\s*["']/g; marks.test(xml);)
    if (++tags > MAX_TAGS)
      throw unreadable(
        `It has more than ${limitOf(MAX_TAGS, "tags and attributes")}. Split it into smaller files.`,
      );
  const declared = new Map(
    Array.from(xml.matchAll(ENTITY_DECLARATION), ([, name, a, b]) => [`&${name};`, a ?? b ?? ""]),
  );
  const unknown = new Set<string>();
  let allowance = MAX_ENTITY_CHARACTERS;
  const resolve = (entity: string, depth = 0): string => {
    const value = declared.get(entity);
    if (value === undefined) return (unknown.add(entity), entity);
    if ((allowance -= value.length + 1) < 0 || depth > MAX_ENTITY_DEPTH)
      throw unreadable(
        `Its entities expand past ${limitOf(MAX_ENTITY_CHARACTERS, `characters or ${MAX_ENTITY_DEPTH} levels`)}. Save it with them written out.`,
      );
    if (!value.includes("&")) return value;
    const resolveUndefinedEntity = (inner: string): string => resolve(inner, depth + 1);
    return parseXml(`<a>${value.replaceAll("<", "&lt;")}</a>`, { resolveUndefinedEntity }).text;
  };
  try {
    const { root } = parseXml(xml.trimStart(), {
      preserveComments: true,
      resolveUndefinedEntity: (entity) => resolve(entity),
    });
    if (unknown.size > 0)
      note(
        `These entities are not defined in the file itself, and were not read: ${[...unknown].slice(0, 10).join(" ")}`,
      );
    return root!;
  } catch (error) {
    // The parser recurses, and so overflows the stack.
    if (error instanceof RangeError) throw unreadable(VALUE_TOO_DEEP);
    if (!(error instanceof XmlError)) throw error;
    throw unreadable(
      `It is not well-formed XML: ${error.message.split("\n")[0]}. Mend it, or read it with --format text.`,
    );
  }
}

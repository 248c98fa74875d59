// What a structured document says, read by rules alone. A door of its own, so that it loads only when it is needed.
export { type Content, type Fields, fieldsOf, isFields, isItems, type Value } from "./content.js";
export { readContent, readPrompt } from "./read-content.js";
export { listInWords } from "./words.js";
export { Written } from "./written.js";

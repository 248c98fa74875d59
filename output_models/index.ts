// The active version of each type. gedanken rewrites this file: make your edits in the modules.
export { Invoice } from "./invoice.v2.js";

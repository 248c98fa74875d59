/** As in package.json, which a bundle does not have. */
export const VERSION = "0.3.0";

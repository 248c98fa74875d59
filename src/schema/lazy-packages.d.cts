export function loadAjv(): typeof import("ajv/dist/2020.js");
export function loadSucrase(): typeof import("sucrase");
export function loadGetTsconfig(): typeof import("get-tsconfig");

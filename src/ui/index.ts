// The review app and the report. The build bundles their libraries, which are no dependencies of the package.
export { reportPage, type ReportRenderer } from "./report-page.js";
export type { AppOverview, DocumentsPage } from "./server/read-routes.js";
export { serveApp } from "./server/serve-app.js";

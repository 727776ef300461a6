// Report formats that several tools share.
export {
  type Annotation,
  annotateDiagnostic,
  type Level,
  type Location,
  locationOf,
  type ShowPath,
} from "./annotation.ts";
export { escapeHtml } from "./escape.ts";
export { renderGithub } from "./github.ts";
export { html, Markup } from "./html.ts";
export { type JunitCase, type JunitSuite, renderJunit } from "./junit.ts";
export { escapeMarkdown, markdownBlock, markdownCode, markdownProse, markdownTable } from "./markdown.ts";
export { repositoryPath } from "./repository_path.ts";
export { renderSarif, type SarifRule, type SarifRun } from "./sarif.ts";

// Report formats that several tools share.
export { type Annotation, annotateDiagnostic, locationOf } from "./annotation.ts";
export { escapeHtml } from "./escape.ts";
export { renderGithub } from "./github.ts";
export { html, Markup } from "./html.ts";
export { type JunitCase, renderJunit } from "./junit.ts";
export { escapeMarkdown, markdownBlock, markdownCode, markdownProse, markdownTable } from "./markdown.ts";
export { repositoryPath } from "./repository_path.ts";
export { renderSarif } from "./sarif.ts";

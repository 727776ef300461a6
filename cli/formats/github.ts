import type { Annotation } from "./annotation.ts";
import { escapeText } from "../output/mod.ts";

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;

function data(text: string): string {
  return escapeText(text).replaceAll("%", "%25");
}

function property(text: string): string {
  return data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function workflowCommand({ rule, level, message, help, location, trace = [], related = [] }: Annotation): string {
  const { file, line, column, endLine, endColumn } = location;
  // GitHub takes columns only for an annotation on one line.
  const extent = endLine === line ? `col=${column},endColumn=${endColumn}` : `endLine=${endLine}`;
  const steps = [...trace.slice(0, -1), ...related].map(
    (step) => `${step.location.file}:${step.location.line}: ${step.text}`,
  );
  const body = [message, ...steps, ...(help === undefined ? [] : [`help: ${help}`])].map(data).join("%0A");
  return `::${COMMANDS[level]} file=${property(file)},line=${line},${extent},title=${property(rule)}::${body}\n`;
}

/** GitHub Actions workflow commands, one line for each annotation. */
export function renderGithub(annotations: readonly Annotation[]): string {
  return annotations.map(workflowCommand).join("");
}

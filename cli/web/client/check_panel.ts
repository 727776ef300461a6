import type { CheckReply, Issue, SourceReply } from "../api.ts";
import { badge, changeDetector, counted, fill, h, type Panel, prose, readable } from "./dom.ts";
import { requestJson } from "./requests.ts";

const TONES = { error: "high", warning: "med" } as const;

function listing(
  { file, lines }: SourceReply["files"][number],
  fileNumber: number,
  issues: readonly Issue[],
): HTMLElement {
  const byLine = new Map<number, Issue[]>();
  for (const issue of issues) {
    const line = Math.min(issue.line, lines.length);
    if (issue.file === file) byLine.set(line, [...(byLine.get(line) ?? []), issue]);
  }
  const note = ({ severity, code, message, help }: Issue): HTMLElement =>
    h(
      "p",
      { class: `note ${TONES[severity]}` },
      h("b", {}, code),
      " ",
      prose(message),
      help && h("small", {}, prose(help)),
    );
  const rows = lines.map((text, index) => {
    const here = byLine.get(index + 1) ?? [];
    const tone = here.some(({ severity }) => severity === "error") ? "high" : here.length > 0 ? "med" : "";
    const row = h(
      "div",
      { class: `line ${tone}`, id: `check-${fileNumber}-${index + 1}` },
      h("i", {}, String(index + 1)),
      h("code", {}, text),
    );
    return [row, here.map(note)];
  });
  return h("details", { open: true }, h("summary", {}, readable(file)), h("div", { class: "listing" }, rows));
}

export function createCheckPanel(): Panel {
  const element = h("div");
  const hasChanged = changeDetector();
  return {
    element,
    async show() {
      const [{ errors, warnings, issues }, { files }] = await Promise.all([
        requestJson<CheckReply>("/api/check"),
        requestJson<SourceReply>("/api/source"),
      ]);
      if (!hasChanged([issues, files])) return;
      const link = ({ severity, file, line, where, message }: Issue): HTMLElement => {
        const href = `#check-${files.findIndex((each) => each.file === file)}-${line}`;
        return h(
          "li",
          {},
          badge(TONES[severity], severity),
          " ",
          h("a", { href, class: "place" }, where),
          prose(message),
        );
      };
      const title =
        issues.length === 0 ? "No errors or warnings" : `${counted(errors, "error")}, ${counted(warnings, "warning")}`;
      const tone = errors > 0 ? "high" : warnings > 0 ? "med" : "safe";
      const summary = h(
        "div",
        { class: `card toned ${tone}` },
        h("h2", {}, title),
        issues.length > 0 && h("ul", { class: "plain" }, issues.map(link)),
      );
      fill(
        element,
        summary,
        files.map((file, number) => listing(file, number, issues)),
      );
    },
  };
}

import { loadScript, memoryReader } from "../../language/mod.ts";
import { scan } from "./mod.ts";
import type { Topic } from "./review/mod.ts";

/** Scans a bash script, in which `%{` stands for `${`. Nothing in it runs. */
export function review(script: string) {
  const source = `#!/bin/bash\n${script.replaceAll("%{", "${")}\n`;
  const report = scan(loadScript("/project/a.sh", memoryReader({ "/project/a.sh": source })).program);
  return {
    report,
    rules: [...new Set(report.findings.map(({ rule }) => rule))].toSorted(),
    listed: (topic: Topic): string[] =>
      report.review
        .mentions(topic)
        .map(({ name }) => name)
        .toSorted(),
    /** Each address, with the variables that replace it. */
    conditions: (): string[] =>
      report.review
        .mentions("downloads")
        .map(({ name, unless }) => [name, ...unless.toSorted()].join(" | "))
        .toSorted(),
    /** What becomes of each download. */
    fates: (): string[] => report.review.mentions("downloads").map(({ note }) => note),
  };
}

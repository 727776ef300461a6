import { format } from "oxfmt";
import { checkReference } from "./check.ts";
import { opReference } from "./ops.ts";
import { scanReference } from "./scan.ts";

/** Each generated page, formatted like every other. */
export function references(): Promise<{ url: URL; text: string }[]> {
  const pages = Object.entries({
    "ops.md": opReference(),
    "check.md": checkReference(),
    "scan-rules.md": scanReference(),
  });
  return Promise.all(
    pages.map(async ([name, draft]) => ({
      url: new URL(`../../docs/${name}`, import.meta.url),
      text: (await format(name, draft, { printWidth: 120 })).code,
    })),
  );
}

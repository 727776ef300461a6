import { nearNames } from "../../language/mod.ts";
import { TOOL_NAMES } from "./tool_names.ts";

/** "did you mean …?" with the candidates nearest to a mistyped name, if any is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const near = nearNames(name, candidates);
  return near.length > 0 ? `did you mean ${near.map((one) => `\`${one}\``).join(" or ")}?` : undefined;
}

/** "did you mean …?" for a tool's name that is mistyped or lacks its dashes. */
export function suggestTool(word: string): string | undefined {
  const bare = (name: string) => name.replace(/^--/, "");
  const names = Object.values(TOOL_NAMES).flatMap((spellings) => spellings.slice(0, 1));
  const [near = word] = names.map(bare).includes(word) ? [] : nearNames(word, names.map(bare));
  const name = names.find((one) => bare(one) === near);
  return name && `did you mean \`perch ${name}\`?`;
}

import { nearNames } from "../../language/mod.ts";

/** "did you mean …?" with the candidates nearest to a mistyped name, if any is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const near = nearNames(name, candidates);
  return near.length > 0 ? `did you mean ${near.map((one) => `\`${one}\``).join(" or ")}?` : undefined;
}

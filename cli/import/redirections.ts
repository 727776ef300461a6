import { known, type ShellRedirection, type ShellWord } from "../../language/mod.ts";
import { all } from "./quoting.ts";

export interface Redirection<Target> {
  readonly operator: string;
  /** `2>&1` and `>&2` have none. */
  readonly target?: Target;
}

/** A command's redirections, if perch has each of them and means the same by it. */
export function plainRedirections<Target>(
  redirections: readonly ShellRedirection[],
  readTarget: (word: ShellWord) => Target | undefined,
): Redirection<Target>[] | undefined {
  return all(
    redirections.map(({ operator, descriptor, target }): Redirection<Target> | undefined => {
      const sign = `${descriptor === (operator === "<" ? 0 : 1) ? "" : (descriptor ?? "")}${operator}`;
      if (sign === ">&") return known(target.text) === "2" ? { operator: ">&2" } : undefined;
      if (sign === "2>&") return known(target.text) === "1" ? { operator: "2>&1" } : undefined;
      const isPlain = /^(?:2?>>?|<)$/.test(sign) && !/^\/dev\/(?!null$)/.test(known(target.text) ?? "");
      const path = isPlain ? readTarget(target) : undefined;
      return path === undefined ? undefined : { operator: sign, target: path };
    }),
  );
}

export function redirectionText({ operator, target }: Redirection<string>): string {
  return target === undefined ? operator : `${operator} ${target}`;
}

// A `case` inside an `if` would be forgotten at the `fi`, since the other arm has not been through it:
//
//   os=; if c; then case $id in a) os=ash; tool=apt;; b) os=elm; tool=dnf;; esac; fi
//
// So the other arm counts as one more way through the `case`. An empty `os` then rules out both `apt` and `dnf`.
import { passBy } from "../domain/branches.ts";
import { withParts } from "../domain/state.ts";
import { joinResults, type Result } from "./results.ts";
import type { Shell } from "./shell.ts";

/** The arms of one `if` so far. */
export class IfArms {
  result: Result = {};
  private readonly shell: Shell;
  /** The wide branchings in their bodies. */
  private readonly inside: number[] = [];

  constructor(shell: Shell) {
    this.shell = shell;
  }

  add(evaluate: () => Result): void {
    const { wideBranchings } = this.shell.tables;
    const before = wideBranchings.length;
    const arm = evaluate();
    const own = wideBranchings.slice(before);
    this.result = joinResults(this.shell, skipping(this.result, own, arm), skipping(arm, this.inside, this.result));
    this.inside.push(...own);
  }
}

function skipping(result: Result, branchings: readonly number[], { ok: other }: Result): Result {
  const { ok } = result;
  if (!ok || !other || branchings.length === 0) return result;
  return { ...result, ok: withParts(ok, { branches: passBy(ok.branches, branchings, other.branches) }) };
}

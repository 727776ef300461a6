import { ops, PerchError } from "../../language/mod.ts";
import { abortable } from "../interrupts.ts";
import { printable } from "../printable.ts";
import type { Scope } from "../scope.ts";
import { builtin } from "./builtin.ts";

async function confirm(text: string, { run, signal }: Scope): Promise<true> {
  if (run.flags.yes) return true;
  const question = run.secrets.mask(text).split(/\r?\n/).map(printable).join("\n");
  const ask = run.options.confirm;
  if (!ask) {
    throw new PerchError("not_confirmed", `nobody can be asked "${question}"`, {
      help: run.isTest ? "`test_confirm` in the test answers yes" : "start perch with --yes to answer yes",
    });
  }
  // Work that runs together asks one question at a time, so that an answer belongs to one of them.
  const answer = run.asking.then(() => !signal.aborted && ask(question, signal.standard));
  run.asking = answer.catch(() => undefined);
  if (await abortable(answer, signal)) return true;
  throw new PerchError("not_confirmed", `the answer to "${question}" was no`);
}

export const CONFIRM = builtin(ops.confirm, ({ question }, scope) => confirm(question, scope));

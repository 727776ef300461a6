// The ops that belong to the evaluator: output, stopping, variables, programs and shells.
import type { Builtin } from "./builtin.ts";
import { CONTROL } from "./control.ts";
import { ENVIRONMENT } from "./environment.ts";
import { NAMED_PROCESSES } from "./named_processes.ts";
import { PROGRAMS } from "./programs.ts";

export type { Builtin };
export const BUILTINS: readonly Builtin[] = [...CONTROL, ...ENVIRONMENT, ...PROGRAMS, ...NAMED_PROCESSES];

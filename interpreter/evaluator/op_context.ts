import { devNull } from "node:os";
import { spawns } from "../../language/mod.ts";
import { permit, permits, placeAt } from "../gate/mod.ts";
import type { OpContext } from "../handler.ts";
import { runProgram } from "../processes/programs.ts";
import { DESCRIPTOR, realPath, type RealPathOptions } from "../real_path.ts";
import type { Scope } from "../scope.ts";
import { variableOf } from "../variables.ts";

const OWN_DESCRIPTOR = /^\/proc\/\d+\/(task\/\d+\/)?fd\/\d+$/;

/** A run with streams of its own must not reach the process's, which may carry a server's protocol. */
export function resolveFor({ run, state }: Scope, path: string, options?: RealPathOptions): string {
  if (run.options.streams === "inherit") return realPath(state.cwd, path, options);
  let isOwnDescriptor = false;
  const follows = (link: string): void => void (isOwnDescriptor ||= OWN_DESCRIPTOR.test(link));
  const real = realPath(state.cwd, path, { ...options, follows });
  return isOwnDescriptor || DESCRIPTOR.test(real) ? devNull : real;
}

/** The part of a scope that a handler may use. */
export function opContext(scope: Scope): OpContext {
  const { run, state, host, signal, deadline, headers, stdout, stderr } = scope;
  return {
    program: run.program,
    host,
    get signal() {
      return signal.standard;
    },
    deadline,
    flags: run.flags,
    headers,
    startEnv: run.options.env,
    stdout,
    stderr,
    inheritsInput: run.options.streams === "inherit",
    embedded: run.options.embedded,
    resolve: (path, options) => resolveFor(scope, path, options),
    permit: (...effects) => permit(scope, effects),
    permits: (...effects) => permits(scope, effects),
    variable: (name) => variableOf(run, state, name),
    run(argv, options) {
      permit(scope, [spawns(argv[0] ?? "")]);
      return runProgram(scope, argv, options);
    },
    madeTemporary: (path) => void run.temporaries.push(placeAt(state.cwd, path)),
    onRunEnd: (cleanup) => void run.cleanups.push(cleanup),
  };
}

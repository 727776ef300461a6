// What `--check`, the gate and a simulation say of a script, held to a real run.
import { join } from "node:path";
import { type Diagnostic, type Effect, known, type Program, show } from "../../../language/mod.ts";
import { hostsOf, simulate, type SimulatedOp } from "../../../simulator/mod.ts";
import { isCovered } from "../coverage.ts";
import { type Machine, readScript } from "./generate.ts";
import { answerTo, type RealRun, type Stage, STUBS, TOOLS } from "./stage.ts";

/** Where the `probe` commands stand that have run. */
function probesRun(source: string, { starts }: RealRun): number[] {
  const tags = starts.flatMap(([name, tag = ""]) => (name === "probe" && /^t[1-9]\d*$/.test(tag) ? [tag] : []));
  return [...new Set(tags)].map((tag) => source.search(new RegExp(`probe ${tag}\\b`)));
}

export function compareCheck(diagnostics: readonly Diagnostic[], source: string, real: RealRun): string[] {
  const ran = probesRun(source, real);
  return diagnostics
    .filter(({ code, span }) => code === "unreachable" && span.file.text === source && ran.includes(span.start))
    .map(({ message }) => `check: says "${message}" of a command that ran`);
}

export function compareGate(effects: readonly Effect[], source: string, real: RealRun, root: string): string[] {
  const programs = effects.flatMap((effect) => (effect.kind === "spawn" ? [known(effect.program)] : []));
  // No list of programs admits one that is unknown, and a shell that is admitted may start any.
  if (programs.includes(undefined) || programs.includes("sh")) return [];
  const paths = effects.flatMap((effect) => (effect.kind === "write" ? [show(effect.path)] : []));
  // The gate sees the shell's own writes, and not those of its programs.
  const written = /\b(?:rm|touch|mkdir|cp|mv) /.test(source) ? [] : real.changed;
  return [
    ...real.starts.filter(([name]) => !programs.includes(name)).map(([name]) => `gate: misses the program ${name}`),
    ...written.filter((path) => !isCovered(paths, path, root)).map((path) => `gate: misses a write to ${path}`),
  ];
}

function describe(source: string, machine: Machine, stage: Stage) {
  const asked = [...source.matchAll(/ask t(\d+)/g)].map(([line, tag]) => ({ line, ...answerTo(Number(tag), machine) }));
  const present = [...Object.keys(machine.files), ...("d1/f1" in machine.files ? ["d1"] : []), "library.sh"];
  const names = ["f1", "f2", "d1", "d1/f1", "d1/f2", "d1/d1", "in.txt", "d1/in.txt", "library.sh", "d1/library.sh"];
  return {
    os: "linux",
    cwd: stage.work,
    env: stage.environment(machine),
    env_only: true,
    bins: [...STUBS, ...TOOLS, "sh", machine.shell],
    oracles: {
      file_exists: {
        ...Object.fromEntries(names.map((name) => [join(stage.work, name), present.includes(name)])),
        ...Object.fromEntries(names.map((name) => [join(stage.root, "home", name), false])),
      },
      exit_code: Object.fromEntries(asked.map(({ line, status }) => [line, status])),
      shell_output: Object.fromEntries(asked.map(({ line, output }) => [line, output])),
    },
  };
}

const flatten = (ops: readonly SimulatedOp[]): SimulatedOp[] => ops.flatMap((op) => [op, ...flatten(op.children)]);

/** Returns nothing if a tool has failed, since a simulation assumes that none does. */
export function compareSimulation(program: Program, machine: Machine, real: RealRun, stage: Stage) {
  if (real.status === null || TOOLS.some((tool) => real.errors.includes(`${tool}: `))) return undefined;
  const source = program.root.text;
  const hosts = hostsOf({ files: [{ name: "trial", file: describe(source, machine, stage) }] });
  const [{ verdict, ops }] = simulate(program, { hosts, command: "main", args: machine.args, readScript });
  const shown = flatten(ops).filter(({ span }) => span.file === program.root);
  const isSkipped = (start: number): boolean => {
    const here = shown.filter(({ span }) => span.start === start);
    return here.length > 0 && here.every((op) => op.verdict === "SKIPPED");
  };
  const isWrong = verdict === (real.status === 0 ? "WILL_FAIL" : "WILL_RUN");
  const violations = [
    ...(isWrong
      ? [`simulate: says ${verdict}, but the status was ${real.status}: ${JSON.stringify(real.errors)}`]
      : []),
    ...probesRun(source, real)
      .filter(isSkipped)
      .map((start) => `simulate: skips ${source.slice(start).split("\n")[0]}`),
  ];
  return { verdict, violations };
}

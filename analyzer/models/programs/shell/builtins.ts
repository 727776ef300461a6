import { concat, joinTexts, known, show, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import { Options } from "../options.ts";
import { runShellFile } from "../run_file.ts";
import { behaviourOf } from "../table/mod.ts";
import { environment } from "../table/wrappers.ts";
import { cut, literal } from "../words.ts";
import { isSpread, withoutFinalNewlines } from "./expansion.ts";
import { assign, either, type Frame, joinOutcomes, type Outcome, output, type State } from "./state.ts";

type Builtin = (call: Call, state: State, frame: Frame) => Outcome;

function ending({ args: [status] }: Call, state: State): Outcome {
  if (status === undefined || known(status) === undefined) return either(state);
  return status === "0" ? { yes: state } : { no: state };
}

function leave(to: "exits" | "returns" | "jumps"): Builtin {
  return (call, state, frame) => {
    frame[to].push(to === "jumps" ? { yes: state } : ending(call, state));
    return {};
  };
}

/** The built-in prints what the program of its name would. */
function prints(call: Call, state: State): Outcome {
  const [flag, name, ...rest] = call.args;
  const toVariable = call.name === "printf" && flag === "-v";
  const text = behaviourOf(call.name)?.(toVariable ? call.with(rest) : call) ?? "";
  if (toVariable) return { yes: assign(state, literal(name), [text]) };
  output(state, text);
  return { yes: state };
}

function declare(call: Call, state: State): Outcome {
  const options = new Options(call.args);
  if (options.operands.length === 0 && !options.has("-f -F")) output(state, environment(call));
  let next = state;
  for (const operand of options.operands) {
    const [name, value] = cut(operand, "=");
    if (value === undefined) continue;
    const variable = literal(name).replace(/\+$/, "");
    next = assign(next, variable, [show(name).endsWith("+") ? concat(call.variable(variable), " ", value) : value]);
    if (call.name === "export" && call.isLocal) call.scene.emit({ kind: "variable", name, value });
  }
  return { yes: next };
}

function set(call: Call, state: State): Outcome {
  if (call.args.length === 0) output(state, environment(call));
  const line = call.args.map(show).join(" ");
  const switched = (on: RegExp, off: RegExp, before: boolean): boolean => !off.test(line) && (before || on.test(line));
  const { operands } = new Options(call.args, "-o", { ordered: true });
  const setsParameters = call.args.includes("--") || (operands.length > 0 && !line.includes("+"));
  return {
    yes: {
      ...state,
      errexit: switched(/(?:^| )-[a-z]*e|-o errexit/i, /\+[a-z]*e|\+o errexit/, state.errexit),
      xtrace: switched(/(?:^| )-[a-z]*x|-o xtrace/i, /\+[a-z]*x|\+o xtrace/, state.xtrace === true),
      pipefail: switched(/-[a-z]*o pipefail/i, /\+o pipefail/, state.pipefail),
      parameters: setsParameters ? [state.parameters[0] ?? "", ...operands] : state.parameters,
    },
  };
}

function read(call: Call, state: State): Outcome {
  const options = new Options(call.args, "-p -d -n -N -t -u -a -i");
  const names = [...options.values("-a"), ...options.operands].map(literal);
  const source = state.descriptors.get(literal(options.value("-u")) || "0")?.read?.();
  const whole = withoutFinalNewlines(source ?? call.output());
  const value = names.length === 1 && /^[^\n]+$/.test(literal(whole)) ? whole : call.transform(whole);
  return either((names.length > 0 ? names : ["REPLY"]).reduce((next, name) => assign(next, name, [value]), state));
}

function cd(call: Call, state: State): Outcome {
  const [path = call.scene.directory("home_dir")] = new Options(call.args).operands;
  const back = call.name === "popd" || path === "-";
  const before = assign(state, "OLDPWD", [state.directory ?? "."]);
  return either({ ...before, directory: back ? state.variables.get("OLDPWD")?.[0] : call.resolve(path) });
}

function source(call: Call, state: State, frame: Frame): Outcome {
  const outcomes: Outcome[] = [];
  runShellFile(call, call.args[0] ?? "", {}, (run) => {
    const returns: Outcome[] = [];
    outcomes.push(frame.walk.code(run, state, { ...frame, returns }), ...returns);
    return "";
  });
  return joinOutcomes(outcomes, frame);
}

function evaluate(call: Call, state: State, frame: Frame, code: Text): Outcome {
  return frame.walk.code({ code, runner: call.label, form: "inline" }, state, frame);
}

/** Code that runs at some later time, and changes nothing now. */
function later(codeOf: (args: readonly Text[]) => Text | undefined): Builtin {
  return (call, state, frame) => {
    const code = codeOf(call.args);
    if (code !== undefined && code !== "-") evaluate(call, state, { ...frame, exits: [], returns: [] }, code);
    return { yes: state };
  };
}

const succeeds: Builtin = (_, state) => ({ yes: state });

const BUILTINS: Readonly<Record<string, Builtin>> = {
  ":": succeeds,
  true: succeeds,
  false: (_, state) => ({ no: state }),
  exit: leave("exits"),
  return: leave("returns"),
  break: leave("jumps"),
  continue: leave("jumps"),
  echo: prints,
  printf: prints,
  pwd: prints,
  export: declare,
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  set,
  unset: (call, state) => ({
    yes: new Options(call.args).operands.reduce((next, name) => assign(next, literal(name), [""]), state),
  }),
  shift: (call, state) =>
    either({
      ...state,
      parameters: state.parameters.toSpliced(1, isSpread(state.parameters[1]) ? 0 : Number(literal(call.args[0])) || 1),
    }),
  read,
  mapfile: read,
  readarray: read,
  getopts: (call, state) =>
    either(
      assign(assign(state, literal(call.args[1]), [call.output()]), "OPTARG", [call.transform(...state.parameters)]),
    ),
  cd,
  pushd: cd,
  popd: cd,
  source,
  ".": source,
  eval: (call, state, frame) => evaluate(call, state, frame, joinTexts(call.args, " ")),
  trap: later((args) => (args.length > 1 ? new Options(args).operands[0] : undefined)),
  alias: later(([definition = ""]) => cut(definition, "=")[1]),
};

export function builtinOf(name: string): Builtin | undefined {
  return Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
}

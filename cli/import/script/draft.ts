// From a shell script to the commands of a `.perch` file.
import { known, nameOf, readScript, type Script, type ShellList, usageOf } from "../../../language/mod.ts";
import { commentsBefore, type Context, translateList } from "./blocks.ts";
import {
  functionsCalled,
  loneCommand,
  type Outline,
  outlineOf,
  shebangOptions,
  type ShellFunction,
  sourceOf,
} from "./outline.ts";
import { layOutCommand } from "../layout.ts";
import { quote } from "../quoting.ts";
import { NOT_GIVEN, Scope } from "./scope.ts";
import { shellOp } from "./shell_op.ts";

interface Drafted {
  readonly scope: Scope;
  readonly lines: readonly string[];
  /** Calling the command does to the caller what calling the function did. */
  readonly isCallable: boolean;
  /** Some call passes more words than the function looks at. */
  takesMore: boolean;
}

/** The opening assignments of plain text to names that never change. They hold for every command. */
function constantsOf({ main, mentions }: Outline): [name: string, value: string][] {
  const constants: [string, string][] = [];
  for (const statement of main) {
    const command = loneCommand(statement);
    if (command?.kind !== "simple" || command.redirections.length > 0) break;
    const declared = nameOf(command) === "readonly" ? command.words.slice(1).map((word) => word.assignment) : undefined;
    const [assignment, another] = declared ?? (command.words.length === 0 ? command.assignments : []);
    if (!assignment || another || assignment.array || assignment.append || /^(?:IFS|PATH)$/.test(assignment.name))
      break;
    const value = known(assignment.values[0]?.text ?? "");
    if (value === undefined || mentions.of(assignment.name).total - mentions.of(assignment.name).read !== 1) break;
    constants.push([assignment.name, value]);
  }
  return constants;
}

/** A shell's `local` shows in the functions that its owner calls. */
function seesLocalOf(owner: ShellFunction, callee: ShellFunction): boolean {
  const localsOf = ({ usage }: ShellFunction) =>
    new Set(usage.mentions.flatMap(({ name, kind }) => (kind === "local" ? name : [])));
  const [outer, inner] = [localsOf(owner), localsOf(callee)];
  return callee.usage.mentions.some(({ name }) => outer.has(name) && !inner.has(name));
}

class Drafter {
  readonly #outline: Outline;
  readonly #constants: ReadonlySet<string>;
  readonly #drafts = new Map<ShellFunction, Drafted>();

  constructor(outline: Outline, constants: readonly string[]) {
    this.#outline = outline;
    this.#constants = new Set(constants);
  }

  #context(owner?: ShellFunction): Context {
    const scope = new Scope(this.#outline, this.#constants, owner);
    return { scope, callFunction: (name, args) => this.#call(scope, name, args) };
  }

  #call(caller: Scope, name: string, args: readonly string[]): string | undefined {
    const callee = this.#outline.functions.get(name);
    const draft = callee && this.function(callee);
    if (!callee || !draft?.isCallable) return undefined;
    caller.strictReads += draft.scope.strictReads + draft.scope.required;
    if (draft.scope.forwards) return [callee.command, ...args].join(" ");
    draft.takesMore ||= args.length > draft.scope.arity || args.includes("${proxy_args}");
    const mayLookLikeFlag = args.some((arg) => /^"?[-$]/.test(arg));
    return [callee.command, ...(mayLookLikeFlag ? ["--"] : []), ...args].join(" ");
  }

  function(owner: ShellFunction): Drafted {
    const draft = this.#drafts.get(owner) ?? this.#translated(owner) ?? this.#keptWhole(owner);
    this.#drafts.set(owner, draft);
    return draft;
  }

  #translated(owner: ShellFunction): Drafted | undefined {
    const called = functionsCalled(this.#outline, owner.usage);
    if (!owner.body || called.some((callee) => callee === owner || seesLocalOf(owner, callee))) return undefined;
    const context = this.#context(owner);
    const { lines, rest } = translateList(owner.body, context, true);
    if (rest.length > 0 || context.scope.readsUnsetLocal) return undefined;
    return { scope: context.scope, lines, isCallable: true, takesMore: false };
  }

  #keptWhole(owner: ShellFunction): Drafted {
    const { scope } = this.#context(owner);
    const takesArguments = scope.forwards || scope.arity > 0;
    const text = takesArguments ? `${owner.name} "$@"` : owner.name;
    const usage = usageOf(readScript(text).body);
    usage.mentions.push(...(takesArguments ? [{ name: "1", kind: "read" } as const] : []));
    return {
      scope,
      lines: shellOp("shell", { text, usage }, scope),
      isCallable: !scope.leaks(usage),
      takesMore: false,
    };
  }

  main(list: ShellList): Drafted {
    const context = this.#context();
    const { lines, rest } = translateList(list, context, true);
    // Functions that are defined among the rest come along with it, which does no harm.
    const tail =
      rest.length === 0
        ? []
        : shellOp("shell", { text: sourceOf(this.#outline, rest), usage: usageOf(rest) }, context.scope);
    return { scope: context.scope, lines: [...lines, ...tail], isCallable: false, takesMore: false };
  }
}

function commandLines(name: string, description: string, { scope, lines, takesMore }: Drafted): string[] {
  const positional = (arg: string, index: number, ...last: string[]): string =>
    ["arg", arg, "type string index", index, ...last, "end"].join(" ");
  const optional = scope.marksOmitted ? `default "${NOT_GIVEN}"` : "optional";
  const modifiers = [
    ...(scope.forwards ? ["proxy_args"] : []),
    ...Array.from({ length: scope.arity }, (_, at) =>
      positional(`arg${at + 1}`, at, ...(at < scope.required ? [] : [optional])),
    ),
    ...(takesMore ? [positional("more", scope.arity, "rest")] : []),
  ];
  const fromHost = [...scope.fromHost].map(([binding, variable]) => `${binding} = get_env "${variable}"`);
  return layOutCommand({ name, description, modifiers, body: [...fromHost, ...lines] });
}

function mainLines(scriptPath: string, draft: Drafted): string[] {
  // A script ignores the arguments that it does not look at.
  return commandLines("main", `Do what ${scriptPath} does`, { ...draft, takesMore: draft.scope.arity > 0 });
}

export interface Draft {
  /** Its top-level bindings, then one for each command. */
  readonly paragraphs: readonly string[];
  /** The variables that the script sets, but may read from its environment before that. */
  readonly mayInherit: readonly string[];
}

export function draftCommands(script: Script, scriptPath: string): Draft {
  const outline = outlineOf(script, scriptPath);
  const constants = constantsOf(outline);
  const drafter = new Drafter(
    outline,
    constants.map(([name]) => name),
  );
  const main = drafter.main(outline.main.slice(constants.length));
  const functions = [...outline.functions.values()].map((owner) => ({ owner, draft: drafter.function(owner) }));
  const scopes = [main, ...functions.map(({ draft }) => draft)].map(({ scope }) => scope);
  const unset = new Set(scopes.flatMap(({ mayBeUnset }) => [...mayBeUnset]));
  const bindings = [...constants, ...[...unset].map((name) => [name, ""] as const)];
  const commands = functions.map(({ owner, draft }) => {
    const comments = commentsBefore(outline.source, owner.definition.start);
    return commandLines(
      owner.command,
      comments
        .map((line) => line.replace(/^#+\s*/, ""))
        .join(" ")
        .trim(),
      draft,
    );
  });
  const paragraphs = [
    bindings.map(([name, value]) => `${name} = ${quote([value])}`),
    ...commands,
    mainLines(scriptPath, main),
  ];
  return {
    paragraphs: paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")),
    mayInherit: scopes.flatMap(({ mayInherit }) => [...mayInherit]),
  };
}

/** A draft that keeps the whole script in one `shell` op. */
export function draftWhole(script: Script, scriptPath: string): Draft {
  const outline = {
    ...outlineOf(script, scriptPath),
    main: script.body,
    functions: new Map(),
    pipefail: false,
    errexit: false,
    nounset: false,
  };
  const scope = new Scope(outline, new Set());
  const options = shebangOptions(script.source);
  const text = `${options === "" ? "" : `set${options}\n`}${script.source.trimEnd()}`;
  const lines = shellOp("shell", { text, usage: outline.usage }, scope);
  const main = mainLines(scriptPath, { scope, lines, isCallable: false, takesMore: false });
  return { paragraphs: [main.join("\n")], mayInherit: [...scope.mayInherit] };
}

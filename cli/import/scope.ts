// How the shell's variables and parameters appear in one command of the draft.
import {
  isExportedBinding,
  known,
  looksLikeVariable,
  type ShellList,
  type ShellPart,
  type ShellVariable,
  type ShellWord,
} from "../../language/mod.ts";
import {
  functionsCalled,
  isInherited,
  isShellOwned,
  loneCommand,
  type Outline,
  type ShellFunction,
} from "./outline.ts";
import { quote, type Segment } from "./quoting.ts";
import { nameOf, type Usage, usageOf } from "./usage.ts";

/** How many arguments the opening lines read with no default, so that under `set -u` the code stops without them. */
function requiredBy(body: ShellList, { mentions }: Usage): number {
  const firstBranch = body.findIndex((statement) => loneCommand(statement)?.kind !== "simple");
  const guarded = new Set(mentions.flatMap(({ name, isGuarded }) => (isGuarded ? name : [])));
  return usageOf(firstBranch < 0 ? body : body.slice(0, firstBranch)).mentions.reduce(
    (most, { name }) => (guarded.has(name) ? most : Math.max(most, Number(name) || 0)),
    0,
  );
}

const isDemand = (part: ShellPart): boolean =>
  part.kind === "variable" && (part.operator === ":?" || part.inner.some(isDemand));

export class Scope {
  readonly outline: Outline;
  readonly owner: ShellFunction | undefined;
  /** How many of `$1`, `$2`, … are used. */
  readonly arity: number;
  /** How many of those must be given. */
  readonly required: number;
  /** It needs its arguments as a whole, as `"$@"`, `$#` and `shift` do. */
  readonly forwards: boolean;
  /** The variables that must be read from the environment as the command starts, by their bindings. */
  readonly fromHost = new Map<string, string>();
  /** The bindings that are read where they may not have been assigned yet. */
  readonly mayBeUnset = new Set<string>();
  /** The bindings that are certain to be assigned by now. */
  assigned = new Set<string>();
  /** Lines that must come before the statement whose words are being translated. */
  prepared: string[] = [];
  readonly #usage: Usage;

  constructor(outline: Outline, owner?: ShellFunction) {
    this.outline = outline;
    this.owner = owner;
    this.#usage = owner?.usage ?? usageOf(outline.main);
    const names = this.#usage.mentions.map(({ name }) => name);
    this.forwards =
      names.some((name) => /^[@*#]$/.test(name)) ||
      this.#usage.commands.some((command) => /^(?:shift|getopts)$/.test(nameOf(command)));
    this.arity = this.forwards ? 0 : names.reduce((most, name) => Math.max(most, Number(name) || 0), 0);
    const body = owner ? (owner.body ?? []) : outline.main;
    this.required = outline.nounset && !this.forwards ? requiredBy(body, this.#usage) : 0;
  }

  isLocal(name: string): boolean {
    return (
      this.owner !== undefined &&
      this.#usage.mentions.some((mention) => mention.name === name && mention.kind === "local")
    );
  }

  /** Bindings have no scope, so a local gets a name of its own if other code uses the same one. */
  bindingOf(name: string): string {
    if (/^\d+$/.test(name)) return `arg${name}`;
    const own = this.#usage.mentions.filter((mention) => mention.name === name).length;
    const isShared = this.isLocal(name) && own < (this.outline.mentions.get(name)?.length ?? 0);
    return isShared ? `${this.owner?.command.replaceAll("-", "_")}_${name}` : name;
  }

  /** The binding that holds the variable, if one can. */
  read(name: string, isGuarded = false): string | undefined {
    if (isShellOwned(name)) return undefined;
    if (/^\d+$/.test(name)) return this.forwards ? undefined : this.bindingOf(name);
    const binding = this.bindingOf(name);
    if (this.assigned.has(binding)) return binding;
    const mentions = this.outline.mentions.get(name) ?? [];
    if (isInherited(this.outline, name)) return this.#inherit(name, isGuarded);
    if (looksLikeVariable(name) && mentions[0]?.kind === "read" && !this.owner) this.fromHost.set(name, name);
    else if (!isExportedBinding(binding) || mentions[0]?.kind !== "read") this.mayBeUnset.add(binding);
    return binding;
  }

  #inherit(name: string, isGuarded: boolean): string {
    // `${NAME}` fails where the variable is unset, which is what `set -u` asks for.
    if (name === "HOME" || (this.outline.nounset && !isGuarded && looksLikeVariable(name))) return name;
    // Under the variable's own name, programs would be given it even where the host has none.
    const binding = isExportedBinding(name) ? `env_${name}` : name;
    this.fromHost.set(binding, name);
    return binding;
  }

  /** Whether a prepared line can fail, which is right only before words that the shell is sure to expand. */
  mayFailEarly(): boolean {
    return this.prepared.some((line) => line.startsWith("    fail "));
  }

  /** `${name:-default}` and `${name:?complaint}`. */
  #ifEmpty({ name, operator, inner }: ShellVariable): Segment | undefined {
    const fallback = inner.some(isDemand) ? undefined : this.segments({ parts: inner }, false);
    const source = fallback && this.read(name, true);
    if (!fallback || source === undefined) return undefined;
    const value = quote([{ binding: source }]);
    const isBlank = fallback.every((segment) => segment === "");
    if (operator === ":?") {
      const complaint = quote([`${name}: `, ...(isBlank ? ["not set"] : fallback)]);
      this.prepared.push(`if ${value} == ""`, `    fail ${complaint}`, "end");
    }
    if (isBlank || operator === ":?") return { binding: source };
    const earlier = this.prepared.filter((line) => line === "end").length;
    const binding = `${source.replace(/^env_/, "").toLowerCase()}_or_default${earlier === 0 ? "" : earlier + 1}`;
    this.prepared.push(`${binding} = ${value}`, `if ${value} == ""`, `    ${binding} = ${quote(fallback)}`, "end");
    return { binding };
  }

  #segment(part: ShellPart, splits: boolean): Segment | undefined {
    if (part.kind === "literal") return part.text;
    if (part.kind === "tilde") return part.user === "" ? { binding: "home_dir" } : undefined;
    if (part.kind === "variable" && /^:[-?]$/.test(part.operator ?? "") && !part.prefix && (part.quoted || !splits))
      return this.#ifEmpty(part);
    if (part.kind !== "variable" || part.operator !== undefined || part.prefix !== undefined) return undefined;
    const assignments = this.outline.mentions.get(part.name)?.filter(({ kind }) => kind === "assign") ?? [];
    const staysOneWord = assignments.length > 0 && assignments.every(({ isPlain }) => isPlain);
    const binding = part.quoted || !splits || staysOneWord ? this.read(part.name) : undefined;
    return binding === undefined ? undefined : { binding };
  }

  /** The word without the shell, if it means the same there. It `splits` unless it is assigned or matched. */
  segments({ parts }: Pick<ShellWord, "parts">, splits = true): Segment[] | undefined {
    const segments = parts.map((part) => this.#segment(part, splits));
    return segments.every((segment) => segment !== undefined) ? segments : undefined;
  }

  /** Whether other code depends on what this code does to its shell, so that the two cannot be separate `shell` ops. */
  leaks(usage: Usage): boolean {
    const called = functionsCalled(this.outline, usage);
    const all = [usage, ...called.map((callee) => callee.usage)];
    const inside = all.flatMap(({ mentions }) => mentions);
    const count = (name: string): number => inside.filter((mention) => mention.name === name).length;
    const isSeenOutside = (name: string): boolean =>
      count(name) < (this.outline.mentions.get(name)?.length ?? 0) || isShellOwned(name) || name === "PATH";
    return all.some(({ lingers, ownCommands, mentions }, at) => {
      const locals = new Set(mentions.flatMap(({ name, kind }) => (at > 0 && kind === "local" ? [name] : [])));
      // A function may run again in another `shell` op, and expect what it left.
      const assigns = mentions.some(
        ({ name, kind }) => kind !== "read" && !locals.has(name) && (at > 0 || isSeenOutside(name)),
      );
      return lingers || assigns || ownCommands.some((command) => this.#changesShell(command, at > 0));
    });
  }

  #changesShell(command: Usage["commands"][number], isInCallee: boolean): boolean {
    const name = nameOf(command);
    // A failure ends the draft as it ends the script.
    if (name === "exit") return !(this.outline.errexit && /^[1-9]\d*$/.test(known(command.words[1]?.text ?? "") ?? ""));
    if (name === "return" || name === "shift") return !isInCallee;
    return /^(?:cd|pushd|popd|export|readonly|unset|set|shopt|trap|source|\.|eval|exec|alias|umask|ulimit|wait)$/.test(
      name,
    );
  }
}

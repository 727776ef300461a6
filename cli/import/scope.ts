// How the shell's variables and parameters appear in one command of the draft.
import {
  isExportedBinding,
  known,
  looksLikeVariable,
  type ShellPart,
  type ShellVariable,
  type ShellWord,
} from "../../language/mod.ts";
import { functionsCalled, type Outline, type ShellFunction } from "./outline.ts";
import { quote, type Segment } from "./quoting.ts";
import { nameOf, type Usage, usageOf } from "./usage.ts";

/** The shell keeps these itself, or behaves differently when they change. */
const SHELL_OWNED =
  /^(?:\W|_|0|BASH\w*|RANDOM|SECONDS|LINENO|PWD|OLDPWD|IFS|E?UID|PPID|OSTYPE|HOSTNAME|FUNCNAME|PIPESTATUS|OPT(?:ARG|IND)|REPLY)$/;

export class Scope {
  readonly outline: Outline;
  readonly owner: ShellFunction | undefined;
  /** How many of `$1`, `$2`, … are used. */
  readonly arity: number;
  /** It needs its arguments as a whole, as `"$@"`, `$#` and `shift` do. */
  readonly forwards: boolean;
  /** The variables that must be read from the environment as the command starts. */
  readonly fromHost = new Set<string>();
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

  isShellOwned(name: string): boolean {
    return SHELL_OWNED.test(name);
  }

  /** The binding that holds the variable, if one can. */
  read(name: string): string | undefined {
    if (this.isShellOwned(name)) return undefined;
    if (/^\d+$/.test(name)) return this.forwards ? undefined : this.bindingOf(name);
    const binding = this.bindingOf(name);
    if (this.assigned.has(binding)) return binding;
    const mentions = this.outline.mentions.get(name) ?? [];
    const isNeverAssigned = mentions.every(({ kind }) => kind === "read");
    if (isNeverAssigned && name === "HOME") return name;
    if (isNeverAssigned || (looksLikeVariable(name) && mentions[0]?.kind === "read" && !this.owner))
      this.fromHost.add(name);
    else if (!isExportedBinding(binding) || mentions[0]?.kind !== "read") this.mayBeUnset.add(binding);
    return binding;
  }

  /** `${name:-default}`. */
  #withDefault({ name, inner }: ShellVariable): Segment | undefined {
    const fallback = this.segments({ parts: inner }, false);
    const source = fallback && this.read(name);
    if (!fallback || source === undefined) return undefined;
    if (fallback.every((segment) => segment === "")) return { binding: source };
    const binding = `${source.toLowerCase()}_or_default${this.prepared.length === 0 ? "" : this.prepared.length / 4 + 1}`;
    const value = quote([{ binding: source }]);
    this.prepared.push(`${binding} = ${value}`, `if ${value} == ""`, `    ${binding} = ${quote(fallback)}`, "end");
    return { binding };
  }

  #segment(part: ShellPart, splits: boolean): Segment | undefined {
    if (part.kind === "literal") return part.text;
    if (part.kind === "tilde") return part.user === "" ? { binding: "home_dir" } : undefined;
    if (part.kind === "variable" && part.operator === ":-" && !part.prefix && (part.quoted || !splits))
      return this.#withDefault(part);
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
      count(name) < (this.outline.mentions.get(name)?.length ?? 0) || this.isShellOwned(name) || name === "PATH";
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

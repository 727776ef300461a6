// How the shell's variables and parameters appear in one command of the draft.
import {
  isExportedBinding,
  isShellOwned,
  known,
  nameOf,
  type ShellList,
  type ShellPart,
  type ShellVariable,
  type ShellWord,
  type Usage,
  usageOf,
} from "../../../language/mod.ts";
import { Assigned } from "./assigned.ts";
import { Tallies } from "./tally.ts";
import { functionsCalled, isInherited, loneCommand, type Outline, type ShellFunction } from "./outline.ts";
import { quote, type Segment } from "../quoting.ts";

/** How many arguments the opening lines read with no default, so that under `set -u` the code stops without them. */
function requiredBy(body: ShellList, { mentions }: Usage): number {
  const firstBranch = body.findIndex((statement) => loneCommand(statement)?.kind !== "simple");
  const guarded = new Set(mentions.flatMap(({ name, isGuarded }) => (isGuarded ? name : [])));
  return usageOf(firstBranch < 0 ? body : body.slice(0, firstBranch)).mentions.reduce(
    (most, { name }) => (guarded.has(name) ? most : Math.max(most, Number(name) || 0)),
    0,
  );
}

/** The default of an optional argument where leaving it out differs from giving empty text. */
export const NOT_GIVEN = "<not given>";

const isDemand = (part: ShellPart): boolean =>
  part.kind === "variable" && (part.operator === ":?" || part.inner.some(isDemand));

/** Lines that run `attempts`, or `otherwise` if they meet a name that is not bound. */
export function ifBound(otherwise: string, ...attempts: string[]): string[] {
  return ["try", ...attempts.map((line) => `    ${line}`), "rescue", `    ${otherwise}`, "end"];
}

export class Scope {
  readonly outline: Outline;
  readonly owner: ShellFunction | undefined;
  /** How many of `$1`, `$2`, … are used. */
  readonly arity: number;
  /** How many of those must be given. */
  readonly required: number;
  /** It needs its arguments as a whole, as `"$@"`, `$#` and `shift` do. */
  readonly forwards: boolean;
  /** Under `set -u`, reading what is unset ends the script. */
  readonly nounset: boolean;
  /** Its optional arguments default to `NOT_GIVEN`. */
  readonly marksOmitted: boolean;
  /** How many of the reads so far may end the script in that way. */
  strictReads = 0;
  /** It reads a `local` that may have no value yet, which no binding can stand for. */
  readsUnsetLocal = false;
  /** The variables that the script sets, but may read from its environment before that. */
  readonly mayInherit = new Set<string>();
  /** The variables that must be read from the environment as the command starts, by their bindings. */
  readonly fromHost = new Map<string, string>();
  /** The bindings that must start as empty text, since they are read where they may not have been assigned yet. */
  readonly mayBeUnset = new Set<string>();
  readonly assigned: Assigned;
  /** Lines that must come before the statement whose words are being translated. */
  prepared: string[] = [];
  readonly #usage: Usage;
  readonly #mentions: Tallies;

  constructor(outline: Outline, constants: ReadonlySet<string>, owner?: ShellFunction) {
    this.assigned = new Assigned(constants);
    this.outline = outline;
    this.owner = owner;
    this.#usage = owner?.usage ?? usageOf(outline.main);
    this.#mentions = new Tallies(this.#usage.mentions);
    const { names } = this.#mentions;
    this.forwards =
      names.some((name) => /^[@*#]$/.test(name)) ||
      this.#usage.commands.some((command) => /^(?:shift|getopts)$/.test(nameOf(command)));
    this.arity = this.forwards ? 0 : names.reduce((most, name) => Math.max(most, Number(name) || 0), 0);
    const body = owner ? (owner.body ?? []) : outline.main;
    this.nounset = owner ? outline.nounsetInFunctions : outline.nounset;
    this.required = this.nounset && !this.forwards ? requiredBy(body, this.#usage) : 0;
    this.marksOmitted =
      outline.mayNounset &&
      !this.forwards &&
      this.#usage.mentions.some(({ name, isGuarded }) => !isGuarded && Number(name) > this.required);
  }

  isLocal(name: string): boolean {
    return this.owner !== undefined && this.#mentions.of(name).local > 0;
  }

  /** Bindings have no scope, so a local gets a name of its own if other code uses the same one. */
  bindingOf(name: string): string {
    if (/^\d+$/.test(name)) return `arg${name}`;
    const isShared = this.isLocal(name) && this.#mentions.of(name).total < this.outline.mentions.of(name).total;
    return isShared ? `${this.owner?.command.replaceAll("-", "_")}_${name}` : name;
  }

  /** The binding that holds the variable, if one can. Under `set -u` it fails where the variable is unset. */
  read(name: string, isGuarded = false): string | undefined {
    if (isShellOwned(name)) return undefined;
    const isStrict = this.nounset && !isGuarded;
    if (/^\d+$/.test(name)) return this.forwards ? undefined : this.#argument(name, isStrict);
    const binding = this.bindingOf(name);
    if (this.assigned.has(binding) || (name === "HOME" && isInherited(this.outline, name))) return binding;
    if (this.isLocal(name)) {
      this.readsUnsetLocal ||= this.outline.mayNounset && !isGuarded;
      return binding;
    }
    if (isInherited(this.outline, name) && !isStrict) return this.#inherit(name);
    if (isExportedBinding(name)) this.mayInherit.add(name);
    if (!isStrict) return this.#valueOrEmpty(name);
    // `${name}` takes the binding, or else the host's variable, and fails if there is neither: just as `set -u` does.
    this.strictReads += 1;
    return name;
  }

  #argument(position: string, isStrict: boolean): string {
    const binding = this.bindingOf(position);
    if (!this.marksOmitted || Number(position) <= this.required || this.assigned.has(binding)) return binding;
    const isOmitted = `if ${binding} == "${NOT_GIVEN}"`;
    if (isStrict) {
      this.strictReads += 1;
      this.prepared.push(isOmitted, `    fail "\\$${position}: unbound variable"`, "end");
      return binding;
    }
    const copy = `${binding}_or_empty`;
    this.prepared.push(`${copy} = ${quote([{ binding }])}`, isOmitted, `    ${copy} = ""`, "end");
    return copy;
  }

  #inherit(name: string): string {
    // Under its own name, the variable would count as set even where the host has none.
    const binding = isExportedBinding(name) || this.outline.mayNounset ? `env_${name}` : name;
    this.fromHost.set(binding, name);
    return binding;
  }

  #valueOrEmpty(name: string): string {
    const copy = `${name.toLowerCase()}_or_empty`;
    // `get_env` sees a binding that programs are given, and otherwise the host's variable.
    if (isExportedBinding(name)) this.prepared.push(`${copy} = get_env "${name}"`);
    else if (this.outline.mayNounset) this.prepared.push(...ifBound(`${copy} = ""`, `${copy} = "\${${name}}"`));
    else {
      this.mayBeUnset.add(name);
      return name;
    }
    return copy;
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
    const earlier = this.prepared.filter((line) => /^\w+_or_default\d* =/.test(line)).length;
    const binding = `${source.replace(/^env_|_or_empty$/, "").toLowerCase()}_or_default${earlier === 0 ? "" : earlier + 1}`;
    this.prepared.push(`${binding} = ${value}`, `if ${value} == ""`, `    ${binding} = ${quote(fallback)}`, "end");
    return { binding };
  }

  #segment(part: ShellPart, splits: boolean): Segment | undefined {
    if (part.kind === "literal") return part.text;
    if (part.kind === "tilde") return part.user === "" ? { binding: "home_dir" } : undefined;
    if (part.kind === "variable" && /^:[-?]$/.test(part.operator ?? "") && !part.prefix && (part.quoted || !splits))
      return this.#ifEmpty(part);
    if (part.kind !== "variable" || part.operator !== undefined || part.prefix !== undefined) return undefined;
    const { assign, plain } = this.outline.mentions.of(part.name);
    const staysOneWord = assign > 0 && plain === assign;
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
    const inside = new Tallies(all.flatMap(({ mentions }) => mentions));
    const isSeenOutside = (name: string): boolean =>
      inside.of(name).total < this.outline.mentions.of(name).total || isShellOwned(name) || name === "PATH";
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

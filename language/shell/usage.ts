// What a piece of shell code needs from the shell that it runs in, and what it leaves behind there.
import { known } from "../text.ts";
import type { ShellCommand, ShellList, ShellPart, ShellSimple, ShellWord } from "./tree.ts";

export interface Mention {
  readonly name: string;
  readonly kind: "read" | "assign" | "local";
  /** The value is certain to be one word with nothing to expand. */
  readonly isPlain?: boolean;
  /** The read provides for a variable that is unset, as `${name:-default}` does. */
  readonly isGuarded?: boolean;
}

export interface Usage {
  /** Variables and parameters, in the order in which the shell meets them. */
  readonly mentions: Mention[];
  readonly commands: ShellSimple[];
  /** The commands that run in the shell itself, and not in a subshell. */
  readonly ownCommands: ShellSimple[];
  /** It defines a function, or leaves something running. */
  lingers: boolean;
  /** Where its last here-document ends. */
  documentEnd: number;
}

const DECLARES = /^(?:local|declare|typeset)$/;
const READS_INTO = /^(?:read|mapfile|readarray|getopts|unset|let)$/;

export function nameOf({ words: [first] }: ShellSimple): string {
  return (first && known(first.text)) ?? "";
}

export function isPlainWord({ text }: ShellWord): boolean {
  return /^[^\s*?[]+$/.test(known(text) ?? "");
}

/** The shell keeps these itself, or behaves differently when they change. */
export function isShellOwned(name: string): boolean {
  return /^(?:\W|_|0|BASH\w*|RANDOM|SECONDS|LINENO|PWD|OLDPWD|IFS|E?UID|PPID|OSTYPE|HOSTNAME|FUNCNAME|PIPESTATUS|OPT(?:ARG|IND)|REPLY)$/.test(
    name,
  );
}

class Collector {
  readonly usage: Usage = { mentions: [], commands: [], ownCommands: [], lingers: false, documentEnd: 0 };

  #mention(name: string, kind: Mention["kind"], isPlain = false): void {
    this.usage.mentions.push({ name, kind, isPlain });
  }

  #parts(parts: readonly ShellPart[]): void {
    for (const part of parts) {
      if (part.kind === "variable")
        this.usage.mentions.push({ name: part.name, kind: "read", isGuarded: /^:?[-+=?]$/.test(part.operator ?? "") });
      if (part.kind === "variable" && part.operator?.endsWith("=")) this.#mention(part.name, "assign");
      if (part.kind === "arithmetic") {
        for (const name of part.reads) this.#mention(name, "read");
        for (const name of part.assigns) this.#mention(name, "assign");
      }
      if (part.kind === "substitution") this.list(part.body, false);
      else if ("inner" in part) this.#parts(part.inner);
    }
  }

  #words(words: readonly ShellWord[]): void {
    for (const word of words) this.#parts(word.parts);
  }

  #simple(command: ShellSimple, isOwn: boolean): void {
    const name = nameOf(command);
    this.usage.commands.push(command);
    if (isOwn) this.usage.ownCommands.push(command);
    this.#words([...command.words, ...command.assignments.flatMap(({ values }) => values)]);
    const declared = command.words.flatMap(({ assignment }) => assignment ?? []);
    const operands = command.words.slice(1).flatMap(({ text }) => /^[A-Za-z_]\w*/.exec(known(text) ?? "")?.[0] ?? []);
    if (DECLARES.test(name))
      for (const local of [...operands, ...declared.map((item) => item.name)]) this.#mention(local, "local");
    if (READS_INTO.test(name) || (name === "printf" && command.words[1]?.text === "-v")) {
      for (const operand of operands) this.#mention(operand, "assign");
    }
    for (const { name: variable, values, append, array } of command.words.length === 0
      ? command.assignments
      : declared) {
      if (append) this.#mention(variable, "read");
      this.#mention(variable, "assign", !append && !array && values.length === 1 && values.every(isPlainWord));
    }
  }

  command(command: ShellCommand, isOwn: boolean): void {
    for (const { target, operator } of command.redirections) {
      this.#words([target]);
      if (operator === "<<") this.usage.documentEnd = Math.max(this.usage.documentEnd, target.end);
    }
    switch (command.kind) {
      case "simple":
        return this.#simple(command, isOwn);
      case "group":
      case "subshell":
        return this.list(command.body, isOwn && command.kind === "group");
      case "if":
        return this.list(
          [...command.arms.flatMap((arm) => [...arm.condition, ...arm.body]), ...(command.otherwise ?? [])],
          isOwn,
        );
      case "while":
        return this.list([...command.condition, ...command.body], isOwn);
      case "for":
        if (command.items) this.#words(command.items);
        else this.#mention("@", "read");
        this.#mention(command.name, "assign", command.items?.every(isPlainWord));
        return this.list(command.body, isOwn);
      case "case":
        this.#words([command.subject, ...command.arms.flatMap((arm) => arm.patterns)]);
        return this.list(
          command.arms.flatMap((arm) => arm.body),
          isOwn,
        );
      case "function":
      case "coproc":
        this.usage.lingers = true;
        return this.command(command.body, false);
      case "test":
        this.#words(command.words);
        return this.#parts(command.arithmetic);
    }
  }

  list(list: ShellList, isOwn: boolean): void {
    for (const { first, rest, background } of list) {
      if (background && isOwn) this.usage.lingers = true;
      for (const { stages } of [first, ...rest.map(({ pipeline }) => pipeline)]) {
        for (const stage of stages) this.command(stage, isOwn && stages.length === 1);
      }
    }
  }
}

export function usageOf(list: ShellList): Usage {
  const collector = new Collector();
  collector.list(list, true);
  return collector.usage;
}

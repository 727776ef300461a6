import { bounded, type Filter, giveUp, lacksFinalNewline, parseCommandLine, readOne, splitLines } from "./filter.ts";
import { type Address, type SedCommand, SedScript, type Substitution } from "./sed_script.ts";

/** The line after the substitution, or `undefined` if nothing was replaced. */
function substitute(line: string, { regex, replacement, replacesAll }: Substitution): string | undefined {
  const matches = replacesAll ? [...regex.findAll(line)] : [regex.find(line) ?? []].flat();
  if (matches.length === 0) return undefined;
  // Seds differ on which empty matches count, and that shows unless they are replaced by nothing.
  if (matches.length > 1 && replacement.length > 0 && matches.some(({ start, end }) => start === end)) giveUp();

  const usesGroups = replacement.some((part) => typeof part === "number" && part > 0);
  let result = "";
  let copied = 0;
  for (const match of matches) {
    const groups = usesGroups ? regex.groups(line, match) : [line.slice(match.start, match.end)];
    result += line.slice(copied, match.start);
    for (const part of replacement) result = bounded(result + (typeof part === "number" ? groups[part] : part));
    copied = match.end;
  }
  return bounded(result + line.slice(copied));
}

class Editor {
  #output = "";
  #line = "";
  #lineNumber = 0;
  #lastLineNumber = 0;
  #terminator = "\n";
  readonly #openRanges = new Set<SedCommand>();
  /** The line on which each command with a range was last reached. */
  readonly #lastReached = new Map<SedCommand, number>();

  edit(text: string, commands: readonly SedCommand[], quiet: boolean): string {
    const lines = splitLines(text);
    this.#lastLineNumber = lines.length;
    for (const line of lines) {
      this.#line = line;
      this.#lineNumber += 1;
      if (this.#lineNumber === lines.length && lacksFinalNewline(text)) this.#terminator = "";
      const ending = this.#run(commands);
      if (ending !== "d" && !quiet) this.#print();
      // GNU's sed adds the missing newline when it quits.
      if (ending === "q") return this.#terminator === "" ? giveUp() : this.#output;
    }
    return this.#output;
  }

  #print(): void {
    // What separates two copies of a line that had no newline differs, as does how such a line prints once empty.
    if (lacksFinalNewline(this.#output) || (this.#terminator === "" && /(^|\n)$/.test(this.#line))) giveUp();
    this.#output = bounded(this.#output + this.#line + this.#terminator);
  }

  /** Answers the command that ended this line's turn early, if one did. */
  #run(commands: readonly SedCommand[]): "d" | "q" | undefined {
    for (const command of commands) {
      if (this.#selects(command) === command.negated) continue;
      const { action } = command;
      if (action.name === "d" || action.name === "q") return action.name;
      // BusyBox's `p` adds the missing newline.
      if (action.name === "p" && this.#terminator === "") giveUp();
      if (action.name === "p") this.#print();
      if (action.name === "{") {
        const ending = this.#run(action.commands);
        if (ending) return ending;
      }
      if (action.name === "y") this.#line = Array.from(this.#line, (each) => action.table.get(each) ?? each).join("");
      if (action.name === "s") {
        const changed = substitute(this.#line, action);
        this.#line = changed ?? this.#line;
        if (changed !== undefined && action.prints) this.#print();
      }
    }
    return undefined;
  }

  #isAt(address: Address): boolean {
    if (typeof address === "object") return address.test(this.#line);
    return this.#lineNumber === (address === "$" ? this.#lastLineNumber : address);
  }

  #selects(command: SedCommand): boolean {
    const { from, to } = command;
    if (from === undefined || to === undefined) return from === undefined || this.#isAt(from);
    // Seds differ on a range that was not reached on some line, because of a `d` or a block.
    if ((this.#lastReached.get(command) ?? 0) !== this.#lineNumber - 1) giveUp();
    this.#lastReached.set(command, this.#lineNumber);

    const wasOpen = this.#openRanges.delete(command);
    if (!wasOpen && !this.#isAt(from)) return false;
    const closes = typeof to === "number" ? this.#lineNumber >= to : wasOpen && this.#isAt(to);
    if (!closes) this.#openRanges.add(command);
    return true;
  }
}

export const sed: Filter = (call) => {
  const { has, values, operands } = parseCommandLine(call.args, "-E -n -r", "-e");
  const script = has("-e") ? values("-e").join("\n") : (operands[0] ?? giveUp());
  // A backslash cannot carry a command from one `-e` to the next in every sed.
  if (values("-e").some((part) => part.endsWith("\\"))) giveUp();
  const escapes = call.assumesGnu && { grepEscapes: true, furtherEscapes: "bt" };
  const { commands } = new SedScript(script, { extended: has("-E -r"), log: call.log, ...escapes });
  return new Editor().edit(readOne(call, has("-e") ? operands : operands.slice(1)), commands, has("-n"));
};

// What the shell does itself.
import type { Command, Outcome } from "../command.ts";
import type { Argument } from "../simple_command.ts";
import { CONTROL } from "./control.ts";
import { DECLARATIONS } from "./declarations.ts";
import { DIRECTORIES } from "./directories.ts";
import { LOOKUP } from "./lookup.ts";
import { OPTIONS } from "./options.ts";
import { PRINTING } from "./printing.ts";
import { READING } from "./reading.ts";

/** A built-in returns nothing if a program of its name starts instead. */
export type Builtin = (command: Command, args: readonly Argument[], name: string) => Outcome | undefined;

/** By the names that share them, written with blanks between. */
export type Builtins = Readonly<Record<string, Builtin>>;

let builtins: ReadonlyMap<string, Builtin> | undefined;

export function builtinOf(name: string): Builtin | undefined {
  builtins ??= new Map(
    [CONTROL, DECLARATIONS, DIRECTORIES, LOOKUP, OPTIONS, PRINTING, READING]
      .flatMap((table) => Object.entries(table))
      .flatMap(([names, builtin]) => names.split(" ").map((each) => [each, builtin] as const)),
  );
  return builtins.get(name);
}

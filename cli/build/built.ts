import type { EmbeddedBundle } from "../../interpreter/mod.ts";
import type { Program } from "../../language/mod.ts";

/** The file that this executable was built from, if it is a built program. */
export function builtProgram(): { program: Program; embedded: EmbeddedBundle; exePath: string } | undefined {
  return undefined;
}

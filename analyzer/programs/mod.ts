// What well-known programs and shell scripts do with their arguments and their input.
import type { Text } from "../../language/mod.ts";
import type { Scene } from "./scene.ts";

export type { Conduct, ProgramFact } from "./program_fact.ts";
export type { Scene } from "./scene.ts";
export { isWellKnownProgram } from "./well_known.ts";

/** Describes one started program, and gives its standard output. */
export function followProgram(argv: readonly Text[], input: Text | undefined, scene: Scene): Text {
  scene.emit({ kind: "opaque", what: "a program" });
  return scene.derive([...argv, input ?? ""], "goes through a program");
}

/** Describes one `shell` op's script, and gives its standard output. */
export function followScript(script: Text, input: Text | undefined, scene: Scene, directory?: Text): Text {
  scene.emit({ kind: "opaque", what: "a script" });
  return scene.derive([script, input ?? "", directory ?? ""], "goes through a script");
}

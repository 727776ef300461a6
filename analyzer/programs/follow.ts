import type { Text } from "../../language/mod.ts";
import type { Scene } from "./scene.ts";
import { runScript } from "./shell/run_script.ts";
import type { Follower, Site } from "./site.ts";
import { startProgram } from "./start_program.ts";

/** For one statement: scripts inside scripts, and commands in all. */
const MAX_DEPTH = 24;
const MAX_STEPS = 20_000;
const NOTHING: ReadonlyMap<string, never> = new Map<string, never>();

function firstSite(scene: Scene, directory: Text | undefined): Site {
  let steps = 0;
  let serial = 0;
  const follower: Follower = {
    scene,
    program: startProgram,
    script: runScript,
    proceed({ depth }) {
      steps += 1;
      if (steps <= MAX_STEPS && depth <= MAX_DEPTH) return true;
      if (steps <= MAX_STEPS + 1)
        scene.emit({ kind: "opaque", what: "a script that is too long or too deeply nested to follow" });
      return false;
    },
    serial: () => (serial += 1),
  };
  return {
    follower,
    realm: "local",
    depth: 0,
    inScript: false,
    directory,
    variables: NOTHING,
    streams: NOTHING,
    verified: [],
    vouch: (content) => scene.verify(content),
  };
}

/** Describes one started program, and gives its standard output. */
export function followProgram(argv: readonly Text[], input: Text | undefined, scene: Scene): Text {
  return startProgram(argv, input, firstSite(scene, undefined));
}

/** Describes one `shell` op's script, and gives its standard output. */
export function followScript(script: Text, input: Text | undefined, scene: Scene, directory?: Text): Text {
  return runScript({ code: script, runner: "the shell", form: "inline", input }, firstSite(scene, directory));
}

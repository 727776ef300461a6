import { type SourceFile, startsWithErrexit, type Text } from "../../../language/mod.ts";
import { Call } from "./call.ts";
import { loadPreloads } from "./run_file.ts";
import type { Scene } from "./scene.ts";
import { runScript } from "./shell/run_script.ts";
import type { Follower, Site } from "./site.ts";
import { startProgram } from "./start_program.ts";

/** For one statement: scripts inside scripts, and commands in all. */
const MAX_DEPTH = 24;
const MAX_STEPS = 10_000;
const STEPS_WITH_REPEATS = 1500;
const NOTHING: ReadonlyMap<string, never> = new Map<string, never>();

function firstSite(scene: Scene, directory: Text | undefined): Site {
  let steps = 0;
  let serial = 0;
  let hasCutShort = false;
  const cutShort = (): true => {
    if (!hasCutShort) scene.emit({ kind: "opaque", what: "all of a script that is this long or this deeply nested" });
    return (hasCutShort = true);
  };
  const follower: Follower = {
    scene,
    program: startProgram,
    script: runScript,
    proceed: ({ depth }) => ((steps += 1) <= MAX_STEPS && depth <= MAX_DEPTH) || !cutShort(),
    spend: (work) => void (steps += work),
    skipsRepeat: () => steps > STEPS_WITH_REPEATS && cutShort(),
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
  const site = firstSite(scene, directory);
  loadPreloads(new Call("bash", [], input, site));
  return runScript(
    { code: script, runner: "the shell", form: "inline", input, errexit: startsWithErrexit(script) },
    site,
  );
}

/** Describes a script that is scanned by itself, with any words, and gives its standard output. */
export function followScriptFile(file: SourceFile, scene: Scene): Text {
  const parameters = [`./${file.path.split(/[\\/]/).at(-1)}`, scene.unknown("argument", "1")];
  return runScript(
    { code: file.text, file, runner: "the shell", form: "stream", parameters },
    firstSite(scene, undefined),
  );
}

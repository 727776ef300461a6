// The directories and the environment that keep one test apart from the developer's files and from other tests.
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { directoryFact } from "../../language/mod.ts";
import { machineOf } from "../host.ts";
import type { Environment } from "../options.ts";

const LONGEST_NAME = 32;

/** With these, `git` inside a test would work on the repository that is being committed to. */
const GIT_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|INTERNAL_SUPER_PREFIX|NAMESPACE|CONFIG|CONFIG_PARAMETERS|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|REFLOG_ACTION)$/;
/** Git sets these for a hook too, but outside one they are the user's own. */
const GIT_COMMIT = /^GIT_(AUTHOR_(NAME|EMAIL|DATE)|EDITOR|EXEC_PATH)$/;

export interface Sandbox {
  /** Empty. The test starts here, unless it keeps its file's directory. */
  readonly work: string;
  readonly temp: string;
}

export function createSandbox(testName: string, env: Environment): Sandbox {
  const { os } = machineOf(process.platform, process.arch);
  const parent = realpathSync.native(directoryFact("temp_dir", os, (name) => env[name] ?? ""));
  const work = mkdtempSync(join(parent, `perch-test-${testName.replace(/\W+/g, "_").slice(0, LONGEST_NAME)}-`));
  const temp = `${work}.tmp`;
  mkdirSync(temp, 0o700);
  return { work, temp };
}

/** The host's variables, less those that git gives a hook. */
export function withoutHookVariables(env: Environment): Environment {
  const inHook = env["GIT_INDEX_FILE"] !== undefined || env["GIT_DIR"] !== undefined;
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !GIT_REPOSITORY.test(name) && !(inHook && GIT_COMMIT.test(name))),
  );
}

function unlock(directory: string): void {
  chmodSync(directory, 0o700);
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(directory, entry.name));
  }
}

/** From the cheapest way, for the many tests that write nothing, to the one for read-only directories. */
const REMOVALS: readonly ((directory: string) => void)[] = [
  rmdirSync,
  (directory) => rmSync(directory, { recursive: true, force: true }),
  (directory) => {
    unlock(directory);
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  },
];

/** Whether the directory is gone. */
export function removeDirectory(directory: string): boolean {
  return REMOVALS.some((remove) => {
    try {
      remove(directory);
      return true;
    } catch {
      return false;
    }
  });
}

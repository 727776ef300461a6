// The directories and the environment that keep one test apart from the developer's files and from other tests.
import {
  chmodSync,
  existsSync,
  lstatSync,
  renameSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmdirSync,
  rmSync,
} from "node:fs";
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

export interface Sandboxes {
  take(testName: string): Sandbox;
  /** Gives the directories that could not be removed. `mayReuse` says that no process can still know them. */
  release(sandbox: Sandbox, mayReuse: boolean): string[];
  close(): void;
}

function isUntouched(directory: string): boolean {
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && (stats.mode & 0o777) === 0o700 && readdirSync(directory).length === 0;
}

/** Removing a directory can cost more than a whole small test, so one that is still empty serves the next test. */
export function createSandboxes(env: Environment): Sandboxes {
  const { os } = machineOf(process.platform, process.arch);
  const spare: string[] = [];
  let root: string | undefined;
  let count = 0;

  function make(name: string): string {
    root ??= realpathSync.native(
      mkdtempSync(
        join(
          directoryFact("temp_dir", os, (variable) => env[variable] ?? ""),
          "perch-test-",
        ),
      ),
    );
    const [path, reused] = [join(root, name), spare.pop()];
    if (reused === undefined) mkdirSync(path, { recursive: true, mode: 0o700 });
    else renameSync(reused, path);
    return path;
  }

  return {
    take(testName) {
      const name = `${(count += 1)}-${testName.replace(/\W+/g, "_").slice(0, LONGEST_NAME)}`;
      return { work: make(name), temp: make(`${name}.tmp`) };
    },
    release({ work, temp }, mayReuse) {
      const used = [work, temp].filter((directory) => !(mayReuse && isUntouched(directory) && spare.push(directory)));
      return used.filter((directory) => !removeDirectory(directory));
    },
    close() {
      for (const directory of spare.splice(0)) removeDirectory(directory);
      if (root !== undefined && existsSync(root) && readdirSync(root).length === 0) rmdirSync(root);
    },
  };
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

/** The second way is for directories that a test has made read-only. */
const REMOVALS: readonly ((directory: string) => void)[] = [
  (directory) => rmSync(directory, { recursive: true, force: true }),
  (directory) => {
    unlock(directory);
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  },
];

/** Whether the directory is gone. */
function removeDirectory(directory: string): boolean {
  return REMOVALS.some((remove) => {
    try {
      remove(directory);
      return true;
    } catch {
      return false;
    }
  });
}

// The directories and the environment that keep one test apart from the developer's files and from other tests.
import {
  chmodSync,
  existsSync,
  renameSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmdirSync,
} from "node:fs";
import { join, sep } from "node:path";
import { directoryFact } from "../../language/mod.ts";
import { machineOf } from "../machine.ts";
import { removeDirectory } from "../ops/disk/remove_directory.ts";
import type { Environment } from "../options.ts";

const LONGEST_NAME = 32;

/** With these, `git` inside a test would work on the repository that is being committed to. */
const GIT_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|INTERNAL_SUPER_PREFIX|NAMESPACE|CONFIG|CONFIG_PARAMETERS|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|REFLOG_ACTION)$/;
/** Git sets these for a hook too, but outside one they are the user's own. */
const GIT_COMMIT = /^GIT_(AUTHOR_(NAME|EMAIL|DATE)|EDITOR|EXEC_PATH)$/;

/** These would lead a program back to the user's own settings. */
const INTO_HOME = /^(XDG_(CONFIG|CACHE|DATA|STATE)_HOME|GIT_CONFIG_GLOBAL|npm_config_(cache|userconfig))$/i;
/** Version managers keep the programs themselves in the home directory, and would not find them from another. */
const TOOLCHAINS = {
  RUSTUP_HOME: ".rustup",
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  VOLTA_HOME: ".volta",
};

interface Sandbox {
  /** Empty. The test starts here, unless it keeps its file's directory. */
  readonly work: string;
  readonly temp: string;
  readonly home: string;
}

export interface Sandboxes {
  take(testName: string): Sandbox;
  /** A test's variables. Without `home` it keeps the user's. */
  environment(temp: string, home: string | undefined): Environment;
  /** Gives the directories that could not be removed. */
  release(sandbox: Sandbox, isUntouched: boolean): string[];
  close(): void;
}

/** Empties a directory, and says whether it is now as it was when it was made. */
function empty(directory: string): boolean {
  try {
    if (!lstatSync(directory).isDirectory()) return false;
    chmodSync(directory, 0o700);
    return readdirSync(directory).every((name) => removeDirectory(join(directory, name)));
  } catch {
    return false;
  }
}

/**
 * One test's directories, emptied, serve the next. Removing them costs more than a whole small test, and new ones would
 * need a new thread to confine programs to them.
 */
export function createSandboxes(env: Environment): Sandboxes {
  const { os } = machineOf(process.platform, process.arch);
  const parent = directoryFact("temp_dir", os, (variable) => env[variable] ?? "");
  let root: string | undefined;
  let spare: Sandbox | undefined;
  let count = 0;
  let latest: { readonly key: string; readonly variables: Environment } | undefined;
  const remove = ({ work, temp, home }: Sandbox): string[] =>
    [work, temp, home].filter((directory) => !removeDirectory(directory));

  return {
    take(testName) {
      root ??= realpathSync.native(mkdtempSync(join(parent, "perch-test-")));
      const work = `${root}${sep}${(count += 1)}-${testName.replace(/\W+/g, "_").slice(0, LONGEST_NAME)}`;
      const sandbox = {
        work,
        temp: spare?.temp ?? join(root, `tmp-${count}`),
        home: spare?.home ?? join(root, `home-${count}`),
      };
      if (spare) renameSync(spare.work, work);
      else for (const directory of Object.values(sandbox)) mkdirSync(directory, { recursive: true, mode: 0o700 });
      spare = undefined;
      return sandbox;
    },
    environment(temp, home) {
      const key = `${temp}\0${home}`;
      if (latest?.key !== key)
        latest = { key, variables: { ...(home ? withHome(env, home) : env), TMPDIR: temp, TMP: temp, TEMP: temp } };
      return latest.variables;
    },
    release(sandbox, isUntouched) {
      if (!isUntouched && !Object.values(sandbox).every(empty)) return remove(sandbox);
      spare = sandbox;
      return [];
    },
    close() {
      if (spare) remove(spare);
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

/** The variables of a test that has this home directory in place of the user's. */
function withHome(env: Environment, home: string): Environment {
  const toolchains = Object.entries(TOOLCHAINS)
    .map(([name, folder]) => [name, join(env["HOME"] ?? home, folder)] as const)
    .filter(([, path]) => existsSync(path));
  const kept = Object.entries(env).filter(([name]) => !INTO_HOME.test(name));
  const windows = process.platform === "win32" && {
    USERPROFILE: home,
    APPDATA: join(home, "AppData", "Roaming"),
    LOCALAPPDATA: join(home, "AppData", "Local"),
  };
  return { ...Object.fromEntries([...toolchains, ...kept]), HOME: home, ...windows };
}

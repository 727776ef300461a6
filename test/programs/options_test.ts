// Holds the option tables to what the real programs print about themselves: every option is listed, and takes a value
// exactly if the program says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { OptionTable } from "../../analyzer/models/programs/option_table.ts";
import { GZIP, TAR, XZ } from "../../analyzer/models/programs/table/options/archivers.ts";
import { DOCKER, DOCKER_RUN, KUBECTL } from "../../analyzer/models/programs/table/options/containers.ts";
import { CURL, WGET } from "../../analyzer/models/programs/table/options/fetchers.ts";
import { GIT_SUBCOMMANDS } from "../../analyzer/models/programs/table/options/git.ts";
import { GNU_TOOLS } from "../../analyzer/models/programs/table/options/gnu_tools.ts";
import { MAKE } from "../../analyzer/models/programs/table/options/interpreters.ts";
import { NPM, PIP } from "../../analyzer/models/programs/table/options/package_managers.ts";
import { RSYNC, SCP, SFTP, SSH } from "../../analyzer/models/programs/table/options/remote_shells.ts";
import { CHSH, GPG, SYSTEMCTL, USERADD, USERMOD } from "../../analyzer/models/programs/table/options/system_tools.ts";
import { FLOCK, IONICE, NSENTER, SETSID, SU } from "../../analyzer/models/programs/table/options/wrappers.ts";
import {
  type Listed,
  listedByDocker,
  listedByKubectl,
  listedByNpm,
  listedInColumns,
  listedInSynopsis,
  printed,
} from "./help_options.ts";
import { unlessInstalled } from "./installed.ts";

/** Options whose line in the help does not show rightly what they take, by program. They must be listed all the same. */
const UNCLEAR: Record<string, string> = {
  curl: "-h --help",
  diff: "-c --context -u --unified",
  gpg: "-r --recipient -u --local-user --clear-sign --detach-sign --list-keys --fingerprint",
  kubectl: "--raw",
  make: "-j -l",
  mktemp: "--tmpdir",
  npm: "--provenance --preid",
  od: "--strings",
  patch: "--merge",
  rsync: "-h --help",
  sed: "-e -f",
  sort: "-c -C --check",
  useradd: "-K --key",
  usermod: "-v --add-subuids -V --del-subuids -w --add-subgids -W --del-subgids",
  wget: "--max-redirect --hsts-file",
};

/** What looks like an option and is none: a count, a placeholder, or several letters in one word. */
const NO_OPTION = /^-\d+$|[A-Z]{3}|^-\w[\w.]|^--$/;

function holds(table: OptionTable, command: string, read: (help: string) => Listed[] = listedInColumns): void {
  const [program, ...args] = command.split(" ");
  const unclear = UNCLEAR[program]?.split(" ") ?? [];
  test(`the table has the options of \`${command}\``, { skip: unlessInstalled(program) }, async () => {
    const listed = read(await printed(program, ...args));
    assert.ok(listed.length > 0, "the help lists no option");
    const wrong = listed.flatMap(({ names, takes }) =>
      names.flatMap((name) => {
        const found = table.find(name);
        // A letter never takes the optional value of its long name as the next word.
        const agrees = found?.takes === takes || (takes === "[=]" && found?.takes === "" && !name.startsWith("--"));
        return agrees || (!found && NO_OPTION.test(name)) || (found && unclear.includes(name)) ? [] : [name + takes];
      }),
    );
    assert.deepEqual(wrong, []);
  });
}

holds(CURL, "curl --help all");
holds(WGET, "wget --help");
holds(TAR, "tar --help");
holds(GZIP, "gzip --help");
holds(XZ, "xz --help");
holds(RSYNC, "rsync --help");
holds(SSH, "ssh", listedInSynopsis);
holds(SCP, "scp", listedInSynopsis);
holds(SFTP, "sftp", listedInSynopsis);
holds(MAKE, "make --help");
holds(GPG, "gpg --help");
holds(SYSTEMCTL, "systemctl --help", (help) => listedInColumns(help.replaceAll(/^( +-\w) --/gm, "$1, --")));
holds(DOCKER, "docker --help", listedByDocker);
holds(DOCKER_RUN, "docker run --help", listedByDocker);
holds(KUBECTL, "kubectl options", listedByKubectl);
for (const verb of "get apply delete exec run cp drain create replace patch scale describe port-forward".split(" "))
  holds(KUBECTL, `kubectl ${verb} --help`, listedByKubectl);
for (const verb of ["install", "download", "uninstall", "wheel"]) holds(PIP, `pip3 ${verb} --help`);
// These give letters a meaning of their own.
const without = (letters: string, listed: Listed[]): Listed[] =>
  listed.filter(({ names }) => !letters.split(" ").includes(names[0]));
holds(KUBECTL, "kubectl logs --help", (help) => without("-f -p", listedByKubectl(help)));
holds(PIP, "pip3 list --help", (help) => without("-e", listedInColumns(help)));
for (const verb of "install ci run exec publish pack uninstall update version config".split(" "))
  holds(NPM, `npm ${verb} --help`, listedByNpm);
for (const verb of ["clean", "clone", "config", "fetch", "init", "ls-remote", "pull", "push"])
  holds(GIT_SUBCOMMANDS[verb], `git ${verb} -h`);

for (const name of ["md5sum", "sha1sum", "sha512sum"]) holds(GNU_TOOLS.sha256sum, `${name} --help`);
holds(GNU_TOOLS.base64, "base32 --help");

const OTHERS = {
  chsh: CHSH,
  usermod: USERMOD,
  useradd: USERADD,
  su: SU,
  flock: FLOCK,
  ionice: IONICE,
  nsenter: NSENTER,
  setsid: SETSID,
};
for (const [name, table] of Object.entries({ ...GNU_TOOLS, ...OTHERS }))
  // The help of `cut` explains its ranges in lines that start with a dash.
  holds(table, `${name} --help`, (help) => listedInColumns(help.replace(/^ +-M +from first.*/m, "")));

import {
  concat,
  isProgramPath,
  known,
  loneHole,
  memoised,
  programName,
  show,
  spawns,
  splitText,
  type Text,
} from "../../../language/mod.ts";
import { holdsDigest } from "../../domain/checksum_samples.ts";
import { MAX_WRAPPERS } from "../../solver/limits.ts";
import { Call } from "./call.ts";
import { afterProgram } from "./checksum_edits.ts";
import { followRedirections } from "./redirecting_variables.ts";
import { loadPreloads, loadProgram, runExecutable, SYSTEM_DIRECTORY } from "./run_file.ts";
import { type Site, siteWith } from "./site.ts";
import { isSystemProgram } from "./system_programs.ts";
import { behaviourOf, passesOn } from "./table/mod.ts";
import { unknownProgram } from "./table/unknown_program.ts";
import { baseName, isAmong, literal } from "./words.ts";

/** The table gives their output as a path, which would let a checksum line pass through them unchanged. */
const EDITS_ITS_OPERAND = "basename dirname realpath readlink";

/** Programs whose arguments are text to show or to search for, however much they look like options. */
const TEXT_TAKERS = "echo printf grep egrep fgrep rg ag sed awk test [";
const SKIPS_TLS =
  /^--?(?:insecure(?:-skip-(?:tls-)?verify|-registry)?|no-check-certificate|no-verify-ssl|no-ssl-verify|skip-tls-verify|tls-skip-verify|skip-ssl-validation|trusted-host)(?:=(?!false).*)?$|^--(?:tls-?verify|strict-ssl|check-certificate|verify|ssl-verify)=(?:false|no|0)$|sslverify=false$|stricthostkeychecking[= ](?:no|off)$/;

/** The programs that the host's best-known variables and facts name. */
const NAMED_BY: ReadonlyMap<string, string> = new Map([
  ["env SHELL", "sh"],
  ["env BASH", "bash"],
  ["env COMSPEC", "cmd"],
  ["env PYTHON", "python"],
  ["env NODE", "node"],
  ["env CURL", "curl"],
  ["env MAKE", "make"],
  ["env SUDO", "sudo"],
  ["host exe_path", "perch"],
]);

function nameOf(program: Text): string {
  const origin = loneHole(program)?.origins[0];
  return (origin && NAMED_BY.get(`${origin.source} ${origin.name}`)) ?? programName(literal(baseName(program)));
}

/** The name of a program that the system provides. It is empty for any other. */
export function systemProgramName(program: Text): string {
  const path = known(program) ?? "/";
  return !path.includes("/") || SYSTEM_DIRECTORY.test(path) ? literal(baseName(path)) : "";
}

const skipsTls = memoised((word) => SKIPS_TLS.test(word.toLowerCase()));

/** Records that a program starts and what it does, and gives its standard output. */
export function startProgram(argv: readonly Text[], input: Text | undefined, site: Site): Text {
  const program = argv[0] ?? "";
  const args = argv.slice(1);
  const name = nameOf(program);
  const call = new Call(
    name === "" ? show(program) : name,
    args,
    input,
    site.isDirect && !passesOn(name) ? siteWith(site, { isDirect: false }) : site,
  );
  if (site.depth > MAX_WRAPPERS) {
    call.context.emit({ kind: "gap", why: "programs start one another too deeply" });
    return call.context.unknown("lost", call.name);
  }
  call.context.emit({ kind: "start", argv, name, inScript: site.inScript });
  if (site.depth > 0) call.effect(spawns(program));
  loadPreloads(call);
  followRedirections(call);
  if (name === "env" && args.some((arg) => show(arg).startsWith("BASH_FUNC_")))
    call.opaque("a function that is handed to bash in a variable");

  const flag = isAmong(name, TEXT_TAKERS) ? undefined : args.find((arg) => skipsTls(literal(arg)));
  if (flag !== undefined) call.conduct("skips-tls", `is given ${show(flag)}, so it does not check whom it talks to`);

  const path = known(program);
  const isBare = path !== undefined && !isProgramPath(path);
  const inProject = isBare && call.isLocal ? projectProgram(call, path) : undefined;
  // The script may not be executable, and then the program of its name starts.
  const printed = inProject && runExecutable(new Call(call.name, args, input, site), inProject);
  const behaviour = behaviourOf(name);
  if (printed !== undefined && !behaviour) return printed;
  if (path === undefined || (!isBare && !SYSTEM_DIRECTORY.test(path))) {
    const output = runExecutable(new Call(call.name, args, input, site), program);
    if (output !== undefined) return output;
  } else if (call.isLocal && call.context.mayHaveStored(literal(baseName(path)), isSystemProgram(name))) {
    if (path.includes("/")) loadProgram(call, path);
    else loadFromSearchPath(call, path);
  }
  const output = behaviour ? (behaviour(call) ?? unfollowedOutput(call)) : unknownProgram(call);
  return isAmong(name, EDITS_ITS_OPERAND) ? afterProgram(name, args, args, output) : output;
}

/** Output that the table does not describe may repeat a hash among the arguments, as that of `expr` does. */
function unfollowedOutput(call: Call): Text {
  if (call.args.some(holdsDigest)) call.exposeTo(call.args.filter(holdsDigest));
  return call.output();
}

/** The script of this name in a folder that a `path` entry has put on the PATH. */
function projectProgram({ context }: Call, name: string): Text | undefined {
  const folders = context.searchFolders();
  if (folders === undefined) return undefined;
  const paths = splitText(folders, ":").map((folder) => concat(folder, "/", name));
  return paths.find((path) => context.projectScript(path));
}

/** The run may have put the program into a directory that is commonly on the PATH, or that the file added to it. */
function loadFromSearchPath(call: Call, name: string): void {
  const added = call.givenVariable("PATH") ?? call.context.ownVariable("PATH") ?? "";
  const home = call.context.directory("home_dir");
  const directories = [
    ...splitText(added, ":"),
    // Windows looks in the working directory too.
    /\.(?:exe|bat|cmd)$/i.test(name) ? "." : "",
    "/usr/local/bin",
    "/usr/bin",
    concat(home, "/.local/bin"),
    concat(home, "/bin"),
  ];
  for (const directory of directories) {
    if (directory !== "" && show(directory) !== "*") loadProgram(call, concat(directory, "/", name));
  }
}

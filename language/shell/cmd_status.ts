// How a script of cmd.exe ends, worked out by running it against a probe in place of a machine.
import { known, type Text } from "../text.ts";
import { type CmdCommand, isCmdBuiltin, isCmdFileCommand, isNullDevice, readCmdScript } from "./cmd_script.ts";

/** The machine as a script meets it. Where an answer is uncertain, the caller runs `cmdStatus` again for each one. */
export interface CmdProbe {
  /** Follows both answers. */
  either(): boolean;
  /** The program's exit status, which is 1 if it is missing. */
  run(argv: readonly Text[]): number;
  exists(path: Text): boolean;
  /** Makes the file, with unknown content, or says that it cannot be made. */
  write(path: Text, append: boolean): boolean;
}

function runCommand({ words, redirections }: CmdCommand, probe: CmdProbe): number | undefined {
  const name = known(words[0] ?? "")?.toLowerCase();
  if (!name || (isCmdBuiltin(name) && !/^(echo[.:]?|ver|cls|title)$/.test(name))) return undefined;
  for (const { operator, path } of redirections.filter((each) => !isNullDevice(each.path))) {
    if (!(operator === "<" ? probe.exists(path) : probe.write(path, operator === ">>"))) return 1;
  }
  return isCmdBuiltin(name) || isCmdFileCommand(name) ? 0 : probe.run(words);
}

/** Only commands that are all joined by `&&`, or all by `||`, are followed. Any other script gives `undefined`. */
export function cmdStatus(text: Text, probe: CmdProbe): number | undefined {
  const { commands, unreadable } = readCmdScript(text);
  const joint = commands[1]?.operator === "||" ? "||" : "&&";
  if (unreadable === "" || commands.slice(1).some(({ operator }) => operator !== joint)) return undefined;
  // An unknown value may bring syntax with it, or be the plain word that its author meant. Both are tried.
  if (unreadable !== undefined && probe.either()) return undefined;
  let status: number | undefined = 0;
  for (const command of commands) {
    status = runCommand(command, probe);
    if (status === undefined || (status === 0) === (joint === "||")) break;
  }
  return status;
}

// PowerShell, `cmd` and the programs that come with Windows.
import { concat, joinTexts, mapLiterals, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { runForeignCode } from "../foreign_code.ts";
import { Options } from "../options.ts";
import { loadFile, runForeignFile } from "../run_file.ts";
import { isAmong, isUrl, literal } from "../words.ts";
import { reachesAnything, when } from "./common.ts";

const AUTOSTART_KEY = /CurrentVersion[\\/]*(?:Run|Winlogon)|Image File Execution|CurrentControlSet[\\/]*Services/i;
const PLACES =
  /%(USERPROFILE|APPDATA|SystemRoot|windir|SystemDrive)%|\$env:(USERPROFILE|APPDATA|SystemRoot|windir|SystemDrive)\b|\$(HOME|PROFILE)\b|^(~)/i;

/** A Windows path with `/` between its names, and with the variable that it starts with filled in. */
function windowsPath(call: Call, path: Text): Text {
  const slashed = mapLiterals(path, (piece) => piece.replaceAll("\\", "/"));
  const name = PLACES.exec(show(slashed))?.slice(1).find(Boolean)?.toLowerCase();
  if (name === undefined) return slashed;
  const home = call.directory("home_dir");
  const system: Record<string, Text> = { systemroot: "C:/Windows", windir: "C:/Windows", systemdrive: "C:" };
  const beneath: Record<string, string> = { appdata: "/AppData/Roaming", profile: "/Documents/PowerShell/profile.ps1" };
  return concat(
    system[name] ?? concat(home, beneath[name] ?? ""),
    mapLiterals(slashed, (piece) => piece.replace(PLACES, "")),
  );
}

function wordsOf(statement: Text): Text[] {
  const quoted = splitText(statement, /["']/);
  return quoted.flatMap((part, at) => (at % 2 === 1 ? [part] : splitText(part, /\s+/).filter((word) => word !== "")));
}

/** Follows the cmdlets of one PowerShell statement that touch files or start programs. */
function followCmdlet(call: Call, [first = "", ...args]: readonly Text[]): void {
  const name = literal(first).toLowerCase();
  const valued =
    "-path -literalpath -filepath -destination -outfile -uri -value -verb -argumentlist -infile -method -source";
  const options = new Options(args, valued, { longNames: true });
  const [path = "", second] = [...options.values("-path -literalpath -filepath -uri -source"), ...options.operands].map(
    (word) => windowsPath(call, word),
  );
  const target = options.value("-outfile -destination") ?? second;
  if (isAmong(name, "remove-item ri rm rmdir del")) {
    call.remove(path);
    if (options.has("-recurse -r")) call.wipe(path, "removes");
  } else if (isAmong(name, "set-content add-content out-file"))
    call.write(path, options.value("-value") ?? second ?? call.output());
  else if (isAmong(name, "copy-item move-item") && target !== undefined)
    call.write(windowsPath(call, target), call.read(path));
  else if (isAmong(name, "invoke-webrequest iwr invoke-restmethod irm start-bitstransfer")) {
    if (target !== undefined) call.write(windowsPath(call, target), call.fetch(path));
    for (const file of options.values("-infile")) call.send(path, "body", call.read(windowsPath(call, file)));
  } else if (isAmong(name, "start-process saps start & .")) {
    if (literal(options.value("-verb")).toLowerCase() === "runas")
      call.conduct("elevates", "starts a program as administrator");
    loadFile(call, path);
  } else if (isAmong(name, "register-scheduledtask register-scheduledjob new-service"))
    call.conduct("persists", `runs ${show(first)}`);
  else if (isAmong(name, "format-volume clear-disk")) call.conduct("destroys", `runs ${show(first)}`);
  else if (isAmong(name, "set-itemproperty new-itemproperty") && AUTOSTART_KEY.test(show(path))) {
    call.conduct("persists", "sets a registry key that starts a program");
  } else if (isAmong(name, "schtasks reg sc.exe runas certutil msiexec")) call.start([first, ...args]);
  else if (/^\.[\\/]/.test(name)) loadFile(call, windowsPath(call, first));
}

/** On Windows a `shell` op may be read by PowerShell's rules, so its best-known cmdlets count as programs too. */
function cmdlet(call: Call): Text {
  reachesAnything(call);
  followCmdlet(call, [call.name, ...call.args]);
  return concat(...call.args.filter(isUrl).map((url) => call.fetch(url)));
}

function runPowerShell(call: Call, code: Text): Text {
  for (const statement of splitText(code, /[;|\n{}]/)) followCmdlet(call, wordsOf(statement));
  return runForeignCode(call, code);
}

function powershell(call: Call): Text | undefined {
  for (let at = 0; at < call.args.length; at += 1) {
    const arg = call.args[at] ?? "";
    // An option may be cut short anywhere.
    const name = /^[-/]{1,2}([a-z]+)$/i.exec(literal(arg))?.[1]?.toLowerCase();
    const rest = call.args.slice(at + 1);
    if (name === undefined)
      return /\.ps1$|^-$/i.test(show(arg))
        ? runForeignFile(call, windowsPath(call, arg))
        : runPowerShell(call, joinTexts([arg, ...rest], " "));
    if ("command".startsWith(name))
      return rest[0] === "-" ? runForeignFile(call, "-") : runPowerShell(call, joinTexts(rest, " "));
    if ("file".startsWith(name)) return runForeignFile(call, windowsPath(call, rest[0] ?? "-"));
    if ("encodedcommand".startsWith(name) || name === "ec") return runForeignCode(call, call.decode(rest[0] ?? ""));
    if (/^(?:ex|ep|w|inp|o)/.test(name)) at += 1;
  }
  return call.input === undefined ? undefined : runForeignFile(call, "-");
}

/** `cmd` joins commands much as a POSIX shell does, so its script is read as one. */
function cmd(call: Call): Text {
  const at = call.args.findIndex((arg) => /^\/[ck]$/i.test(literal(arg)));
  const script = at < 0 ? (call.input ?? "") : joinTexts(call.args.slice(at + 1), " ");
  return call.shell(mapLiterals(script, (piece) => piece.replaceAll("\\", "/").replaceAll("^", "")));
}

function remove(call: Call): void {
  const isSwitch = (arg: Text): boolean => /^\/[a-z]$/i.test(literal(arg));
  for (const path of call.args.filter((arg) => !isSwitch(arg)).map((arg) => windowsPath(call, arg))) {
    call.remove(path);
    call.wipe(path, "removes");
  }
}

function copy(call: Call): void {
  const [from, to] = call.args.filter((arg) => !/^\/[a-z]+$/i.test(literal(arg))).map((arg) => windowsPath(call, arg));
  if (from !== undefined && to !== undefined) call.write(to, call.read(from));
}

function fetchOrDecode(call: Call): void {
  const url = call.args.find(isUrl);
  const [from = "", to = ""] = call.args.slice(-2).map((arg) => windowsPath(call, arg));
  if (url !== undefined) call.write(isUrl(to) ? "-" : to, call.fetch(url));
  else if (call.args.some((arg) => /^[-/]decode/i.test(literal(arg)))) call.write(to, call.decode(call.read(from)));
  else reachesAnything(call);
}

function launcher(call: Call): void {
  reachesAnything(call);
  for (const arg of call.args) {
    const url = /https?:\/\/\S+/.exec(show(arg))?.[0];
    if (url !== undefined) call.code(call.fetch(url), "stream");
    else if (!/^[-/]\w+$/.test(show(arg))) loadFile(call, windowsPath(call, arg));
  }
}

export const WINDOWS_TOOLS: Table = {
  "powershell pwsh": powershell,
  cmd,
  "iwr irm invoke-webrequest invoke-restmethod remove-item start-process register-scheduledtask": cmdlet,
  "iex invoke-expression": (call) => runForeignCode(call, call.input ?? joinTexts(call.args, " ")),
  "rd del erase": remove,
  "copy xcopy robocopy move": copy,
  "certutil bitsadmin": fetchOrDecode,
  "mshta msiexec regsvr32 rundll32 wscript cscript": launcher,
  runas: when(/^/, "elevates", "runs with another user's privileges"),
  schtasks: when(/[-/](?:create|change)\b/i, "persists", "creates a scheduled task"),
  reg: when(
    new RegExp(`^add .*(?:${AUTOSTART_KEY.source})`, "i"),
    "persists",
    "sets a registry key that starts a program",
  ),
  setx: when(/^(?:\/m )?path /i, "persists", "changes the PATH of every later session"),
  sc: when(/^(?:create|config) /i, "persists", "installs a service"),
  net: when(/^localgroup administrators .*\/add/i, "elevates", "gives an account administrator's rights"),
  format: when(/^[a-z]:/i, "destroys", "erases a disk"),
  vssadmin: when(/^delete /i, "destroys", "deletes the system's backups"),
};

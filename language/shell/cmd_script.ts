// cmd.exe has no grammar to speak of, so only its plainest forms are read: words, quotes, `&`, `|` and redirections.
// It fills in `%NAME%` before it parses, so a script with a variable, a block or a keyword may do anything.
import type { Effect } from "../effect.ts";
import { concat, concatAll, known, show, splitText, type Text } from "../text.ts";
import { EffectSet, SOME_DIRECTORY } from "./effect_set.ts";
import { mayHoldSyntax, withStandIns } from "./stand_ins.ts";

export interface CmdCommand {
  /** What joins it to the command before. */
  readonly operator: string;
  readonly words: Text[];
  readonly redirections: { readonly operator: string; readonly path: Text }[];
}

export interface CmdScript {
  readonly commands: readonly CmdCommand[];
  /** Present if something other than `commands` may run: the holes at fault, or `""` if the script's own text is. */
  readonly unreadable?: Text;
}

const TOKEN = /&&|\|\||[&|\n]|\d?[<>]&\d|\d?>>|\d?[<>]|(?:"[^"\n]*"?|[^\s"&|<>,;=])+(?:=(?:"[^"\n]*"?|[^\s"&|<>])*)?/g;
const KEYWORD = /^(for|if|call|goto|start|doskey|path|dpath|setlocal|assoc|ftype)(?![\w-])/i;
const HARMLESS = /^(echo[.:]?|rem|exit|cls|ver|title|color|pause|set|cd|chdir|pushd|popd)$/i;

export const isCmdBuiltin = (name: string): boolean => HARMLESS.test(name);

/** cmd.exe does these itself, so no host lacks them. They touch files, so a policy treats them as programs. */
export const isCmdFileCommand = (name: string): boolean =>
  /^(copy|del|dir|erase|md|mkdir|mklink|move|rd|ren|rename|rmdir|type)$/i.test(name);

export function readCmdScript(script: Text): CmdScript {
  const { source, split, holes } = withStandIns(script);
  const wordOf = (token: string): Text =>
    concatAll(
      split(token.replaceAll('"', "")).map((piece) => (typeof piece === "string" ? piece : (holes[piece] ?? ""))),
    );
  const commands: CmdCommand[] = [{ operator: "&", words: [], redirections: [] }];
  let redirecting: string | undefined;
  let isPlain = !/[%!^]/.test(source) && !/[()]/.test(source.replace(/"[^"\n]*"/g, ""));
  for (const token of source.match(TOKEN) ?? []) {
    const command = commands.at(-1);
    if (/^[&|\n]/.test(token)) commands.push({ operator: token, words: [], redirections: [] });
    else if (/^\d?[<>]/.test(token)) redirecting = token.includes("&") ? undefined : token.replace(/^\d/, "");
    else if (redirecting !== undefined) {
      command?.redirections.push({ operator: redirecting, path: wordOf(token) });
      isPlain &&= !token.includes("=");
      redirecting = undefined;
    } else if (command?.words.length === 0) {
      isPlain &&= !KEYWORD.test(token.replace(/^@+/, "")) && !/^[^"]*[/=]|:$/.test(token);
      if (!/^@+$/.test(token)) command.words.push(wordOf(token.replace(/^@+/, "")));
    } else command?.words.push(wordOf(token));
  }
  // POSIX quotes mean nothing to cmd.exe, so a quoted hole may hold syntax like any other.
  const live = holes.filter((hole) => mayHoldSyntax(hole) || hole.quotes !== undefined);
  if (!isPlain) return { commands, unreadable: "" };
  return live.length > 0 ? { commands, unreadable: concatAll(live) } : { commands };
}

export const isNullDevice = (path: Text): boolean => /^(nul|con):?$/i.test(show(path));

export function cmdEffects(script: Text): readonly Effect[] {
  const { commands, unreadable } = readCmdScript(script);
  const effects = new EffectSet();
  let moved = false;
  let displaced = false;
  const located = (path: Text): Text =>
    moved && !/^[A-Za-z]:[\\/]/.test(show(path)) ? concat(SOME_DIRECTORY, "/", path) : path;
  for (const { words, redirections } of commands) {
    for (const { operator, path } of redirections) {
      if (!isNullDevice(path)) effects.add({ kind: operator === "<" ? "read" : "write", path: located(path) });
    }
    const [program, ...args] = words;
    if (program === undefined) continue;
    const name = known(program)?.toLowerCase() ?? "";
    if (/^(cd|chdir|pushd|popd)(?![\w-])/.test(name)) moved = true;
    if (name === "set") {
      const [variable = ""] = splitText(args.find((word) => !show(word).startsWith("/")) ?? "", "=");
      effects.add({ kind: "passenv", name: variable });
      displaced ||=
        known(variable) === undefined ||
        args.some((word) => /path|comspec|NoDefaultCurrent/i.test(show(word).split("=")[0] ?? ""));
    }
    if (isCmdBuiltin(name)) continue;
    if (/[\\/]/.test(show(program))) effects.add({ kind: "spawn", program: located(program) });
    else effects.add({ kind: "spawn", program, ...(displaced && { displaced: "yes" }) });
  }
  if (unreadable !== undefined) effects.addHiddenScript(unreadable);
  return effects.toArray();
}

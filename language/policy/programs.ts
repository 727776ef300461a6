import { memoised } from "../memoised.ts";
import type { Answer } from "../place.ts";
import { known, mayBe, splitText, type Text } from "../text.ts";

const SHELLS = ["sh", "bash", "dash", "zsh", "ksh", "fish", "cmd", "powershell", "pwsh"];
const WINDOWS_EXTENSION = /\.(exe|com|bat|cmd)$/i;

/** Whether a program is named by a path, as opposed to being looked up on the PATH. */
export function isProgramPath(program: string): boolean {
  return program.includes("/") || program.includes("\\");
}

/** The name by which a program is known on any system: `C:\tools\Git.EXE` is `git`. */
export const programName = memoised((program) => {
  const start = Math.max(program.lastIndexOf("/"), program.lastIndexOf("\\")) + 1;
  return program.slice(start).replace(WINDOWS_EXTENSION, "").toLowerCase();
});

/** Whether two bare names find the same program. */
export function isSameProgram(left: string, right: string, windows: boolean): boolean {
  return left === right || (windows && !isProgramPath(left + right) && programName(left) === programName(right));
}

export function isShellProgram(program: Text): Answer {
  const last = splitText(program, /[\\/]/).at(-1) ?? "";
  const name = known(last);
  if (name !== undefined) return SHELLS.includes(programName(name)) ? "yes" : "no";
  return SHELLS.some((shell) => [shell, `${shell}.exe`, `/${shell}`].some((text) => mayBe(last, text)))
    ? "maybe"
    : "no";
}

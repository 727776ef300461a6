// Code that never comes back, as far as its text tells.
import type { ShellList } from "../../language/mod.ts";
import type { Definition } from "./shell.ts";

export function listEndsInExit(list: ShellList, source: string): boolean {
  const last = list.at(-1);
  const [command, another] = last?.first.stages ?? [];
  const isExit = command?.kind === "simple" && command.words[0]?.text === "exit" && !another && !last?.background;
  return isExit && !/\breturn\b/.test(source.slice(list[0]?.start, last?.end));
}

export const endsInExit = ({ node: { body }, code }: Definition): boolean =>
  body.kind === "group" && listEndsInExit(body.body, code.script.source);

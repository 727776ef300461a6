// How much of each script the analysis has followed.
import {
  commandsIn,
  commandsOf,
  lineStarts,
  positionOf,
  type ShellCommand,
  type SourceFile,
} from "../../language/mod.ts";
import type { Fact, ScriptCoverage } from "../facts.ts";
import type { Analysis } from "../solver/analysis.ts";
import { type Code, tablesOf } from "./shell.ts";

type Stretch = ScriptCoverage["unfollowed"][number];

/** Code that the analysis gave up on may call any function, so after a gap nothing is known never to run. */
function whyUnreached(parent: ShellCommand | undefined, hasGap: boolean): string {
  if (hasGap) return "only code that was not followed may lead here";
  return parent?.kind === "function" ? `\`${parent.name}\` is never called` : "no run can reach it";
}

function coverageOf(
  file: SourceFile,
  codes: readonly Code[],
  reached: ReadonlySet<ShellCommand>,
  gaps: readonly Fact[],
): ScriptCoverage {
  const lineAt = (start: number): number => positionOf({ file, start }).line;
  const visit = (
    commands: readonly ShellCommand[],
    found: (command: ShellCommand, parent?: ShellCommand) => boolean,
    parent?: ShellCommand,
  ): void => {
    for (const command of commands) if (found(command, parent)) visit(commandsIn(command), found, command);
  };
  // One file may have been parsed several times, so commands are compared by their places.
  const places = new Set<string>();
  const followedLines = new Set<number>();
  const placeOf = ({ kind, start, end }: ShellCommand): string => `${kind} ${start} ${end}`;
  const trees = [...new Set(codes.map(({ script }) => script))].map(({ body }) => commandsOf(body));
  for (const commands of trees)
    visit(commands, (command) => {
      if (reached.has(command)) places.add(placeOf(command));
      if (reached.has(command) && command.kind !== "function") followedLines.add(lineAt(command.start));
      return reached.has(command);
    });
  const reasons = new Map<number, string>();
  const gapStarts = new Map<number, string>();
  for (const gap of gaps)
    if (gap.kind === "gap" && gap.scriptLine?.file === file) gapStarts.set(gap.scriptLine.start, gap.why);
  for (const commands of trees)
    visit(commands, (command, parent) => {
      if (places.has(placeOf(command))) return true;
      const unreached = whyUnreached(parent, gapStarts.size > 0);
      for (let line = lineAt(command.start); line <= lineAt(command.end - 1); line += 1)
        if (!followedLines.has(line)) reasons.set(line, gapStarts.get(command.start) ?? unreached);
      return false;
    });
  for (const [start, why] of gapStarts) reasons.set(lineAt(start), why);
  const unfollowed: Stretch[] = [];
  for (const [line, reason] of [...reasons].toSorted(([left], [right]) => left - right)) {
    const last = unfollowed.at(-1);
    if (last?.reason === reason && last.to === line - 1) unfollowed[unfollowed.length - 1] = { ...last, to: line };
    else unfollowed.push({ from: line, to: line, reason });
  }
  const lines = lineStarts(file).length - (file.text.endsWith("\n") ? 1 : 0);
  return { file, lines, followed: lines - reasons.size, unfollowed };
}

export function scriptCoverage(analysis: Analysis): ScriptCoverage[] {
  const { codes, reached } = tablesOf(analysis);
  const files = new Set(codes.items.flatMap(({ file, script }) => (file?.text === script.source ? [file] : [])));
  if (files.size === 0) return [];
  const gaps = analysis.finished.flatMap(({ facts }) => facts.filter(({ kind }) => kind === "gap"));
  return [...files].map((file) =>
    coverageOf(
      file,
      codes.items.filter((code) => code.file === file),
      reached,
      gaps,
    ),
  );
}

// The parts of a trial that a task runner has: dependencies, `sources`, several commands on a line, and `--jobs`.
import fc from "fast-check";
import type { CommandLine } from "../../language/mod.ts";
import { branch, statements } from "./statements.ts";
import { surroundingModifiers } from "./top_level.ts";
import { anyOf, fixedFile, type Gen, joined, line, type Lines, maybe, pick, sometimes, weighted } from "./words.ts";

/** `sources` and `generates`. A trial that has them is run twice, so that a command can be skipped. */
export const trackingModifiers = (percent: number): Gen<Lines> =>
  joined(
    maybe(
      percent,
      line`sources ${pick('"a.txt"', '"*.txt"', '"d1/**"', '"d1" "!d1/sub"', '"%{p}"', "~/h.txt", '"new/*"', '"d1/[a"')}`,
    ),
    maybe(percent / 2, anyOf(line`generates "${fixedFile}"`, pick('generates "d2/*.txt"', 'generates "copy"'))),
  );

const prepare = pick("prepare", "prepare", '"prepare -u=two"', '"prepare -u=prod"', '"prepare -u=%{s}"');
const dependency = weighted(
  [8, prepare],
  [6, pick("verify")],
  [3, pick("helper", '"helper -u=prod"')],
  [1, pick('"prepare -bogus=1"')],
);
const needsOf = (each: Gen): Gen => line`needs ${each}${sometimes(50, line` ${each}`, "")}`;

/** A command that others need. */
export interface Task {
  readonly name: string;
  readonly modifiers: Lines;
  readonly body: Lines;
}

export interface Tasks {
  /** Modifiers of `main`. */
  readonly needs: Lines;
  readonly commands: readonly Task[];
  readonly followedBy?: readonly CommandLine[];
  readonly jobs?: number;
}

const PREPARE_ARGUMENT = 'arg u type string default "two" end';
const task = (name: string, modifiers: Gen<Lines>, body: Gen<Lines>): Gen<Task> =>
  fc.record({ name: fc.constant(name), modifiers, body });
const anyBody = statements({ depth: 1, inLoop: false, calls: undefined }, 3);
const anyModifiers = joined(
  maybe(10, pick('dir "d1"', 'env STAGE "prod"')),
  trackingModifiers(20),
  surroundingModifiers,
);

const inTurn: Gen<Tasks> = fc.record({
  needs: maybe(75, needsOf(dependency)),
  commands: fc.tuple(
    task("prepare", joined(maybe(100, pick(PREPARE_ARGUMENT)), anyModifiers), anyBody),
    task("verify", joined(maybe(60, needsOf(prepare)), anyModifiers), anyBody),
  ),
  followedBy: sometimes<readonly CommandLine[] | undefined, undefined>(
    25,
    pick([{ name: "verify", words: [] }], [{ name: "prepare", words: ["-u=prod"] }], [{ name: "prepare", words: [] }]),
    undefined,
  ),
});

/** Jobs share no file, so they cannot race. */
const together: Gen<Tasks> = fc.record({
  needs: maybe(100, pick("needs prepare verify", "needs verify prepare")),
  commands: fc.tuple(
    task("prepare", maybe(100, pick(PREPARE_ARGUMENT)), joined(branch(1), branch(1))),
    task("verify", maybe(25, pick("needs prepare")), joined(branch(2), branch(2))),
  ),
  jobs: fc.constant(2),
});

export const tasks: Gen<Tasks> = weighted<Tasks>(
  [70, fc.constant({ needs: [], commands: [] })],
  [25, inTurn],
  [5, together],
);

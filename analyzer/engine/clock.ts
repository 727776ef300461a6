// Time in a simulation, where only sleeping takes any. It is kept only inside a `timeout`.
import { toNumber } from "../../language/mod.ts";
import { CLOCK } from "./cells.ts";
import { derive } from "./holes.ts";
import type { Trial } from "./trial.ts";
import { concrete } from "./values.ts";

export function now(trial: Trial): number | undefined {
  const time = concrete(trial.read(CLOCK) ?? 0);
  return time === undefined ? undefined : toNumber(time);
}

export function elapse(trial: Trial, seconds: number | undefined): void {
  const { deadline } = trial.context;
  if (!deadline || seconds === 0) return;
  const before = now(trial);
  const after = before === undefined || seconds === undefined ? undefined : before + seconds;
  const isCertain = after !== undefined && after > deadline.latest;
  if (after === undefined || after >= deadline.earliest) {
    trial.write(
      CLOCK,
      deadline.earliest === deadline.latest ? deadline.latest : derive(trial, [], { alphabet: "number" }),
    );
    if (isCertain) trial.fail("timeout_exceeded", "the time limit ends first", { interrupts: true });
    trial.mayFail("timeout_exceeded", "the time limit may end first", { interrupts: true });
  }
  trial.write(CLOCK, after ?? derive(trial, [], { alphabet: "number" }));
}

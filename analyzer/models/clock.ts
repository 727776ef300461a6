// Time in a simulation, where only sleeping takes any. It is kept only inside a `timeout`.
import { toNumber } from "../../language/mod.ts";
import { CLOCK } from "../domain/locations.ts";
import { concrete } from "../domain/values.ts";
import type { Case } from "../solver/case.ts";
import { derive } from "../solver/holes.ts";

export function now(current: Case): number | undefined {
  const time = concrete(current.read(CLOCK) ?? 0);
  return time === undefined ? undefined : toNumber(time);
}

export function elapse(current: Case, seconds: number | undefined): void {
  const { deadline } = current.context;
  if (!deadline || seconds === 0) return;
  const before = now(current);
  const after = before === undefined || seconds === undefined ? undefined : before + seconds;
  const isCertain = after !== undefined && after > deadline.latest;
  if (after === undefined || after >= deadline.earliest) {
    current.write(
      CLOCK,
      deadline.earliest === deadline.latest ? deadline.latest : derive(current, [], { alphabet: "number" }),
    );
    if (isCertain) current.fail("timeout_exceeded", "the time limit ends first", { interrupts: true });
    current.mayFail("timeout_exceeded", "the time limit may end first", { interrupts: true });
  }
  current.write(CLOCK, after ?? derive(current, [], { alphabet: "number" }));
}

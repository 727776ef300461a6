// The two things that the page runs: a command, and the tests.
import { placeText } from "../output/mod.ts";
import { type ServedFile, testServed } from "../serve/mod.ts";
import { excuseOf, failureText, type ReportedTest } from "../test/mod.ts";
import { KEPT_OUTPUT, type RunEvent, type TestEvent } from "./api.ts";
import { prepareExec } from "./exec.ts";
import type { Backlog, Job } from "./job_socket.ts";

/** Holds no more output than the page would keep, and drops the oldest: the end is what tells why a run failed. */
function latestOutput(): Backlog<RunEvent> {
  let events: RunEvent[] = [];
  let size = 0;
  const sizeOf = (event: RunEvent | undefined): number => (event && "msg" in event ? event.msg.length : 0);
  function trim(): void {
    let start = 0;
    const isOver = (): boolean => events.length - start > KEPT_OUTPUT.lines || size > KEPT_OUTPUT.characters;
    for (; isOver(); start += 1) size -= sizeOf(events[start]);
    if (start > 0) events = [{ kind: "gap" }, ...events.slice(start)];
  }
  return {
    add(event) {
      // Keep one character more than the page shows, so that it can tell that the line was cut.
      const kept =
        event.kind === "out" || event.kind === "err"
          ? { ...event, msg: event.msg.slice(-KEPT_OUTPUT.ofOneLine - 1) }
          : event;
      events.push(kept);
      size += sizeOf(kept);
      if (events.length > 2 * KEPT_OUTPUT.lines || size > 2 * KEPT_OUTPUT.characters) trim();
    },
    take() {
      trim();
      size = 0;
      return events.splice(0);
    },
  };
}

export function commandJob(served: ServedFile, body: unknown): Job<RunEvent> {
  const revision = served.revision();
  const run = prepareExec(served, body);
  return {
    revision,
    backlog: latestOutput(),
    run: (emit, interrupts, confirm) => run({ emit, output: emit, confirm }, interrupts),
  };
}

function testEvent(result: ReportedTest): TestEvent {
  const { test, status, ms, error, output } = result;
  return {
    kind: "test",
    name: test.name,
    status,
    ms: Math.round(ms),
    where: placeText((status === "fail" && error?.span) || test.span),
    detail: status === "fail" ? failureText(result) : (excuseOf(result) ?? ""),
    output,
  };
}

export function testJob(served: ServedFile, body: unknown): Job<TestEvent> {
  const revision = served.revision();
  // A file that does not load is a refusal here, so that the last results stay.
  served.program();
  const events: TestEvent[] = [];
  return {
    revision,
    backlog: { add: (event) => void events.push(event), take: () => events.splice(0) },
    async run(emit, interrupts) {
      const { ok, tally, document } = await testServed(served, body, interrupts, (test) => emit(testEvent(test)));
      emit({ kind: "summary", ok, tally, isEmpty: document.files.every(({ tests }) => tests.length === 0) });
    },
  };
}

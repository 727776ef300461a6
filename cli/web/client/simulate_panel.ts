import type { Command, ProgramReply, Reason, SimulatedOp, SimulatedRun, SimulateReply, SourceReply } from "../api.ts";
import { type ArgumentFields, argumentFields } from "./arguments.ts";
import { badge, changeDetector, field, fill, h, type Panel, problem, prose, select, type Tone } from "./dom.ts";
import { createHostForm } from "./host_form.ts";
import { requestJson } from "./requests.ts";

const TONES: Readonly<Record<string, Tone>> = { WILL_RUN: "safe", MIGHT_FAIL: "med", WILL_FAIL: "high" };
/** How long typing must pause before the verdicts are worked out again. */
const PAUSE_MS = 150;

const verdictBadge = (verdict: string): HTMLElement => badge(TONES[verdict] ?? "idle", verdict);
const reason = ({ kind, message }: Reason): HTMLElement =>
  h("p", { class: "reason" }, h("b", {}, kind), " ", prose(message));

function opTree(ops: readonly SimulatedOp[], source: SourceReply): HTMLElement {
  const item = (op: SimulatedOp): HTMLElement => {
    const text = source.files.find(({ file }) => file === op.file)?.lines[op.line - 1]?.trim() ?? op.op;
    const place = h(
      "span",
      { class: "none", title: op.file },
      `${op.reached === "maybe" ? "if reached · " : ""}line ${op.line}`,
    );
    // A block only repeats the reasons of what it holds.
    const isLeaf = op.children.every((child) => child.reasons.length === 0);
    return h(
      "li",
      { class: TONES[op.verdict] ?? "idle" },
      h("div", { class: "op" }, verdictBadge(op.verdict), h("code", {}, text), place),
      isLeaf && [op.reasons.map(reason), op.fix && h("p", { class: "reason muted" }, "Fix: ", prose(op.fix))],
      op.children.length > 0 && opTree(op.children, source),
    );
  };
  return h("ul", { class: "plain ops" }, ops.map(item));
}

function runCard(run: SimulatedRun, source: SourceReply, isAlone: boolean): HTMLElement {
  return h(
    "details",
    { class: `card toned ${TONES[run.verdict] ?? "idle"}`, open: isAlone || run.verdict !== "WILL_RUN" },
    h("summary", {}, h("b", {}, run.command), " ", verdictBadge(run.verdict)),
    run.preflight.map(reason),
    opTree(run.ops, source),
  );
}

function verdictCounts(runs: readonly SimulatedRun[]): HTMLElement[] {
  return Object.entries(TONES).flatMap(([verdict, tone]) => {
    const { length } = runs.filter((run) => run.verdict === verdict);
    return length > 0 ? badge(tone, `${length} ${verdict}`) : [];
  });
}

export function createSimulatePanel(program: () => Promise<ProgramReply>): Panel {
  let commands: readonly Command[] = [];
  let source: SourceReply = { files: [] };
  let fields: ArgumentFields | undefined;
  let latest = new AbortController();
  let timer: number | undefined;
  const chooser = select([]);
  const args = h("div");
  const host = createHostForm();
  const form = h("form", { class: "card" }, field("Command", chooser), args, host.element);
  const tally = h("p", { class: "tally", role: "status" });
  const results = h("div");
  const stage = h("div", { class: "stage", role: "region", "aria-label": "Verdicts" }, tally, results);
  const [haveCommandsChanged, haveVerdictsChanged] = [changeDetector(), changeDetector()];

  async function simulate(): Promise<void> {
    latest.abort();
    const { signal } = (latest = new AbortController());
    try {
      const body = { command: chooser.value || undefined, args: fields?.values(), fixture: host.value() };
      const { runs } = (await requestJson<SimulateReply>("/api/simulate", body, signal)).report;
      if (!haveVerdictsChanged([runs, source])) return;
      fill(tally, runs.length > 0 ? verdictCounts(runs) : "This file has no public commands.");
      fill(
        results,
        runs.map((run) => runCard(run, source, runs.length === 1)),
      );
    } catch (error) {
      if (signal.aborted || !haveVerdictsChanged(String(error))) return;
      fill(tally);
      fill(results, problem(error));
    }
  }

  function drawArguments(): void {
    const command = commands.find(({ name }) => name === chooser.value);
    fields = command && argumentFields(command, true);
    fill(args, fields?.elements);
  }

  chooser.addEventListener("input", drawArguments);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => void simulate(), PAUSE_MS);
  });

  return {
    element: h("div", { class: "split" }, form, stage),
    async show() {
      const [reply, files] = await Promise.all([program(), requestJson<SourceReply>("/api/source")]);
      source = files;
      if (haveCommandsChanged(reply.commands)) {
        ({ commands } = reply);
        const chosen = chooser.value;
        fill(
          chooser,
          h("option", { value: "" }, "every command"),
          commands.map(({ name }) => h("option", { selected: name === chosen }, name)),
        );
        drawArguments();
      }
      await simulate();
    },
  };
}

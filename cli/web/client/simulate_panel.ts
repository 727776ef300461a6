import type { Command, SimulatedRun, SimulateReply, VerdictLine } from "../api.ts";
import { type ArgumentFields, createArgumentFields } from "./arguments.ts";
import {
  badge,
  changeDetector,
  field,
  fill,
  h,
  type Panel,
  problem,
  prose,
  readable,
  select,
  type Tone,
} from "./dom.ts";
import { createHostForm } from "./host_form.ts";
import { latestReply } from "./requests.ts";

const TONES: Readonly<Record<string, Tone>> = { WILL_RUN: "safe", MIGHT_FAIL: "med", WILL_FAIL: "high" };
/** How long typing must pause before the verdicts are worked out again. */
const PAUSE_MS = 150;

const verdictBadge = (verdict: string): HTMLElement => badge(TONES[verdict] ?? "idle", verdict);
const note = (text: string): HTMLElement => h("p", { class: "reason" }, prose(text));

function verdictTree(lines: readonly VerdictLine[]): HTMLElement {
  const item = ({ verdict, text, remarks, notes, children }: VerdictLine): HTMLElement =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "op" },
        verdictBadge(verdict),
        h("code", {}, readable(text)),
        h("span", { class: "none" }, remarks.join(" · ")),
      ),
      notes.map(note),
      children.length > 0 && verdictTree(children),
    );
  return h("ul", { class: "plain ops" }, lines.map(item));
}

function runCard({ command, verdict, lines, notes }: SimulatedRun, isAlone: boolean): HTMLElement {
  return h(
    "details",
    { class: `card toned ${TONES[verdict] ?? "idle"}`, open: isAlone || verdict !== "WILL_RUN" },
    h("summary", {}, h("b", {}, command), " ", verdictBadge(verdict)),
    verdictTree(lines),
    notes.map(note),
  );
}

export function createSimulatePanel(): Panel {
  let commands: readonly Command[] = [];
  let timer: number | undefined;
  const fieldsByCommand = new Map<string, ArgumentFields>();
  const chooser = select([]);
  const args = h("div");
  const host = createHostForm();
  const form = h("form", { class: "card" }, field("Command", chooser), args, host.element);
  const closing = h("div", { class: "tally", role: "status" });
  const results = h("div");
  const stage = h("div", { class: "stage", role: "region", "aria-label": "Verdicts" }, closing, results);
  const [haveNamesChanged, haveVerdictsChanged] = [changeDetector(), changeDetector()];
  const ask = latestReply<SimulateReply>("/api/simulate");

  async function simulate(): Promise<void> {
    try {
      const command = chooser.value || undefined;
      const reply = await ask({ command, args: fieldsByCommand.get(chooser.value)?.values(), ...host.value() });
      if (!reply || !haveVerdictsChanged(reply.outline)) return;
      const { runs } = reply.outline;
      fill(
        closing,
        reply.outline.closing.map((line) => h("p", {}, prose(line))),
      );
      fill(
        results,
        runs.map((run) => runCard(run, runs.length === 1)),
      );
    } catch (error) {
      if (!haveVerdictsChanged(String(error))) return;
      fill(closing);
      fill(results, problem(error));
    }
  }

  function drawArguments(): void {
    const command = commands.find(({ name }) => name === chooser.value);
    if (!command) return fill(args);
    const fields = fieldsByCommand.get(command.name) ?? createArgumentFields(true);
    fieldsByCommand.set(command.name, fields);
    fields.update(command);
    if (args.firstChild !== fields.element) fill(args, fields.element);
  }

  chooser.addEventListener("input", drawArguments);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => void simulate(), PAUSE_MS);
  });

  return {
    element: h("div", { class: "split" }, form, stage),
    async show(program) {
      ({ commands } = await program);
      const [names, chosen] = [commands.map(({ name }) => name), chooser.value];
      if (haveNamesChanged(names)) {
        const options = names.map((name) => h("option", { selected: name === chosen }, name));
        fill(chooser, h("option", { value: "" }, "every command"), options);
      }
      drawArguments();
      await simulate();
    },
  };
}

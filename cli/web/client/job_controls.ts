// The Run and Stop buttons and the status beside them, for a command and for the tests alike.
import type { QuestionMessage } from "../api.ts";
import { badge, fill, h, problem, type Tone } from "./dom.ts";
import { questionCard } from "./question.ts";
import { type Job, NO_ANSWER, openJob } from "./requests.ts";
import { isCurrent, noteRevision, onRevisionChange } from "./revision.ts";

export interface Status {
  readonly tone: Tone;
  readonly text: string;
}

export interface JobSpec<Event> {
  /** The label of the button that starts it. */
  readonly label: string;
  readonly path: string;
  /** Gives the request. Submitting the form that holds the controls calls it. */
  request(): object;
  /** The server has taken the request, so the last results can go. */
  begin(): void;
  /** Shows events, and gives the final status if they hold it. */
  receive(events: readonly Event[], wasStopped: boolean): Status | undefined;
  onStatus?(status: Status): void;
}

export interface JobControls {
  readonly elements: readonly HTMLElement[];
  /** Holds the server's words if it refuses the request, and the questions of a run. */
  readonly notice: HTMLElement;
  hasRun(): boolean;
  isRunning(): boolean;
  /** Tells whether there was anything to stop. */
  stop(): boolean;
}

/** A held key or a double click submits the form only once, even if the work has ended in between. */
function ignoreRepeats(form: HTMLFormElement): void {
  const ignoreIf = (isRepeat: boolean, event: Event): void => {
    if (!isRepeat) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event: MouseEvent): void =>
    ignoreIf(event.detail > 1 && event.target instanceof HTMLButtonElement, event);
  form.addEventListener("click", onClick, { capture: true });
  form.addEventListener("keydown", (event) => ignoreIf(event.repeat && event.key === "Enter", event), {
    capture: true,
  });
}

export function createJobControls<Event>(form: HTMLFormElement, spec: JobSpec<Event>): JobControls {
  const startButton = h("button", { class: "primary" }, spec.label);
  const stopButton = h("button", { type: "button", disabled: true }, "Stop");
  const shown = h("span", { role: "status" });
  const notice = h("div");
  let job: Job | undefined;
  let wasStopped = false;
  let status: Status | undefined;
  let revision: string | undefined;

  function report(next = status): void {
    if (!(status = next)) return;
    const isStale = !job && revision !== undefined && !isCurrent(revision);
    const tone = isStale ? "idle" : status.tone;
    fill(shown, badge(tone, status.text), isStale && [" ", badge("med", "stale: the file has changed since")]);
    spec.onStatus?.({ ...status, tone });
  }

  function showQuestion({ question }: QuestionMessage): void {
    if (notice.contains(document.activeElement)) startButton.focus();
    fill(notice, question !== null && questionCard(question, (id, isYes) => job?.answer(id, isYes)));
    if (!wasStopped)
      report(question ? { tone: "med", text: "waiting for an answer" } : { tone: "low", text: "running" });
  }

  async function run(): Promise<void> {
    let outcome: Status | undefined;
    let complaint = NO_ANSWER;
    wasStopped = false;
    job = openJob<Event>(spec.path, spec.request(), (message) => {
      if ("events" in message) outcome = spec.receive(message.events, wasStopped) ?? outcome;
      else if ("question" in message) showQuestion(message);
      else if ("error" in message) complaint = message.error;
      else {
        noteRevision((revision = message.revision));
        spec.begin();
      }
    });
    fill(notice);
    report({ tone: "low", text: "running" });
    // A disabled button would drop the keyboard's focus.
    startButton.ariaDisabled = "true";
    stopButton.disabled = false;
    await job.closed;
    job = undefined;
    if (document.activeElement === stopButton) startButton.focus();
    startButton.ariaDisabled = "false";
    stopButton.disabled = true;
    stopButton.textContent = "Stop";
    if (!outcome) fill(notice, problem(complaint));
    report(outcome ?? { tone: "high", text: "failed" });
  }

  function stop(): boolean {
    if (!job) return false;
    job.stop();
    wasStopped = true;
    stopButton.textContent = "Kill";
    report({ tone: "med", text: "stopping" });
    return true;
  }

  ignoreRepeats(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!job) void run();
  });
  stopButton.addEventListener("click", stop);
  // Leaving the page ends the work.
  window.addEventListener("beforeunload", (event) => job && event.preventDefault());
  onRevisionChange(report);
  return {
    elements: [startButton, stopButton, shown],
    notice,
    hasRun: () => status !== undefined,
    isRunning: () => job !== undefined,
    stop,
  };
}

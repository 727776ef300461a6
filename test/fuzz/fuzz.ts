import { runInNewContext } from "node:vm";
import { readCorpus, scriptsIn } from "./corpus.ts";
import { examineFile, examineScript, type Examined } from "./examine.ts";
import { importTrial } from "./imports.ts";
import { createRandom, gatherMaterial, mutate, mutateCharacters } from "./mutate.ts";
import { examineScriptFile, mutantScript } from "./script_files.ts";

/** Inputs are small and take milliseconds, so one that takes this long will not end. */
const HANG_MS = 20_000;

export interface Fault {
  readonly index: number;
  readonly input: string;
  readonly error: Error;
}

export interface FuzzOptions {
  readonly count: number;
  readonly seed: number;
  readonly first?: number;
  /** The inputs are shell script files, in place of `.perch` files and their `shell` ops. */
  readonly scriptFiles?: boolean;
  /** The inputs are what `--import` reads. */
  readonly imports?: boolean;
  /** Gets the first fault of each kind. */
  readonly onFault: (fault: Fault) => void;
}

export function describeFault({ index, input, error }: Fault): string {
  return `input ${index}: ${error.message}\n${error.stack
    ?.match(/^ +at .*/gm)
    ?.slice(0, 8)
    .join("\n")}\n${JSON.stringify(input)}\n`;
}

interface Trial {
  readonly input: string;
  readonly examine: () => Examined | undefined;
}

/** Gives the function that makes each input: four in five are files, and the rest shell scripts. */
function createTrials(seed: number): (index: number) => Trial {
  const corpus = readCorpus();
  const texts = corpus.map(({ path, files }) => files[path]);
  const [material, scripts] = [gatherMaterial(texts), scriptsIn(texts)];
  return (index) => {
    const random = createRandom(seed, index);
    if (index % 5 < 4) {
      const sample = random.pick(corpus);
      const input = mutate(sample.files[sample.path], random, material);
      return { input, examine: () => examineFile(input, sample) };
    }
    let input = Array.from({ length: 1 + random.below(3) }, () => random.pick(scripts)).join(
      random.pick([";", " | ", " && ", "\n"]),
    );
    for (let rounds = 1 + random.below(5); rounds > 0; rounds--) input = mutateCharacters(input, random);
    return { input, examine: () => examineScript(input, random.below(input.length + 1)) };
  };
}

function scriptTrial(seed: number, index: number): Trial {
  const input = mutantScript(createRandom(seed, index));
  return { input, examine: () => examineScriptFile(input) };
}

/** Examines mutants of the corpus, and counts the outcomes. */
export function fuzz({ count, seed, first = 0, scriptFiles, imports, onFault }: FuzzOptions) {
  const trialAt = imports
    ? (index: number) => importTrial(createRandom(seed, index), index)
    : scriptFiles
      ? (index: number) => scriptTrial(seed, index)
      : createTrials(seed);
  const totals = { faults: 0, loaded: 0, safe: 0 };
  const kinds = new Set<string>();
  let index = first;

  // Only a script's timeout can interrupt synchronous code. Each use starts a thread, so it guards a second of inputs.
  function batch(): void {
    for (const until = Date.now() + 1000; index < first + count && Date.now() < until; index++) {
      const outcome = trialAt(index).examine();
      if (outcome?.loaded) totals.loaded++;
      if (outcome?.safe) totals.safe++;
    }
  }
  for (let timeout = HANG_MS; index < first + count;) {
    const before = process.cpuUsage();
    try {
      runInNewContext("batch()", { batch }, { timeout, displayErrors: false });
    } catch (error) {
      // On a busy machine the time may run out before much work is done.
      if (error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" && process.cpuUsage(before).user / 1000 < HANG_MS / 2) {
        timeout *= 2;
        continue;
      }
      totals.faults++;
      const kind = error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? `hang ${index}` : /^ +at .*/m.exec(error.stack)?.[0];
      if (!kinds.has(kind)) onFault({ index, input: trialAt(index).input, error });
      kinds.add(kind);
      index++;
    }
  }
  return totals;
}

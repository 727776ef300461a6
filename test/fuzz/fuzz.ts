import { setFlagsFromString } from "node:v8";
import { createContext, Script } from "node:vm";
import { readCorpus, scriptsIn } from "./corpus.ts";
import { examineFile, examineScript, type Examined } from "./examine.ts";
import { createRandom, gatherMaterial, mutate, mutateCharacters } from "./mutate.ts";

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
  /** Gets the first fault of each kind. */
  readonly onFault: (fault: Fault) => void;
}

export function describeFault({ index, input, error }: Fault): string {
  return `input ${index}: ${error.message}\n${error.stack
    ?.match(/^ +at .*/gm)
    ?.slice(0, 8)
    .join("\n")}\n${JSON.stringify(input)}\n`;
}

/** Examines mutants of the corpus: four in five are files, and the rest shell scripts. */
export function fuzz({ count, seed, first = 0, onFault }: FuzzOptions) {
  // As the command line does: the analyzer follows up to 1,000 nested calls.
  setFlagsFromString("--stack-size=7000");
  const corpus = readCorpus();
  const texts = corpus.map(({ path, files }) => files[path]);
  const [material, scripts] = [gatherMaterial(texts), scriptsIn(texts)];
  // Only a script's timeout can interrupt synchronous code.
  const [guard, context] = [new Script("job()"), createContext({})];
  const totals = { faults: 0, loaded: 0, safe: 0 };
  const kinds = new Set<string>();

  for (let index = first; index < first + count; index++) {
    const random = createRandom(seed, index);
    let input: string;
    if (index % 5 === 4) {
      input = Array.from({ length: 1 + random.below(3) }, () => random.pick(scripts)).join(
        random.pick([";", " | ", " && ", "\n"]),
      );
      for (let rounds = 1 + random.below(5); rounds > 0; rounds--) input = mutateCharacters(input, random);
      context.job = () => examineScript(input, random.below(input.length + 1));
    } else {
      const { path, files } = random.pick(corpus);
      input = mutate(files[path], random, material);
      context.job = () => examineFile(input, { path, files });
    }
    try {
      const outcome: Examined | undefined = guard.runInContext(context, { timeout: HANG_MS, displayErrors: false });
      if (outcome?.loaded) totals.loaded++;
      if (outcome?.safe) totals.safe++;
    } catch (error) {
      totals.faults++;
      const kind = /^\s+at .*/m.exec(error.stack)?.[0] ?? error.message;
      if (!kinds.has(kind)) onFault({ index, input, error });
      kinds.add(kind);
    }
  }
  return totals;
}

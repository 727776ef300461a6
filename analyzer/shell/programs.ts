// A command that starts a program.
import {
  concat,
  holesOf,
  isLoose,
  known,
  loneHole,
  mayBeEmpty,
  originsOf,
  Pattern,
  piecesOf,
  prefixOf,
  show,
  type Text,
} from "../../language/mod.ts";
import { PROGRAM_RAN } from "../domain/locations.ts";
import { AFTER_FAILURE } from "../models/programs/origins.ts";
import { systemProgramName } from "../models/programs/start_program.ts";
import { isSilent, passesOn, traitsOf } from "../models/programs/table/mod.ts";
import { isAmong } from "../models/programs/words.ts";
import { withVerified } from "../solver/holes.ts";
import { forgetAnswers } from "./answers.ts";
import { describeProgram } from "./builtins/lookup.ts";
import { type Command, EITHER, endsWith, type Outcome } from "./command.ts";
import { channelOf, leaveInput, pendingInput, plainPath, write } from "./descriptors.ts";
import { writeError } from "./error_output.ts";
import { type Field, withoutVanished, withWildcards } from "./fields.ts";
import { assignedSearchPath, hostOutput } from "./host_questions.ts";
import { copiesInput, filtered, PRINTS_A_PATH, trustedOutput } from "./program_output.ts";
import { ProgramStart } from "./program_start.ts";
import { simulatedEnd } from "./simulation/programs.ts";
import { hasLowLimit } from "./sudden_ends.ts";
import { noteSurprise } from "./surprising_output.ts";
import { mayTurnIntoDescriptor, mayTurnIntoOption } from "./words_as_syntax.ts";

const PATH_TOOLS = "basename dirname";

function mayBeOption(word: Text): boolean {
  const [first = ""] = piecesOf(word);
  return typeof first === "string" ? first.startsWith("-") : !first.directory;
}

/** Whether a line of output promises more than unknown text does. */
const hasKnownPart = (line: Text): boolean =>
  !isLoose(line) && piecesOf(line).some((piece) => typeof piece === "string" && piece !== "\n");

/** No file has the empty name, so a tool that is to make one fails. */
const isGivenNoName = (name: string, args: readonly Text[]): boolean =>
  isAmong(name, "mkdir install cp mv ln") && args.at(-1) === "" && !/^-(?![dp]$|-$)/.test(show(args.at(-2) ?? ""));

const asksForHelp = ([first]: readonly Text[]): boolean => first === "--help" || first === "--version";

/** An answer that the table of programs cannot give. */
function exactOutcome(
  command: Command,
  name: string,
  args: readonly Text[],
  input: Text | undefined,
  expected: Text,
): Outcome | undefined {
  if ((name === "true" || name === "false") && !asksForHelp(args)) return endsWith(name === "true" ? 0 : 1);
  if (isGivenNoName(name, args)) {
    writeError(command);
    return endsWith("failed");
  }
  if (name === "which" && args.length === 1 && !prefixOf(args[0] ?? "").startsWith("-")) {
    // `which` may itself be missing.
    command.mayFail = true;
    return endsWith(describeProgram(command, args[0] ?? "") ? 0 : "failed");
  }
  const fact = hostOutput(command, name, args);
  const result =
    fact === undefined ? filtered(command, name, args, input, expected) : { output: concat(fact, "\n"), status: 0 };
  if (!result) return undefined;
  write(command, result.output);
  return endsWith(result.status);
}

/** Whether a script would see a difference between this output and none. */
function isMissedOnFailure(command: Command, name: string, args: readonly Field[], output: Text): boolean {
  const alwaysPrints =
    traitsOf(name).alwaysPrints && args.every(({ text, splits }) => !splits && /^[-+]/.test(show(text)));
  if (alwaysPrints || mayBeEmpty(output) || holesOf(output).some(({ digestOf }) => digestOf)) return false;
  return channelOf(command, 1).kind === "stream";
}

/** Whether the script has set a PATH on which even the system's own programs may not be found. */
function mayLackSystemPath(command: Command): boolean {
  if (!command.analysis.locations.watch("PATH")) return false;
  const isWhole = (path: Text): boolean =>
    /(?:^|:)\/usr\/bin(?::|$)/.test(show(path)) || originsOf(path).some(({ name }) => name === "PATH");
  return !assignedSearchPath(command).texts.every(isWhole);
}

/** The table describes a system program wherever it lies, but only `/bin` and `/usr/bin` are taken to have one. */
const isOptionalPlace = (program: Text): boolean => /^\/(?!(?:usr\/)?bin\/[^/]+$)/.test(known(program) ?? "");

/** The words by which a program's output is judged. Where that output is exact, a descriptor among them must show as one. */
function wordsForOutput(command: Command, name: string, args: readonly Text[]): readonly Text[] {
  if (channelOf(command, 1).kind !== "stream" || !(isSilent(name, args) || copiesInput(name, args))) return args;
  if (args.some((word) => mayTurnIntoOption(word) || mayTurnIntoDescriptor(word))) noteSurprise(command);
  return args.map((word) => plainPath(command.current, word));
}

export function runProgram(command: Command, fields: readonly Field[]): Outcome {
  const { current } = command;
  const name = systemProgramName(fields[0]?.text ?? "");
  // After `sudo`, a word that may turn out to be no word decides which program starts.
  const argv = (passesOn(name) ? withoutVanished(command, fields) : fields).map(({ text }) =>
    withVerified(current, withWildcards(text)),
  );
  const [program = "", ...args] = argv;
  if (/^(?:\/.*\/)?[^/]*[*?[][^/]*$/.test(known(program) ?? "") && known(fields[0]?.text ?? "") === undefined)
    current.emit({ kind: "opaque", what: `the program that ${show(program)} matches` });
  command.mayNotRun ||= show(program).includes("/") ? isOptionalPlace(program) : mayLackSystemPath(command);
  command.mayNotRun ||= hasLowLimit(command, current.state);
  const pending = pendingInput(command);
  const input = pending === undefined ? undefined : withVerified(current, pending);
  const start = new ProgramStart(current, { captures: false, wanted: "all" }, command);
  start.fields = fields;
  const expected = start.program(argv, input, start.site());
  const mayRead = pending !== undefined && (start.scriptStatus !== undefined || !isAmong(name, PRINTS_A_PATH));
  if (mayRead && known(pending) !== "") leaveInput(command, 0, pending, "");
  if (start.simulated)
    return simulatedEnd(command, start, start.simulated, argv, expected, () =>
      exactOutcome(command, name, args, input, expected),
    );
  const exact = start.scriptStatus ? undefined : exactOutcome(command, name, args, input, expected);
  if (exact) return exact;
  current.mark(PROGRAM_RAN);
  forgetAnswers(command);
  // What it starts may be stopped halfway.
  if (name === "timeout") noteSurprise(command);
  const { hasReadFiles } = start;
  const given = { args: wordsForOutput(command, name, args), input, hasReadFiles };
  const output = start.scriptStatus && expected === "" ? "" : trustedOutput(command, name, given, expected);
  // `basename` refuses a third word.
  const mayRefuse = mayBeOption(args[0] ?? "") || (name === "basename" && fields.some(({ splits }) => splits));
  // A filter's output is doubted or sure. A starter may fail before the filter starts.
  const isFilter = hasReadFiles || (mayRead && !(passesOn(name) && loneHole(output)));
  const isMissed =
    (!isAmong(name, PATH_TOOLS) || (mayRefuse && hasKnownPart(output))) &&
    !isFilter &&
    isMissedOnFailure(command, name, fields.slice(1), output);
  // Output that is unknown already stands for an error message in the same stream too.
  const explainFailure = (): void => {
    const isCovered = !isMissed && typeof output !== "string" && channelOf(command, 1) === channelOf(command, 2);
    if (!start.scriptStatus && !isCovered) writeError(command);
  };
  if (start.scriptStatus === "failed" || ((isMissed || start.verifiedOnSuccess.length > 0) && current.either())) {
    write(
      command,
      isMissed ? new Pattern([], [{ source: "program", name: AFTER_FAILURE + name, span: current.site.span }]) : output,
    );
    explainFailure();
    return endsWith("failed");
  }
  start.succeed();
  write(command, output);
  const isPlainPath = isAmong(name, PATH_TOOLS) && args.length === 1 && !mayRefuse;
  if (isMissed || start.verifiedOnSuccess.length > 0 || isPlainPath) return endsWith(0);
  explainFailure();
  return EITHER;
}

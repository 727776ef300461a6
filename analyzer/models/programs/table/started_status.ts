// How the status of a program comes back through the program that starts it.
import { show, type Text } from "../../../../language/mod.ts";
import type { Call } from "../call.ts";
import type { Repeater, Site, Start, StatusAfter } from "../site.ts";
import { baseName, isAmong, literal } from "../words.ts";

/** The site of a start whose output and status are passed on, for a starter that does not always do so. */
export function directly(call: Call): Partial<Site> {
  return call.files?.isSure ? { isDirect: true } : {};
}

const FAILS_ON_PURPOSE = /\bexit +[1-9$]|(?:^|[;&|\n])\s*false\b/;

function mayFailByStatus(call: Call, [program = ""]: readonly Text[]): void {
  call.files?.mayFail(`${call.label} fails if \`${show(baseName(program))}\` ends with a status other than 0`);
}

/** The starter fails if the program does, but the program may not start, or not as the simulation would follow it. */
export function mayFailWith(call: Call, argv: readonly Text[]): void {
  if (!call.files?.isSure || call.site.isDirect) return;
  const [program = "", ...args] = argv;
  const name = literal(baseName(program));
  const words = args.map(show);
  const isFailingScript = isAmong(name, "sh bash dash") && words.some((word) => FAILS_ON_PURPOSE.test(word));
  if (name === "false" || isFailingScript || call.files.isProbe(name, words)) mayFailByStatus(call, argv);
}

/** Only a simulation has one, and only for a starter that is itself sure to start. */
export function repeaterOf(call: Call, statusAfter: StatusAfter): Repeater | undefined {
  return call.files?.isSure ? call.site.follower.repeater?.(statusAfter) : undefined;
}

/** The start of a program that gets no input. */
export function startOf(call: Call, argv: readonly Text[]): Start {
  return (isSure) => call.start(argv, isSure ? directly(call) : {}, "");
}

/**
 * For a starter that does not know how often it starts its program, and fails if that does. `run` says what the starts
 * may do, and the `samples` are command lines that stand for them.
 */
export function withSamples(
  call: Call,
  repeater: Repeater,
  samples: readonly (readonly Text[])[],
  run: () => Text,
): Text {
  const { output, hasFailed } = repeater.perhaps(
    samples.map((argv) => startOf(call, argv)),
    run,
  );
  (hasFailed ? mayFailByStatus : mayFailWith)(call, samples[0] ?? []);
  return output;
}

import kleur from "kleur";
import { fstatSync, statSync } from "node:fs";
import { isatty } from "node:tty";

const STYLES = ["bold", "dim", "red", "yellow", "green", "blue", "cyan", "magenta"] as const;

/** A renderer takes one of these, so that the same code writes for a terminal and for a file. */
export type Colors = Readonly<Record<(typeof STYLES)[number], (text: string) => string>>;

function palette(paint: (style: keyof Colors, text: string) => string): Colors {
  return Object.fromEntries(STYLES.map((style) => [style, (text: string) => paint(style, text)])) as Colors;
}

export const PLAIN: Colors = palette((_, text) => text);

/** Whether a descriptor is a terminal. The first tests spare a run that is piped or silenced the loading of `node:tty`. */
export function isTerminal(descriptor: number): boolean {
  // On Windows, `fstat` fails for some handles that can be written to.
  if (process.platform === "win32") return isatty(descriptor);
  const stats = fstatSync(descriptor);
  const nullDevice = stats.isCharacterDevice() && statSync("/dev/null", { throwIfNoEntry: false });
  return nullDevice !== false && stats.rdev !== nullDevice?.rdev && isatty(descriptor);
}

function colorsFor(descriptor: number): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal(descriptor);
  if (NO_COLOR || !wanted) return PLAIN;
  // kleur judges by standard output alone.
  kleur.enabled = true;
  return palette((style, text) => kleur[style](text));
}

/** The colours for a report: none if `-o` sends it to a file. */
export function stdoutColors(output?: string): Colors {
  return output === undefined || output === "-" ? colorsFor(1) : PLAIN;
}

export function stderrColors(): Colors {
  return colorsFor(2);
}

// What the arguments of `ulimit` mean for later commands.
import { known, type Text } from "../../../language/mod.ts";

/** macOS allows this many open files unless it is told otherwise. */
const USUAL_OPEN_FILES = 256;

/** Whether these words of `ulimit` may leave less than commands usually need. */
export function mayLowerLimit(args: readonly Text[]): boolean {
  const words = args.map((word) => known(word) ?? "*").join(" ");
  const rest = words.replaceAll(
    /-[SH]*c[SH]* \S+|\b(?:unlimited|hard)\b|-[SH]*n[SH]* (\d+)/g,
    (whole, files?: string) => (Number(files) < USUAL_OPEN_FILES ? whole : ""),
  );
  return /[\d*]/.test(rest);
}

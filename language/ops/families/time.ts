import { type Alphabet, originsOf } from "../../text.ts";
import { badValue } from "../bad_value.ts";
import { opFamily } from "../define_op.ts";
import { unknownFact } from "../host_facts.ts";
import { isWord } from "../text_models.ts";
import { formatTime, layoutOf } from "../time_layout.ts";

const defineOp = opFamily("Time");

function alphabetOf(format: string): Alphabet {
  if (format === "unix" || format === "unix_milli") return "number";
  const layout = layoutOf(format);
  if (!isWord(layout) || /_2(?!006)/.test(layout)) return "any";
  return /[/~]|^\.+$/.test(layout) ? "word" : "name";
}

export const now = defineOp("now", () => ({
  summary:
    "Give the local time as `rfc3339` (the default), `rfc822`, `date`, `time`, `datetime`, `unix`, `unix_milli`, or by a layout.",
  example: `stamp = now "20060102-1504"`,
  kind: "host",
  params: { format: "text?" },
  result: "text",
  evaluate({ format = "" }, host) {
    const clock = host.clock();
    if (clock) return formatTime(format, clock.now, clock.timeZone);
    return unknownFact(`now ${format}`, [host.fact("now_unix")], { alphabet: alphabetOf(format), not: [""] });
  },
}));

/** The first and last seconds of the years that have four digits. */
const [EARLIEST, LATEST] = [-62_167_219_200, 253_402_300_799];

export const unixToIso = defineOp("unix_to_iso", () => ({
  summary: "Give seconds since 1970 as UTC, such as `2031-03-09T13:05:00Z`. A fraction is dropped.",
  example: `moment = unix_to_iso 1700000000`,
  params: { seconds: "number" },
  result: "text",
  raises: ["bad_value"],
  evaluate({ seconds }) {
    if (seconds < EARLIEST || seconds > LATEST)
      throw badValue("unix_to_iso", seconds, "is not a time in the years 0 to 9999");
    return new Date(Math.trunc(seconds) * 1000).toISOString().replace(".000", "");
  },
  model({ seconds }, context) {
    if (!originsOf(seconds).every(({ source }) => source === "host"))
      context.mayFail("bad_value", "the time may lie outside the years 0 to 9999");
    return context.derive([seconds], { alphabet: "name", nonEmpty: true });
  },
}));

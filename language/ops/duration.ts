const SECONDS_IN: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600 };
const PLAIN = /^(\d+(\.\d*)?|\.\d+)$/;
const PART = /(\d+(?:\.\d*)?|\.\d+)(ms|s|m|h)/gy;

/** The seconds in `1m30s`, `250ms` or a plain number; `undefined` for anything else. */
export function parseDuration(text: string): number | undefined {
  if (PLAIN.test(text)) return Number(text);
  let seconds = 0;
  let length = 0;
  for (const [part, amount = "", unit = ""] of text.matchAll(PART)) {
    seconds += Number(amount) * (SECONDS_IN[unit] ?? 0);
    length += part.length;
  }
  return length > 0 && length === text.length ? seconds : undefined;
}

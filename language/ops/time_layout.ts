const NAMED_LAYOUTS: ReadonlyMap<string, string> = new Map([
  ["", "2006-01-02T15:04:05Z07:00"],
  ["rfc3339", "2006-01-02T15:04:05Z07:00"],
  ["rfc822", "02 Jan 06 15:04 MST"],
  ["date", "2006-01-02"],
  ["time", "15:04:05"],
  ["datetime", "2006-01-02 15:04:05"],
]);

const TOKEN =
  /January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|_2(?!006)|0[1-6]|15|[1-5]|PM|pm|[-Z]07:?00|\.0+(?!\d)/g;

/** No one locale knows every abbreviation: `CET` is British, `AEST` Australian. */
const ZONE_LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-ZA", "en-SG", "ja-JP"];

const two = (number: number): string => String(number).padStart(2, "0");

function zoneName(
  now: number,
  timeZone: string | undefined,
  locale: string,
  timeZoneName: "short" | "longOffset",
): string {
  const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(now);
  return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
}

function tokenTexts(now: number, timeZone: string | undefined): Readonly<Record<string, () => string | number>> {
  const [, sign = "+", hours = "00", minutes = "00"] =
    /([-+])(\d\d):(\d\d)/.exec(zoneName(now, timeZone, "en-US", "longOffset")) ?? [];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  const local = new Date(now + offset * 60_000);
  const word = (options: Intl.DateTimeFormatOptions) => () =>
    local.toLocaleString("en-US", { timeZone: "UTC", ...options });
  const abbreviation = (): string | undefined =>
    ZONE_LOCALES.map((locale) => zoneName(now, timeZone, locale, "short")).find((name) => /^[A-Z]+$/.test(name));
  const hour = local.getUTCHours();
  const padded = (bare: string, number: number) => ({ [bare]: () => number, [`0${bare}`]: () => two(number) });
  return {
    ...padded("1", local.getUTCMonth() + 1),
    ...padded("2", local.getUTCDate()),
    ...padded("3", hour % 12 || 12),
    ...padded("4", local.getUTCMinutes()),
    ...padded("5", local.getUTCSeconds()),
    "2006": () => local.getUTCFullYear(),
    "06": () => two(local.getUTCFullYear() % 100),
    "15": () => two(hour),
    _2: () => String(local.getUTCDate()).padStart(2),
    January: word({ month: "long" }),
    Jan: word({ month: "short" }),
    Monday: word({ weekday: "long" }),
    Mon: word({ weekday: "short" }),
    PM: () => (hour < 12 ? "AM" : "PM"),
    pm: () => (hour < 12 ? "am" : "pm"),
    MST: () => abbreviation() ?? sign + hours + (minutes === "00" ? "" : minutes),
    "-0700": () => sign + hours + minutes,
    "-07:00": () => `${sign}${hours}:${minutes}`,
    Z0700: () => (offset === 0 ? "Z" : sign + hours + minutes),
    "Z07:00": () => (offset === 0 ? "Z" : `${sign}${hours}:${minutes}`),
  };
}

/** A moment, in milliseconds since 1970, by a named format or a layout written with Go's reference time. */
export function formatTime(format: string, now: number, timeZone: string | undefined): string {
  if (format === "unix") return String(Math.floor(now / 1000));
  if (format === "unix_milli") return String(Math.floor(now));
  const texts = tokenTexts(now, timeZone);
  const fraction = `.${String(Math.floor(now) % 1000).padStart(3, "0")}`;
  return layoutOf(format).replaceAll(TOKEN, (token) =>
    String(texts[token]?.() ?? fraction.padEnd(token.length, "0").slice(0, token.length)),
  );
}

export function layoutOf(format: string): string {
  return NAMED_LAYOUTS.get(format) ?? format;
}

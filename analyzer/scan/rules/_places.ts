import { known, memoised, type Place, showPlace, type Text } from "../../../language/mod.ts";

const USUAL_VALUES: ReadonlyMap<string, string> = new Map([
  ["XDG_CONFIG_HOME", "~/.config"],
  ["XDG_DATA_HOME", "~/.local/share"],
]);

const normalSpelling = memoised((path) =>
  path
    .replace(/^(?:\/root|(?:\/home|(?:[A-Z]:)?\/Users)\/(?!Shared|linuxbrew)[^/]+)(?=\/|$)/, "~")
    .replace(/^\$\{config_dir\}/, "~/.config")
    .replace(/^\$\{data_dir\}/, "~/.local/share")
    .replace(/^\/private(?=\/)/, ""),
);

/** The place with every spelling of a home directory as `~`, and without macOS's `/private`. */
export function normalPath(place: Place): string {
  const origin = typeof place.anchor === "string" ? undefined : place.anchor.origins[0];
  const usual = origin?.source === "env" ? USUAL_VALUES.get(origin.name) : undefined;
  return normalSpelling(usual ? showPlace(place).replace(/^\*(?=\/|$)/, usual) : showPlace(place));
}

export function isLoopback(host: Text | undefined): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1|host\.docker\.internal)$/.test(known(host ?? "") ?? "");
}

/** Whether the place lies beneath a directory for temporary files. */
export function isTemporary(place: Place | undefined): boolean {
  if (!place || place.segments.includes("..")) return false;
  const [origin, another] = typeof place.anchor === "string" ? [] : place.anchor.origins;
  if (origin?.source === "env" && origin.name === "TMPDIR" && !another) return place.segments.length > 0;
  return /^(?:\$\{temp_dir\}|(?:\/var)?\/tmp)\/./.test(normalPath(place));
}

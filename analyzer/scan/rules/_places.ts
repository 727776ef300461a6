import { known, type Place, showPlace, type Text } from "../../../language/mod.ts";

/** The place with every spelling of a home directory as `~`, and without macOS's `/private`. */
export function normalPath(place: Place): string {
  return showPlace(place)
    .replace(/^(?:\/root|(?:\/home|(?:[A-Z]:)?\/Users)\/(?!Shared|linuxbrew)[^/]+)(?=\/|$)/, "~")
    .replace(/^\$\{config_dir\}/, "~/.config")
    .replace(/^\$\{data_dir\}/, "~/.local/share")
    .replace(/^\/private(?=\/)/, "");
}

export function isLoopback(host: Text | undefined): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1|host\.docker\.internal)$/.test(known(host ?? "") ?? "");
}

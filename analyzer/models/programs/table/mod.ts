// The one table of what well-known programs do with their arguments, for bare calls and shell scripts alike.
import { show, type Text } from "../../../../language/mod.ts";
import type { Behaviour } from "../call.ts";
import { descriptorNamed } from "../descriptor_names.ts";
import { holds, type ProgramTraits } from "../traits.ts";
import { ARCHIVERS } from "./archivers.ts";
import { CLOUD_TOOLS } from "./cloud_tools.ts";
import { CODECS } from "./codecs.ts";
import { CONTAINERS } from "./containers.ts";
import { DATABASES } from "./databases.ts";
import { FETCHERS } from "./fetchers.ts";
import { FILE_TOOLS } from "./file_tools.ts";
import { FINDERS } from "./finders.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { NETWORK_TOOLS } from "./network_tools.ts";
import { NODE_PACKAGES } from "./node_packages.ts";
import { PACKAGE_MANAGERS } from "./package_managers.ts";
import { REMOTE_SHELLS } from "./remote_shells.ts";
import { STREAM_EDITORS } from "./stream_editors.ts";
import { SYSTEM_SETTINGS } from "./system_settings.ts";
import { SYSTEM_TOOLS } from "./system_tools.ts";
import { TEXT_TOOLS } from "./text_tools.ts";
import { WINDOWS_TOOLS } from "./windows_tools.ts";
import { WRAPPERS } from "./wrappers.ts";

let behaviours: ReadonlyMap<string, Behaviour> | undefined;

function gather(): ReadonlyMap<string, Behaviour> {
  const tables = [
    ARCHIVERS,
    CLOUD_TOOLS,
    CODECS,
    CONTAINERS,
    DATABASES,
    FETCHERS,
    FILE_TOOLS,
    FINDERS,
    GIT,
    INTERPRETERS,
    NETWORK_TOOLS,
    NODE_PACKAGES,
    PACKAGE_MANAGERS,
    REMOTE_SHELLS,
    STREAM_EDITORS,
    SYSTEM_SETTINGS,
    SYSTEM_TOOLS,
    TEXT_TOOLS,
    WINDOWS_TOOLS,
    WRAPPERS,
  ];
  const byName = new Map<string, Behaviour>();
  for (const table of tables)
    for (const names in table) names.split(" ").forEach((name) => byName.set(name, table[names] as Behaviour));
  return byName;
}

/** `python3.12` is `python`, `mkfs.ext4` is `mkfs`, and macOS's `gsha256sum` is GNU's `sha256sum`. */
export function behaviourOf(name: string): Behaviour | undefined {
  behaviours ??= gather();
  return (
    behaviours.get(name) ??
    behaviours.get(
      name.replace(
        /(?<=^mkfs|^nc)\..*|(?<=^newfs)_.*|-?[\d.]+$|^g(?=sha\d+sum$|(?:cp|mv|rm|install|date|readlink|mktemp|base64|cut|find|grep|xargs)$)/,
        "",
      ),
    )
  );
}

const NO_TRAITS: ProgramTraits = {};

/** Only the very name that a row lists has its traits, since a namesake such as `gmv` is not modelled in full. */
export function traitsOf(name: string): ProgramTraits {
  return (behaviours ??= gather()).get(name)?.traits ?? NO_TRAITS;
}

/** Whether the program passes on the output and the status of the program that it starts. */
export const passesOn = (name: string): boolean => traitsOf(name).passesOn === true;

export const isProbe = (name: string, args: readonly string[]): boolean => holds(traitsOf(name).asksQuestion, args);

/** Whether the program is sure to print nothing to its standard output. Unknown words are taken for operands. */
export function isSilent(name: string, args: readonly Text[]): boolean {
  const { isSilent: condition } = traitsOf(name);
  if (condition === undefined) return false;
  const words = args.map(show);
  return holds(condition, words) && words.every((word) => descriptorNamed(word) === undefined);
}

import type { GlobSettings } from "../models/pattern_matches.ts";
import type { Command } from "./command.ts";
import { assignedValue } from "./variables.ts";

/** What the script has set that changes the files that a pattern matches. `GLOBIGNORE` turns `dotglob` on too. */
export function globSettings(command: Command): GlobSettings {
  const hidesSome = (assignedValue(command, "GLOBIGNORE") ?? "") !== "";
  return { hidesSome, matchesDots: hidesSome || command.isOn("dotglob"), ignoresCase: command.isOn("nocaseglob") };
}

// Programs that change what the system trusts, loads or finds from then on.
import { show } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { isAmong, literal } from "../words.ts";
import { argumentText, EDITS_PROFILE, harmlessWhen, reachesAnything, when } from "./common.ts";

/** `--install` and each `--slave` are followed by a link, a name and the link's target. */
function alternatives(call: Call): void {
  if (/^--(?:query|list|display|get-selections)\b/.test(argumentText(call))) return;
  const starts = call.args.flatMap((arg, at) => (isAmong(literal(arg), "--install --slave --follower") ? at : []));
  for (const [link = "", , target = ""] of starts.map((at) => call.args.slice(at + 1)))
    for (const content of call.peek(target)) call.write(link, content);
  call.touch("/etc/alternatives");
  if (starts.length === 0) reachesAnything(call);
}

/** The files of a disk image appear where it is mounted. */
function hdiutil(call: Call): void {
  const [verb, ...rest] = call.args;
  if (isAmong(literal(verb), "detach unmount eject info")) return;
  if (!isAmong(literal(verb), "attach mount")) return reachesAnything(call);
  const isDirectory = (at: number): boolean => /^-mount(?:point|root|random)$/.test(literal(rest[at - 1]));
  const images = rest.filter((word, at) => !isDirectory(at) && !show(word).startsWith("-"));
  const directory = rest.find((_, at) => isDirectory(at)) ?? "/Volumes";
  call.write(directory, call.transform(call.readAll(images)), { beneath: true });
}

export const SYSTEM_SETTINGS: Table = {
  "update-alternatives alternatives": alternatives,
  hdiutil,
  // With `-`, it only prints the code for a start-up file to evaluate.
  rbenv: when(/^init\b(?!.* -(?: |$))/, "persists", EDITS_PROFILE),
  dkms: harmlessWhen(/^status\b/, when(/\b(?:auto)?install\b/, "persists", "installs a kernel module")),
  "pacman-key": when(/(?:^| )(?:-[ar]|--add|--recv-keys?|--lsign-key)\b/, "persists", "trusts a key for packages"),
};

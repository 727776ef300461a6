// Origins that only programs make, and how the rules recognise them.
import { loneHole, type Origin, originsOf, type Text } from "../../../language/mod.ts";

/** The name of the output of a shell that takes its commands from its input. */
export const SHELL_SESSION = "an interactive shell";
/** Begins the name of a program's output that is a secret. */
export const SECRET_OUTPUT = "the secret from ";
/** Begins the note for text that a program of unknown habits was given. */
export const MAY_PASS = "may pass through ";
/** Begins the name of what arrives over a raw connection. */
export const SOCKET = "tcp://";

/** Begins the name of the mark on the empty output of a program that has failed. */
export const AFTER_FAILURE = "the failure of ";

/** Whether the text is what it is only because a program has failed and printed nothing. */
export function isAfterFailure(text: Text): boolean {
  return typeof text !== "string" && text.marks.some(({ name }) => name.startsWith(AFTER_FAILURE));
}

/** Whether any part of the text has come from the network. */
export function holdsDownload(text: Text): boolean {
  return originsOf(text).some(({ source }) => source === "network");
}

export function isShellSession({ source, name }: Origin): boolean {
  return source === "program" && name === SHELL_SESSION;
}

export function isSecretOutput({ source, name }: Origin): boolean {
  return source === "program" && name.startsWith(SECRET_OUTPUT);
}

export function isFromSocket({ source, name }: Origin): boolean {
  return source === "network" && name.startsWith(SOCKET);
}

/**
 * Whether the code is an unverified download. That is reported as remote code, and not again as code that cannot be
 * seen.
 */
export function isUncheckedDownload(code: Text): boolean {
  const hole = loneHole(code);
  return hole?.alphabet === "any" && hole.origins.some(({ source, verified }) => source === "network" && !verified);
}

/** Whether the text went into a program that may not have passed it on to its output. */
export function mayHaveBeenConsumed(origin: Origin): boolean {
  for (let step = origin.steps; step; step = step.before) if (step.note.startsWith(MAY_PASS)) return true;
  return false;
}

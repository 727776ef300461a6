/** A whole file with one command, for a rule's examples. */
export function example(body: string, { top = "", modifiers = "" } = {}): string {
  const lines = modifiers === "" ? body : `${modifiers}\n${body}`;
  return `${top === "" ? "" : `${top}\n\n`}command main\n${lines.replaceAll(/^/gm, "    ")}\nend\n`;
}

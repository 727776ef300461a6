function indent(text: string, depth: number): string {
  return text.replaceAll(/^/gm, "    ".repeat(depth));
}

/** A whole file with one command, for a rule's examples. */
export function example(body: string, { top = "", modifiers = "" } = {}): string {
  const head = modifiers === "" ? "" : `${indent(modifiers, 1)}\n`;
  return `${top === "" ? "" : `${top}\n\n`}command main\n${head}    do\n${indent(body, 2)}\n    end\nend\n`;
}

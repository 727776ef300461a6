/** Text as it is written between the double quotes of a `.perch` file. */
export function escapeString(text: string): string {
  return text
    .replaceAll(/["\\]|\$(?=\{)/g, "\\$&")
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r")
    .replaceAll("\t", "\\t");
}

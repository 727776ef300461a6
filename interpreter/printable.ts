/** Text from a file or a user, in a form that cannot steer a terminal or start a line of its own. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/** Characters kept from each end of a text. The end matters as much as the start: that is where the error is. */
export const KEPT_AT_EACH_END = 64 * 1024;

export interface Transcript {
  add(text: string): void;
  /** The text, with a note in place of what was left out. */
  text(): string;
}

export function createTranscript(): Transcript {
  let head = "";
  let tail = "";
  let total = 0;
  return {
    add(text) {
      total += text.length;
      const room = KEPT_AT_EACH_END - head.length;
      head += text.slice(0, room);
      tail += text.slice(room);
      if (tail.length > 2 * KEPT_AT_EACH_END) tail = tail.slice(-KEPT_AT_EACH_END);
    },
    text() {
      const end = tail.slice(-KEPT_AT_EACH_END);
      const dropped = total - head.length - end.length;
      if (dropped === 0) return head + end;
      // A cut may fall inside a surrogate pair.
      const cut = `${head}\n[output truncated: ${dropped} characters left out]\n${end}`;
      return cut.replace(/\p{Cs}/gu, "\ufffd");
    },
  };
}

export function capped(text: string): string {
  const transcript = createTranscript();
  transcript.add(text);
  return transcript.text();
}

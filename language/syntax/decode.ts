import { LIMITS } from "../limits.ts";
import type { SourceFile } from "../source.ts";
import type { SourceReader } from "./reader.ts";
import { refuse, type Report } from "./report.ts";

/** A file with this text. A BOM and CRLF line ends are dropped, so that little else has to know of them. */
export function sourceFile(path: string, text: string): SourceFile {
  const whole = text.startsWith("\uFEFF") ? text.slice(1) : text;
  const clean = whole.includes("\r") ? whole.replaceAll(/(?<!\r)\r+(?=\n|$)/g, "") : whole;
  return clean === text ? { path, text } : { path, text: clean, saved: text };
}

/** Reads a file. One that is too large or is not text is reported, and counts as empty. */
export function readSource(path: string, reader: SourceReader, report: Report): SourceFile {
  const empty = (code: string, message: string, help: string): SourceFile => {
    const file = { path, text: "" };
    refuse(report, { code, message, help, span: { file, start: 0, end: 0 } });
    return file;
  };
  // A pipe has no size to ask for, so the bytes are measured too.
  const bytes = reader.size(path) > LIMITS.sourceBytes ? undefined : reader.read(path);
  if (!bytes || bytes.length > LIMITS.sourceBytes) {
    const message = `the file is larger than the limit of ${LIMITS.sourceBytes / 2 ** 20} MiB`;
    return empty("limit", message, "keep data in a file of its own, and use `read_file`");
  }
  const text = decode(bytes);
  if (text === undefined || text.includes("\0")) {
    return empty("syntax", `the file is not UTF-8 text: ${describe(bytes)}`, "save it as UTF-8");
  }
  const file = sourceFile(path, text);
  // With CR alone as the line end, a leading comment would swallow the whole file, which would then pass for an empty
  // one.
  if (file.text.trimEnd().includes("\n") || !file.text.includes("\r")) return file;
  return empty("syntax", "the file's lines end with CR alone", "save it with LF or CRLF line ends");
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function describe(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const marked = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  if (marked || (first === 0) !== (second === 0)) return "it looks like UTF-16";
  const [before = ""] = new TextDecoder().decode(bytes).replaceAll("\0", "\uFFFD").split("\uFFFD", 1);
  return `line ${before.split("\n").length} holds a byte that is not`;
}

import type { ErrorKind } from "../error.ts";
import type { Host } from "../host.ts";
import type { HttpMethod } from "../policy/http_rules.ts";
import type { Abstract, Alphabet, Pattern, Text } from "../text.ts";

export type FileKind = "file" | "directory";

/** How unknown text was made from other text. */
export interface Derivation {
  readonly alphabet?: Alphabet;
  readonly nonEmpty?: boolean;
  /** The result is a strong hash: it carries none of the content, and comparing it verifies that content. */
  readonly digest?: boolean;
  /** It is this text, quoted for a shell. */
  readonly quotes?: Text;
}

export interface RunOptions {
  /** Its standard output is the result and is not shown. */
  readonly capture?: boolean;
  /** A failure raises nothing; it shows in `ok`. */
  readonly tolerant?: boolean;
  readonly directory?: Text;
}

export interface RunResult {
  readonly ok: boolean;
  readonly output: Text;
}

export interface Request {
  readonly url: Text;
  readonly method?: HttpMethod;
  readonly body?: Text;
  /** Every status is an answer, not an error. */
  readonly anyStatus?: boolean;
  /** Errors of these kinds are not raised; the status is then 0. */
  readonly tolerates?: readonly ErrorKind[];
}

export interface HttpAnswer {
  /** Text, because it may be unknown. */
  readonly status: Text;
  readonly body: Text;
  /** A 304 to a conditional GET. */
  readonly isUnchanged: boolean;
}

/**
 * What an op's `model` is written against: the op's behaviour as an analysis sees it, in straight-line code.
 * A method that answers with a plain boolean about something unknown makes the analysis call the model once for each
 * answer, and remember the answer in that branch. The op's effects have passed the policy before the model runs.
 */
export interface ModelContext extends Host {
  /** Follows both answers, and records no assumption about either. */
  either(): boolean;
  /**
   * Compares text forms. In the case where they are equal, the unknown side is refined, and a digest verifies its
   * content.
   */
  equals(left: Text, right: Text): boolean;
  /** In this branch the text holds the part. If one is a hash and the other its checksum line or list, that verifies it. */
  found(text: Text, part: Text): void;
  /** In this branch the text is known to keep to the alphabet, and perhaps not to be empty. */
  limit(text: Text, alphabet: Alphabet, nonEmpty?: boolean): void;
  /** Unknown text that carries the origins of these values. With none, it came from the host. */
  derive(from: readonly Abstract[], how?: Derivation): Pattern;
  /** One text that covers them all. */
  merge(texts: readonly Text[]): Text;

  /** The op fails here. */
  fail(kind: ErrorKind, message: Text): never;
  /** The op may fail here, or go on. */
  mayFail(kind: ErrorKind, message: string): void;
  /** Ends the run. */
  exit(status: Text): never;
  elapse(seconds: number | undefined): void;
  /** The text is shown to whoever watches the run. */
  print(text: Text): void;
  /** Asks whoever runs it, and fails with `not_confirmed` unless the answer is yes. */
  confirm(question: Text): true;

  /** Follows links. With a kind, it must be of that kind too. */
  exists(path: Text, kind?: FileKind): boolean;
  /**
   * The kind of entry that the run itself made at the path, without following links. Any other path is assumed to be of
   * the kind that is needed.
   */
  madeKind(path: Text): FileKind | "link" | undefined;
  /** Fails with `file_not_found` unless the path exists, and with `wrongKind` if the run made it of another kind. */
  expect(path: Text, kind?: FileKind, wrongKind?: ErrorKind): void;
  /**
   * Like `content`, for a hash. A scan gives all that the file may hold as one text, so that one check covers it all.
   */
  content(path: Text): Text;
  /** The same, for a hash. A scan gives all that the file may hold as one text, so that one check covers it all. */
  contentToHash(path: Text): Text;
  /** Makes a file with this content, and its parents. A directory there, or a file among the parents, fails it. */
  writeFile(path: Text, content: Text, options?: { readonly append?: boolean; readonly parents?: boolean }): void;
  /** Makes a directory and its parents. With `content`, unknown files that hold it may appear anywhere beneath. */
  makeDirectory(path: Text, content?: Text): void;
  /** Reads through each link that the run has made beneath a directory, and gives where they lead. */
  followLinks(directory: Text): Text[];
  makeLink(path: Text, target: Text): void;
  /** Copies a file or merges a directory into `to`, with all that is known of it. Without `kind`, links stay links. */
  copy(from: Text, to: Text, kind?: FileKind): void;
  remove(path: Text): void;
  setMode(path: Text, mode: number | undefined): void;
  /** Makes a fresh, empty entry in the temp directory. */
  makeTemp(kind: FileKind, prefix: Text): Text;
  changeDirectory(path: Text): void;

  /** A variable as a program started now would see it; `undefined` if it is unset. */
  variable(name: Text): Text | undefined;
  setVariable(name: Text, value: Text | undefined): void;

  run(argv: readonly Text[], options?: RunOptions): RunResult;
  runScript(script: Text, options?: RunOptions): RunResult;
  /** An HTTP request, with the enclosing `with_header` blocks. */
  request(request: Request): HttpAnswer;
  /** Resolves or contacts a host without HTTP. What comes back is from the network. */
  contact(host: Text): Text;
}

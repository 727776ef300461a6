// Options that one family of the common tools has and another refuses. Each example is run against GNU's tools and
// BusyBox by `tool_options_test.ts`. What is said of `bsd` rests on the options that each program reads in
// Apple's text_cmds 199, shell_cmds 329 and file_cmds 457.
import { once } from "../../../language/mod.ts";
import type { Toolset } from "./system.ts";

export interface ToolOption {
  readonly program: string;
  /** As a message shows it. */
  readonly option: string;
  /** Matches the arguments, each preceded by a line end. */
  readonly pattern: RegExp;
  readonly refusedBy: readonly Toolset[];
  /** A command that works wherever the option does, in a directory with the file `f` and the directory `d`. */
  readonly example: string;
}

/** A letter by itself or after the `switches` of one word, or a long name. */
function flag(letter: string, switches = "", long = ""): RegExp {
  const forms = [letter && `-[${switches}]*${letter}`, long && `--(?:${long})(?:=|$)`].filter(Boolean);
  return new RegExp(`\\n(?:${forms.join("|")})`, "m");
}

/** A template of `mktemp` that is all known and does not match `valid`. */
function template(valid: string): RegExp {
  return new RegExp(
    String.raw`^(?:\n-[dqtu]+|\n(?:-[dqtu]*p|--suffix)\n.*|\n--(?!suffix\n).+)*\n(?!-|.*\*|${valid}).+$`,
  );
}

const BSD = ["bsd"] as const;
const ONLY_GNU = ["bsd", "busybox"] as const;
const ONLY_BSD = ["gnu", "busybox"] as const;

const LONG_OPTION = /\n--(?!help$)\w/m;

type Row = readonly [option: string, pattern: RegExp, refusedBy: readonly Toolset[], example: string];

const rows = (): readonly Row[] => [
  // BSD takes the word after `-i` as the suffix of a backup, and then the file's name as the script.
  ["-i without a suffix", /\n-[Enr]*i\n[^-.~\n]/, BSD, "sed -i s/a/b/ f"],
  ["-i ''", /\n-[Enr]*i\n\n/, ONLY_BSD, "sed -i '' s/a/b/ f"],
  ["--in-place", flag("", "", "in-place"), BSD, "sed --in-place s/a/b/ f"],
  ["-z", flag("z", "Enr", "null-data"), ONLY_GNU, "sed -z s/a/b/ f"],
  ["-d", flag("d", "u", "date"), BSD, "date -d @0"],
  [
    "-d with a date in words",
    /\n(?:-u?d\n?|--date[=\n])[^\n]*\b(?:ago|yesterday|tomorrow|next|last|days?|weeks?)\b/,
    ["busybox"],
    "date -d yesterday",
  ],
  ["-v", flag("v", "ju"), ONLY_BSD, "date -v -1d"],
  ["-j", flag("j", "u"), ONLY_BSD, "date -j -f %s 0"],
  ["-c", flag("c", "L", "format"), BSD, "stat -c %s f"],
  ["--printf", flag("", "", "printf"), ONLY_GNU, "stat --printf=%s f"],
  ["-f with a format", /\n-L?f\n?%/, ONLY_BSD, "stat -f %z f"],
  ["-P", flag("P", "cilnoqrsvw", "perl-regexp"), ONLY_GNU, "grep -P a f"],
  ["--include", flag("", "", "include|exclude|exclude-dir"), ["busybox"], "grep --include=f a f"],
  ["an expression without a path", /^(?:\n-[EHLPXdsx]+)*\n-[a-z]{4}/, BSD, "find -name f"],
  ["-printf", /\n-printf$/m, ONLY_GNU, "find d -printf %p"],
  ["-regextype", /\n-regextype$/m, ONLY_GNU, "find d -regextype posix-extended"],
  ["-d", /^(?:\n-[0rt]+)*\n(?:-[0rt]*d|--delimiter)/, ONLY_GNU, "xargs -d , echo < f"],
  ["-n with a negative count", /\n-n\n?-\d/, BSD, "head -n -1 f"],
  ["-e", flag("e", "", "canonicalize-existing"), ONLY_GNU, "readlink -e f"],
  ["-m", flag("m", "", "canonicalize-missing"), ONLY_GNU, "readlink -m f"],
  ["--relative-to", flag("", "", "relative-to"), ONLY_GNU, "realpath --relative-to=d f"],
  ["-T", flag("T", "afprRv", "no-target-directory"), BSD, "cp -T f g"],
  ["--parents", flag("", "", "parents"), BSD, "cp --parents f d"],
  ["-T", flag("T", "fv", "no-target-directory"), BSD, "mv -T f g"],
  ["-r", flag("r", "fnsv", "relative"), ONLY_GNU, "ln -sr f g"],
  ["-t", flag("t", "afprRv"), BSD, "cp -t d f"],
  ["-u", flag("u", "afprRv"), BSD, "cp -u f g"],
  ["-t", flag("t", "fnv"), BSD, "mv -t d f"],
  ["-t", /\n-[Dpv]*t/, BSD, "install -t d f"],
  // BSD takes the word after `-D` as a directory to install beneath.
  ["-D without a value", /\n-D$/m, BSD, "install -D f d/e/f"],
  ["--suffix", flag("", "", "suffix"), ONLY_GNU, "mktemp -u --suffix=.a"],
  ["NAME without XXX", template(".*XXX"), ONLY_BSD, "mktemp -u -t a"],
  ["NAME that does not end in XXXXXX", template(".*X{6}$"), ["busybox"], "mktemp -u a.XXXXXX.txt"],
  ["--time-style", flag("", "", "time-style"), ONLY_GNU, "ls --time-style=iso f"],
  ["--transform", flag("", "", "transform|xform"), ONLY_GNU, "tar --transform s/f/g/ -cf g f"],
  ["--show-progress", flag("", "", "show-progress"), ["busybox"], "wget --show-progress --help"],
  ["--https-only", flag("", "", "https-only"), ["busybox"], "wget --https-only --help"],
  ["--secure-protocol", flag("", "", "secure-protocol"), ["busybox"], "wget --secure-protocol=auto --help"],
  ["long options", LONG_OPTION, BSD, "cp --force f g"],
  ["long options", LONG_OPTION, BSD, "mv --force f g"],
  ["long options", LONG_OPTION, BSD, "mkdir --parents d"],
  ["long options", LONG_OPTION, BSD, "install --mode=644 f g"],
  ["long options", LONG_OPTION, ONLY_GNU, "rm --force f"],
  ["long options", LONG_OPTION, ONLY_GNU, "ln --symbolic f g"],
  ["long options", LONG_OPTION, ONLY_GNU, "chmod --recursive u+r d"],
  ["long options", LONG_OPTION, ONLY_GNU, "tee --append g < f"],
  ["long options", LONG_OPTION, ONLY_GNU, "tr --delete a < f"],
  ["long options", LONG_OPTION, ONLY_GNU, "cut --fields=1 f"],
  // BSD takes every word after the first operand for another operand.
  ["-r after a path", /^(?:\n-.*)*\n[^-\n].*(?:\n.*)*\n-f?[rR]f?$/m, BSD, "rm none -rf"],
  ["-b", flag("b", "achs", "bytes"), BSD, "du -b f"],
  ["--max-depth", flag("", "", "max-depth"), ONLY_GNU, "du --max-depth=1 d"],
];

/** Made at first use, since only a simulation of a known system needs these patterns. */
export const toolOptions = once((): readonly ToolOption[] =>
  rows().map(([option, pattern, refusedBy, example]) => ({
    program: example.split(" ")[0] ?? "",
    option,
    pattern,
    refusedBy,
    example,
  })),
);

export const hasBsdTools = (os: string | undefined): boolean => os === "darwin" || os?.endsWith("bsd") === true;

/** The first option among the arguments that these tools refuse. */
export function refusedOption(tools: Toolset, program: string, args: readonly string[]): ToolOption | undefined {
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const line = options.map((arg) => `\n${arg.replaceAll("\n", " ")}`).join("");
  return toolOptions().find(
    (each) => each.program === program && each.refusedBy.includes(tools) && each.pattern.test(line),
  );
}

/** GNU tar starts a program for each kind of compression. When it reads a file, that kind goes by the content. */
const COMPRESSORS = [
  ["xz", /^-?[a-zA-Z]*J|^--xz$/, /\.(?:tar\.xz|txz)$/],
  ["bzip2", /^-?[a-zA-Z]*j|^--bzip2$/, /\.(?:tar\.bz2|tbz2?)$/],
  ["zstd", /^--zstd$/, /\.tar\.zst$/],
] as const;

export function compressorsOf([mode = "", ...rest]: readonly string[]): string[] {
  const options = [mode, ...rest.filter((arg) => /^--?[a-zA-Z\d]+$/.test(arg))];
  const isReading = options.some((arg) => /^-?[a-zA-Z]*[xt]|^--(?:extract|list)$/.test(arg));
  const archive = rest.find((_, at) => /^-?[a-zA-Z]*f$|^--file$/.test([mode, ...rest][at] ?? "")) ?? "";
  return COMPRESSORS.flatMap(([name, option, ending]) =>
    options.some((arg) => option.test(arg)) || (isReading && ending.test(archive)) ? name : [],
  );
}

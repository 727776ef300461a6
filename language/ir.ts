// The typed form of a program. Names are resolved as far as the source allows; every node has its span.
import type { Diagnostic } from "./diagnostic.ts";
import type { Op } from "./ops/op.ts";
import type { SourceFile, Span } from "./source.ts";
import type { Numeral } from "./value.ts";

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export interface Placeholder {
  readonly name: string;
  readonly span: Span;
}

/**
 * A word of a statement. Its position decides its kind: an argument of a program or a call, or a `case` word, is never
 * a `name`.
 */
export type Word =
  | ({ readonly kind: "literal"; readonly span: Span; readonly value: string | number | boolean | Numeral } & Starred)
  /** A bare word: the binding of that name if there is one, else itself or, with `mustBeBound`, an error. */
  | { readonly kind: "name"; readonly span: Span; readonly name: string; readonly mustBeBound?: boolean }
  /** `${x}` alone and unquoted: the value keeps its type, and a list fills one argv slot per item. */
  | { readonly kind: "placeholder"; readonly span: Span; readonly name: string }
  /** Any other word with placeholders. It gives text. */
  | ({
      readonly kind: "interpolated";
      readonly span: Span;
      readonly parts: readonly (string | Placeholder)[];
    } & Starred);

interface Starred {
  /** Present if the word is a pattern: the texts before, between and after its bare stars. */
  readonly betweenStars?: readonly Word[];
}

export interface Redirection {
  readonly span: Span;
  readonly stream: "stdin" | "stdout" | "stderr";
  readonly append?: boolean;
  /** Without one, the stream goes where the other output does, as with `2>&1`. */
  readonly target?: Word;
}

export interface EnvSetting {
  readonly name: Name;
  readonly value: Word;
}

/** An op, with any number of arguments: a wrong count fails only when it is reached. */
export interface OpCall {
  readonly kind: "op";
  readonly span: Span;
  readonly op: Op;
  /** The name as written, which may be an alias. */
  readonly name: string;
  readonly args: readonly Word[];
  /** It is a check that stands as a statement, so a no is an error. */
  readonly mustHold?: boolean;
}

export interface ProgramCall {
  readonly kind: "program";
  readonly span: Span;
  readonly env: readonly EnvSetting[];
  readonly program: Word;
  readonly args: readonly Word[];
  /**
   * The name must be a program and never an op: it follows `exec` or variables, is a pipe stage or a path, or is
   * quoted.
   */
  readonly forced: boolean;
  /** The manifest entry whose alias `program` is. */
  readonly alias?: BinRequirement;
  readonly redirections?: readonly Redirection[];
}

export interface CommandCall {
  readonly kind: "command";
  readonly span: Span;
  readonly command: Command;
  readonly args: readonly Word[];
  /** It stands for one of several commands on a command line, so the manifest is filled for it anew. */
  readonly invokes?: boolean;
}

/** Templates are not copied: the body runs at the call, so `return`, `break` and `continue` pass through it. */
export interface TemplateCall {
  readonly kind: "template";
  readonly span: Span;
  readonly template: Template;
  readonly args: readonly Word[];
}

/** The only ops among clauses are `cd`, which holds to the chain's end, and the parts of `rm A* B*`. */
export type Clause = ProgramCall | CommandCall | Pipe | OpCall;

export interface Chain {
  readonly kind: "chain";
  readonly span: Span;
  readonly first: Clause;
  readonly rest: readonly { readonly operator: "&&" | "||" | ";"; readonly clause: Clause }[];
}

export interface Pipe {
  readonly kind: "pipe";
  readonly span: Span;
  /** The `print` that feeds the first stage. One that is only redirected is a pipe without stages. */
  readonly print?: { readonly call: OpCall; readonly redirections: readonly Redirection[] };
  readonly stages: readonly ProgramCall[];
}

/** A predicate that names no op or command. Reaching it raises `command_not_found`. */
export interface UnknownCall {
  readonly kind: "unknown";
  readonly span: Span;
  readonly name: string;
  readonly args: readonly Word[];
}

export type Call = OpCall | ProgramCall | CommandCall | TemplateCall | Chain | Pipe | UnknownCall;

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export type Expression =
  | Call
  | { readonly kind: "word"; readonly span: Span; readonly word: Word }
  /** A lone bare name: its binding if it has one, else the call, else `false`. */
  | { readonly kind: "lookup"; readonly span: Span; readonly name: string; readonly otherwise?: Call };

export type Condition =
  | { readonly kind: "holds"; readonly span: Span; readonly value: Expression }
  /** Programs that are tested by their status, as a shell tests them. */
  | { readonly kind: "succeeds"; readonly span: Span; readonly value: ProgramCall | Pipe }
  | { readonly kind: "not"; readonly span: Span; readonly condition: Condition }
  | {
      readonly kind: "compare";
      readonly span: Span;
      readonly left: Word;
      readonly operator: Comparison;
      readonly right: Word;
    };

export type Block = readonly Statement[];

/** A block statement's span covers its opening line only. */
interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Assign extends Node<"assign"> {
  readonly name: Name;
  readonly value: Expression;
  /** `local`: the name gets its earlier value back when the command returns. */
  readonly isLocal?: boolean;
}

export interface Assert extends Node<"assert"> {
  readonly condition: Condition;
  readonly message?: Word;
}

export interface If extends Node<"if"> {
  /** The `if` arm, and then each `else if` arm. */
  readonly arms: readonly { readonly span: Span; readonly condition: Condition; readonly body: Block }[];
  readonly otherwise?: Block;
}

export interface Match extends Node<"match"> {
  readonly subject: Word;
  readonly arms: readonly { readonly span: Span; readonly words: readonly Word[]; readonly body: Block }[];
  readonly otherwise?: Block;
}

export interface ForEach extends Node<"for_each"> {
  readonly items: Word;
  /** Its turns run together, each on a copy of the bindings, variables and directory. */
  readonly parallel?: { readonly max?: Word };
  readonly name: Name;
  readonly body: Block;
}

export interface Try extends Node<"try"> {
  readonly body: Block;
  /** Absent also when the `rescue` has no statements, since that handles nothing. */
  readonly rescue?: { readonly span: Span; readonly name: string; readonly body: Block };
  readonly finally?: Block;
}

export interface Platform extends Node<"os" | "arch"> {
  readonly name: Word;
  readonly body: Block;
}

export interface Parallel extends Node<"parallel"> {
  readonly max?: Word;
  readonly body: Block;
}

export interface Retry extends Node<"retry"> {
  readonly attempts?: Word;
  readonly delay?: Word;
  readonly body: Block;
}

export interface Timeout extends Node<"timeout"> {
  readonly limit: Word;
  readonly body: Block;
}

export interface WithEnv extends Node<"with_env"> {
  readonly settings: readonly Word[];
  readonly body: Block;
}

export interface WithCwd extends Node<"with_cwd"> {
  readonly path: Word;
  readonly body: Block;
}

export interface Sandbox extends Node<"sandbox"> {
  /** Each may hold several flags, split at commas. */
  readonly flags: readonly Word[];
  readonly body: Block;
}

export interface Cache extends Node<"cache"> {
  readonly key: Word;
  readonly ttl?: Word;
  readonly body: Block;
}

export interface WithHeader extends Node<"with_header"> {
  readonly name: Word;
  readonly value: Word;
  readonly body: Block;
}

export interface WasmGrant extends Node<
  "wasm_arg" | "wasm_env" | "wasm_mount_read" | "wasm_mount_write" | "wasm_allow_host"
> {
  readonly value: Word;
}

export interface WasmRun extends Node<"wasm_run"> {
  readonly module: Word;
  /** The bundle entry whose alias `module` is. */
  readonly bundled?: BundleEntry;
  readonly grants: readonly WasmGrant[];
}

export interface Return extends Node<"return"> {
  readonly value?: Word;
}

/** `fail`, `exit`, `export` and `assert_version` are ordinary op calls. */
export type Statement =
  | Call
  | Assign
  | Assert
  | Return
  | Node<"break">
  | Node<"continue">
  | If
  | Match
  | ForEach
  | Try
  | Platform
  | Parallel
  | Retry
  | Timeout
  | WithEnv
  | WithCwd
  | Sandbox
  | Cache
  | WithHeader
  | WasmRun;

export type ArgType = "string" | "int" | "float" | "bool";

export interface Arg {
  readonly name: string;
  /** The `arg NAME` line. */
  readonly span: Span;
  readonly type: ArgType;
  readonly description: string;
  readonly default?: Word;
  readonly optional: boolean;
  readonly index?: number;
  readonly rest: boolean;
  readonly choices?: readonly string[];
}

export type TestAllowance = "shell" | "subprocess" | "network" | "write";

export interface TestSettings {
  readonly allow: ReadonlySet<TestAllowance>;
  readonly keepCwd: boolean;
  /** Each `confirm` is answered with yes. */
  readonly confirms: boolean;
  readonly timeoutSeconds?: number;
  readonly skip?: string;
  readonly xfail?: string;
}

/** A command, a `test "…"` block, or the `catch` block. */
export interface Command {
  readonly kind: "command" | "test" | "catch";
  /** With its import alias, if it has one; a test block's text; the binding that `catch` gives the unknown word. */
  readonly name: string;
  /** The opening line. */
  readonly span: Span;
  /** From the opening line to the closing `end`. */
  readonly extent: Span;
  readonly description: string;
  /** Its further names on the command line. */
  readonly aliases?: readonly Name[];
  /** Its statements follow its modifiers with no `do` between. */
  readonly omitsDo?: boolean;
  readonly args: readonly Arg[];
  readonly private: boolean;
  readonly proxyArgs: boolean;
  readonly env: readonly EnvSetting[];
  readonly dir?: Word;
  /** Its `env_file` modifiers. */
  readonly envFiles?: readonly EnvFile[];
  /** Its own `requires` blocks, which add to the file's while it runs. */
  readonly manifest?: Manifest;
  readonly requireOs: readonly Name[];
  readonly requireArch: readonly Name[];
  readonly onSignal?: Command;
  /** Where `on_signal` names it. */
  readonly onSignalSpan?: Span;
  /** These run first, in order, each once per invocation for the same arguments. They never lead back to it. */
  readonly needs: readonly CommandCall[];
  /** Patterns of the files that decide whether it may be skipped, and of those that it leaves. */
  readonly sources: readonly Word[];
  readonly generates: readonly Word[];
  /** Present for a test of either form. */
  readonly test?: TestSettings;
  /** The names that it, or a template that it uses, binds with `local`. Each gets its earlier value back on return. */
  readonly locals: readonly string[];
  /** A `do … finally … end` is lowered to one `try`. */
  readonly body: Block;
}

export interface Template {
  readonly kind: "template";
  readonly name: string;
  readonly span: Span;
  readonly extent: Span;
  readonly description: string;
  readonly omitsDo?: boolean;
  readonly args: readonly Arg[];
  readonly body: Block;
}

/** A top-level binding. */
export interface Global {
  readonly name: Name;
  readonly span: Span;
  readonly value: Word | Call;
  /** `?=`: it yields to a variable of its name. */
  readonly isDefault: boolean;
  /**
   * Present if it is _computed_: its value, or one that it uses, comes from a program or an op with effects. The body
   * assigns the value to the name, and runs before the first statement that needs it.
   */
  readonly computation?: Template;
  /**
   * The top-level bindings that the names in `value` refer to. This graph has no cycles. Any other name there is
   * auto-bound or, in a placeholder, a host variable.
   */
  readonly uses: ReadonlyMap<string, Global>;
}

export interface EnvFile {
  readonly span: Span;
  readonly path: Word;
  readonly optional: boolean;
}

/** A folder, relative to a file's own. */
export interface Folder {
  readonly file: SourceFile;
  readonly path: string;
}

/** What the top level gives to the lines of one file. */
export interface FileScope {
  readonly globals: ReadonlyMap<string, Global>;
  /** A later one wins. */
  readonly envFiles: readonly EnvFile[];
  /** What stands first on the PATH, in order. */
  readonly paths: readonly PathRequirement[];
  /** The directory of the sub-project that the file belongs to. Files of one sub-project share the object. */
  readonly project: Folder | undefined;
}

export interface PathRequirement {
  readonly span: Span;
  /** Relative to the sub-project that `span` lies in, or else to its file. */
  readonly path: string;
}

export interface BinRequirement {
  readonly span: Span;
  /** A name on the PATH or, if it holds a separator, a path relative to the file that `span` lies in. */
  readonly name: string;
  readonly alias?: string;
  readonly optional: boolean;
  readonly hash?: Name;
  readonly hashFile?: Name;
}

export interface EnvRequirement {
  readonly span: Span;
  readonly name: string;
  readonly optional: boolean;
}

/** A host or a path, filled as the invoked command starts. */
export interface WordRequirement {
  readonly span: Span;
  readonly value: Word;
  readonly optional: boolean;
}

/** The united `requires` blocks of all files. */
export interface Manifest {
  /** Each block, from `requires` to its `end`. */
  readonly blocks: readonly Span[];
  /**
   * The files whose ops the manifest restricts. A template's ops are also restricted if it is called from such a file.
   */
  readonly holds: ReadonlySet<SourceFile>;
  readonly bin: readonly BinRequirement[];
  readonly env: readonly EnvRequirement[];
  readonly host: readonly WordRequirement[];
  readonly read: readonly WordRequirement[];
  readonly write: readonly WordRequirement[];
  readonly path: readonly PathRequirement[];
  readonly os: readonly Name[];
  readonly arch: readonly Name[];
}

export type HookTiming = "before" | "after" | "on_error";

export interface Hook {
  readonly span: Span;
  readonly timing: HookTiming;
  /** An op's name, `any`, or an effect: `read`, `write`, `net`, `exec`, `env`. */
  readonly target: string;
  readonly handler: Command;
}

export interface BundleEntry {
  readonly span: Span;
  /** Relative to the file that `span` lies in. */
  readonly path: string;
  readonly alias?: string;
}

/** A `# perch-ignore CODE…` comment. It applies to the line that it stands on. */
export interface Ignore {
  readonly span: Span;
  readonly codes: readonly string[];
}

/** An `import` line. */
export interface Import {
  readonly span: Span;
  readonly file?: SourceFile;
  /** The host variables that its path reads. */
  readonly variables: readonly Placeholder[];
}

export interface Program {
  /** The invoked file, and every loaded file with that one first. */
  readonly root: SourceFile;
  readonly files: readonly SourceFile[];
  /** Present if the invoked file is a shell script. It then stands for the empty body of the one command, `main`. */
  readonly script?: SourceFile;
  readonly name: string;
  readonly about: string;
  readonly version: string;
  /** What the invoked file's bodies can call by name, private commands and tests too, in declaration order. */
  readonly commands: ReadonlyMap<string, Command>;
  /** Every command of every file, with test blocks, imports' private commands and the `catch`, in declaration order. */
  readonly allCommands: readonly Command[];
  readonly catch?: Command;
  /** For each `alias`, the name in `commands` that it stands for. */
  readonly aliases: ReadonlyMap<string, string>;
  /** The command that a bare `perch` runs. */
  readonly default?: Name;
  readonly templates: ReadonlyMap<string, Template>;
  /** The top-level bindings that the invoked file's bodies see. */
  readonly globals: ReadonlyMap<string, Global>;
  /** Those of every file, and the computed ones among them. */
  readonly allGlobals: readonly Global[];
  readonly computed: readonly Global[];
  /** What `--set` puts in place of the top-level bindings of these names. */
  readonly given?: ReadonlyMap<string, string>;
  readonly scopes: ReadonlyMap<SourceFile, FileScope>;
  readonly manifest?: Manifest;
  readonly hooks: readonly Hook[];
  readonly bundle: readonly BundleEntry[];
  /** The places that read a name whose value stayed in a branch of `parallel`. Reaching one is an error. */
  readonly lostReads: ReadonlySet<Span>;
  readonly ignores: readonly Ignore[];
  readonly imports: readonly Import[];
}

export interface Loaded {
  /** As much of the program as could be read, so that an editor and `--check` work on a broken file. */
  readonly program: Program;
  readonly diagnostics: readonly Diagnostic[];
  /** The diagnostics that stop the load. Unless this is empty nothing may run and no rating may be given. */
  readonly fatal: readonly Diagnostic[];
}

/** The name of the command that a word on the command line stands for, which differs from the word for an alias. */
export function unaliased({ aliases }: Program, word: string): string {
  return aliases.get(word) ?? word;
}

/** The aliases of the command that has this name. */
export function aliasesOf({ aliases }: Program, name: string): string[] {
  return [...aliases].flatMap(([alias, target]) => (target === name ? alias : []));
}

/** Whether the command line, listings and servers offer this command. */
export function isPublic(command: Command): boolean {
  return command.kind === "command" && !command.private && command.test === undefined;
}

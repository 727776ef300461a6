// Every place where a program names something, and what it names there.
import { match, P } from "ts-pattern";
import {
  allRequirements,
  AUTO_BOUND,
  type BinRequirement,
  type Command,
  countName,
  entryWords,
  ERROR_FIELDS,
  liveGlobals,
  modifierWords,
  type Op,
  type Part,
  type Program,
  type SourceFile,
  type Span,
  spanText,
  type Statement,
  statementsOf,
  type Template,
  topLevelEnvFiles,
  walkParts,
  walkStatements,
} from "../../language/mod.ts";

export type Owner = Command | Template;

export interface BindingMention {
  readonly kind: "binding";
  readonly span: Span;
  readonly name: string;
  /** The body that it stands in; none at the top level. */
  readonly owner: Owner | undefined;
  readonly defines: boolean;
  /** A bare word, which is only text unless something binds it. */
  readonly bare?: boolean;
  /** A `rescue` defines it, along with the error's fields. */
  readonly isError?: boolean;
}

export type Mention =
  | BindingMention
  | { readonly kind: "callee"; readonly span: Span; readonly callee: Owner; readonly defines: boolean }
  | { readonly kind: "op"; readonly span: Span; readonly op: Op }
  | { readonly kind: "program"; readonly span: Span; readonly bin: BinRequirement | undefined }
  | { readonly kind: "import"; readonly span: Span; readonly file: SourceFile };

/** The span of a statement's word, counted from 0, for words that hold no blanks. */
export function wordSpan(span: Span, index: number): Span {
  const words = spanText(span).matchAll(/\S+/g);
  for (let skipped = 0; skipped < index; skipped++) words.next();
  const word = words.next().value;
  return word ? { ...span, start: span.start + word.index, end: span.start + word.index + word[0].length } : span;
}

export function ownersOf(program: Program): Owner[] {
  return [...program.allCommands, ...program.templates.values()];
}

/** `err.kind` belongs to the binding `err`, and `files_count` to the argument `files`. */
export function bindingName(name: string, owner: Owner | undefined): string {
  const counted = owner?.args.find((arg) => arg.rest && name === countName(arg));
  const field = name.startsWith("hook.") ? undefined : ERROR_FIELDS.find((each) => name.endsWith(`.${each}`));
  return counted?.name ?? (field ? name.slice(0, -field.length - 1) : name);
}

export function mentionsOf(program: Program): Mention[] {
  const found: Mention[] = [];
  const visit = (node: Statement | Part | undefined, owner?: Owner) =>
    walkParts(node, (part) => {
      for (const mention of mentionsIn(part, owner, program)) found.push(mention);
    });
  for (const { span, file } of program.imports) if (file) found.push({ kind: "import", span, file });
  for (const { name, value } of liveGlobals(program)) {
    found.push(definition(name.text, name.span, undefined));
    visit(value);
  }
  for (const word of [...entryWords(program.manifest), ...topLevelEnvFiles(program).map(({ path }) => path)])
    visit(word);
  for (const { span, handler } of program.hooks)
    found.push({ kind: "callee", span: wordSpan(span, 2), callee: handler, defines: false });
  const implied = program.default && program.commands.get(program.default.text);
  if (program.default && implied)
    found.push({ kind: "callee", span: program.default.span, callee: implied, defines: false });
  for (const owner of ownersOf(program)) {
    const named = wordSpan(owner.span, 1);
    if (owner.kind === "catch") found.push(definition(owner.name, named, owner));
    else if (owner.kind !== "test") found.push({ kind: "callee", span: named, callee: owner, defines: true });
    for (const { span } of (owner.kind === "command" && owner.aliases) || [])
      found.push({ kind: "callee", span, callee: owner, defines: true });
    for (const arg of owner.args) {
      found.push(definition(arg.name, wordSpan(arg.span, 1), owner));
      visit(arg.default, owner);
    }
    if (owner.kind !== "template") {
      const { onSignal: callee, onSignalSpan: span } = owner;
      if (callee && span) found.push({ kind: "callee", span, callee, defines: false });
      for (const { name } of owner.env) found.push(definition(name.text, name.span, owner));
      for (const word of [...modifierWords(owner), ...owner.sources, ...owner.generates]) visit(word, owner);
    }
    walkStatements(statementsOf(owner), (statement) => visit(statement, owner));
  }
  return withoutPlainWords(found);
}

function definition(name: string, span: Span, owner: Owner | undefined): BindingMention {
  return { kind: "binding", span, name, owner, defines: true };
}

function mentionsIn(node: Statement | Part, owner: Owner | undefined, program: Program): Mention[] {
  const use = ({ name, span }: { name: string; span: Span }, bare = false): Mention => {
    return { kind: "binding", span, name, owner, defines: false, bare };
  };
  const call = (callee: Owner): Mention[] => [{ kind: "callee", span: wordSpan(node.span, 0), callee, defines: false }];
  return match<typeof node, Mention[]>(node)
    .with({ kind: "placeholder" }, (word) => [use(word)])
    .with({ kind: P.union("name", "lookup") }, (word) => [use(word, true)])
    .with({ kind: "interpolated" }, ({ parts }) => parts.flatMap((part) => (typeof part === "string" ? [] : use(part))))
    .with({ kind: P.union("assign", "for_each") }, ({ name }) => [definition(name.text, name.span, owner)])
    .with({ kind: "try" }, ({ rescue }) =>
      rescue ? [{ ...definition(rescue.name, wordSpan(rescue.span, 1), owner), isError: true }] : [],
    )
    .with({ kind: "op" }, ({ op, span }) => [{ kind: "op", span: wordSpan(span, 0), op }])
    .with({ kind: "command" }, ({ command }) => call(command))
    .with({ kind: "template" }, ({ template }) => call(template))
    .with({ kind: "program" }, ({ program: word, alias }) => {
      if (word.kind !== "literal") return [];
      return [
        {
          kind: "program",
          span: word.span,
          bin: alias ?? allRequirements(program)?.bin.find(({ name }) => name === word.value),
        },
      ];
    })
    .otherwise(() => []);
}

/** A bare word is a binding if anything binds that name, and then it is no call. */
function withoutPlainWords(mentions: readonly Mention[]): Mention[] {
  const bound = new Set(
    mentions.flatMap((mention) => (mention.kind === "binding" && mention.defines ? mention.name : [])),
  );
  const isBound = ({ name, owner }: BindingMention) => bound.has(bindingName(name, owner)) || AUTO_BOUND.has(name);
  const kept = mentions.filter((mention) => mention.kind !== "binding" || !mention.bare || isBound(mention));
  return kept.filter(({ span }, index) => {
    const before = kept[index - 1];
    return !(before?.kind === "binding" && before.span.file === span.file && before.span.start === span.start);
  });
}

import { match } from "ts-pattern";
import { type DocumentSymbol, type Location, type Position, SymbolKind } from "vscode-languageserver";
import { allRequirements, type Span, spanText } from "../../language/mod.ts";
import { type BindingMention, bindingName, type Mention, type Owner, ownersOf, wordSpan } from "./mentions.ts";
import { locationOf, mentionAt, rangeOf, type View } from "./view.ts";

function isSameBinding(one: BindingMention, other: Mention): other is BindingMention {
  return other.kind === "binding" && bindingName(other.name, other.owner) === bindingName(one.name, one.owner);
}

/** Where a binding may get its value: in its own body, else at the top level, else in any caller or callee. */
function definitionsOf(view: View, mention: BindingMention): BindingMention[] {
  const all = view
    .mentions()
    .filter((other) => isSameBinding(mention, other))
    .filter(({ defines }) => defines);
  const within = (owner: Owner | undefined) => all.filter((other) => other.owner === owner);
  return [within(mention.owner), within(undefined)].find((found) => found.length > 0) ?? all;
}

export function definitionsAt(view: View, position: Position): Location[] {
  const manifest = allRequirements(view.loaded.program);
  const spans = match<Mention | undefined, readonly Span[]>(mentionAt(view, position))
    .with({ kind: "binding" }, (mention) => {
      const defined = definitionsOf(view, mention);
      return (defined.length > 0 ? defined : (manifest?.env.filter(({ name }) => name === mention.name) ?? [])).map(
        ({ span }) => span,
      );
    })
    .with({ kind: "callee" }, ({ callee }) => [wordSpan(callee.span, 1)])
    .with({ kind: "program" }, ({ bin }) => (bin ? [bin.span] : []))
    .with({ kind: "import" }, ({ file }) => [{ file, start: 0, end: 0 }])
    .with({ kind: "op" }, undefined, () => [])
    .exhaustive();
  return spans.map((span) => locationOf(view, span));
}

export function referencesAt(view: View, position: Position, withDefinitions: boolean): Location[] {
  const isSame = match<Mention | undefined, (other: Mention) => boolean>(mentionAt(view, position))
    .with({ kind: "binding" }, (mention) => {
      const isLocal = mention.owner?.args.some(({ name }) => name === bindingName(mention.name, mention.owner));
      return (other) => isSameBinding(mention, other) && (!isLocal || other.owner === mention.owner);
    })
    .with(
      { kind: "callee" },
      ({ callee }) =>
        (other) =>
          other.kind === "callee" && other.callee === callee,
    )
    .with(
      { kind: "op" },
      ({ op }) =>
        (other) =>
          other.kind === "op" && other.op === op,
    )
    .with(
      { kind: "program" },
      ({ span }) =>
        (other) =>
          other.kind === "program" && spanText(other.span) === spanText(span),
    )
    .with({ kind: "import" }, undefined, () => () => false)
    .exhaustive();
  const wanted = (other: Mention) => isSame(other) && (withDefinitions || !("defines" in other && other.defines));
  return view
    .mentions()
    .filter(wanted)
    .map(({ span }) => locationOf(view, span));
}

export function symbolsOf(view: View): DocumentSymbol[] {
  const { program } = view.loaded;
  const symbol = (name: string, detail: string, kind: SymbolKind, extent: Span, head: Span): DocumentSymbol => {
    // The protocol forbids a blank name.
    return {
      name: name.trim() === "" ? detail : name,
      detail,
      kind,
      range: rangeOf(view, extent),
      selectionRange: rangeOf(view, head),
    };
  };
  const isHere = ({ span }: { span: Span }) => span.file === program.root;
  const owners = ownersOf(program)
    .filter(isHere)
    .map((owner) => ({
      ...symbol(
        owner.name,
        owner.description || owner.kind,
        owner.kind === "template" ? SymbolKind.Method : SymbolKind.Function,
        owner.extent,
        owner.span,
      ),
      children: owner.args.map(({ name, type, span }) => symbol(name, type, SymbolKind.Field, span, wordSpan(span, 1))),
    }));
  const globals = [...program.globals.values()]
    .filter(isHere)
    .map(({ name, span }) => symbol(name.text, "binding", SymbolKind.Constant, span, name.span));
  const blocks = (program.manifest?.blocks ?? []).filter((span) => isHere({ span }));
  const manifests = blocks.map((span) => symbol("requires", "manifest", SymbolKind.Module, span, wordSpan(span, 0)));
  return [...globals, ...manifests, ...owners].sort((one, other) => one.range.start.line - other.range.start.line);
}

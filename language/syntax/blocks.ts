// The blocks that have no arms: their opening line holds their settings.
import type { Block, ForEach, Statement, WasmGrant, WasmRun, Word } from "../ir.ts";
import { expandedValue } from "./bare_text.ts";
import { expectForm, loopKeywordAt } from "./forms.ts";
import { type Line, lineSpan } from "./lines.ts";
import type { Scope } from "./scope.ts";
import { afterLead, type Token } from "./token.ts";
import { DASHED_NAME, expectName, textWord, valueWord, writtenName } from "./words.ts";

const GRANTS = ["wasm_arg", "wasm_env", "wasm_mount_read", "wasm_mount_write", "wasm_allow_host"] as const;

/** The block that `line` opens around `body`, or nothing if its words do not have the keyword's form. */
export function lowerScoped(line: Line, body: Block, scope: Scope): Statement | undefined {
  const span = lineSpan(line);
  const tokens = line.shape.words.slice(1);
  const words = () => tokens.map((token) => expandedValue(line, token));
  const kind = line.shape.keyword;
  switch (kind) {
    case "for_each":
      return lowerForEach(line, tokens, body, scope);
    case "with_env":
      return { kind, span, settings: words(), body };
    case "os":
    case "arch": {
      const [name] = words();
      return name && { kind, span, name, body };
    }
    case "with_cwd": {
      const [path] = words();
      return path && { kind, span, path, body };
    }
    case "with_header": {
      const [name, value] = words();
      return name && value && { kind, span, name, value, body };
    }
    case "sandbox": {
      const flags = tokens.map((token) => flagWord(line, keyed(token, ["flags"])?.value ?? token));
      return { kind, span, flags, body };
    }
    case "parallel": {
      const at = loopKeywordAt(line);
      const found = settings(line, at < 0 ? tokens : tokens.slice(0, at - 1), ["max"]);
      if (at < 0) return found && { kind, span, max: found.max, body };
      const loop = tokens.length - at <= 3 ? lowerForEach(line, tokens.slice(at), body, scope) : undefined;
      return found && loop && { ...loop, parallel: found };
    }
    case "retry": {
      const found = settings(line, tokens, ["max", "delay"]);
      return found && { kind, span, attempts: found.max, delay: found.delay, body };
    }
    case "timeout": {
      const limit = settings(line, tokens, ["secs"])?.secs;
      return limit && { kind, span, limit, body };
    }
    case "cache": {
      const found = settings(line, tokens, ["key", "ttl"]);
      return found?.key && { kind, span, key: found.key, ttl: found.ttl, body };
    }
    case "wasm_run":
      return tokens[0] && lowerWasm(line, tokens[0], scope);
    default:
      return undefined;
  }
}

/** Lowers a `sandbox` flag. A spelt-out flag is always itself, so that no binding of that name can replace it. */
function flagWord(line: Line, token: Token): Word {
  return token.lead.startsWith("no_") ? textWord(line, token) : valueWord(line, token);
}

function keyed<Key extends string>(token: Token, keys: readonly Key[]): { key: Key; value: Token } | undefined {
  const key = keys.find((name) => token.lead.startsWith(`${name}=`) || token.lead.startsWith(`${name}:`));
  return key === undefined ? undefined : { key, value: afterLead(token, key.length + 1) };
}

/** Settings given as `key=value`, as `key:value`, or in the order of `keys`. Nothing if one is unknown or repeated. */
function settings<Key extends string>(
  line: Line,
  tokens: readonly Token[],
  keys: readonly Key[],
): Partial<Record<Key, Word>> | undefined {
  const found: Partial<Record<Key, Word>> = {};
  for (const token of tokens) {
    const named = keyed(token, keys);
    const key = named?.key ?? (/^\w+=/.test(token.lead) ? undefined : keys.find((name) => !found[name]));
    if (key === undefined || found[key] || named?.value.bare === "") return undefined;
    found[key] = expandedValue(line, named?.value ?? token);
  }
  return found;
}

function lowerForEach(line: Line, [first, second, third]: Token[], body: Block, scope: Scope): ForEach | undefined {
  const [items, variable] = third ? [third, first] : [first, second];
  if (!items || !variable || (third && second?.bare !== "in")) return undefined;
  const name = expectName(line, variable, DASHED_NAME, scope.report) ?? writtenName(line, variable);
  return { kind: "for_each", span: lineSpan(line), items: expandedValue(line, items), name, body };
}

function lowerWasm(opener: Line, module: Token, scope: Scope): WasmRun {
  const grants = (opener.body ?? []).flatMap((line): WasmGrant[] => {
    const keyword = expectForm(line, "wasm", scope.report);
    const kind = GRANTS.find((grant) => grant === keyword);
    const [, value] = line.shape.words;
    // `wasm_env TOKEN` names a variable, and must not be replaced by a binding's value.
    const lower = kind === "wasm_env" ? textWord : expandedValue;
    return kind && value ? [{ kind, span: lineSpan(line), value: lower(line, value) }] : [];
  });
  const bundled = scope.bundled.get(module.text ?? "");
  const word = bundled ? textWord(opener, module) : expandedValue(opener, module);
  return { kind: "wasm_run", span: lineSpan(opener), module: word, bundled, grants };
}

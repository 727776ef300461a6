import { copyWith, type Origin } from "../../../language/mod.ts";
import { match } from "ts-pattern";
import type { Hit, TraceStep } from "./rule.ts";

/** A URL may hold a password, and a query may hold a token. */
function showAddress(address: string): string {
  return address.replace(/(?<=\/\/)[^/]*@/, "").replace(/\?.*/s, "");
}

/** Where text came from, as the subject of a sentence. */
export function describeOrigin({ source, name }: Origin): string {
  return match(source)
    .with("argument", () => `the argument \`${name}\``)
    .with("catch", () => "the word that `catch` receives")
    .with("proxy_args", () => "`proxy_args`")
    .with("env", () => (name === "*" ? "the whole environment" : `the variable ${name}`))
    .with("network", () => (name === "*" ? "data from the network" : `data from ${showAddress(name)}`))
    .with("file", () => `the content of ${name === "*" ? "a file" : name}`)
    .with("program", () => (name.includes(" ") ? name : `the output of \`${name}\``))
    .with("host", () => `the host's ${name}`)
    .with("literal", () => "encoded text")
    .with("caller", () => `the argument \`${name}\` of an unknown caller`)
    .with("lost", () => "text that the scan lost track of")
    .exhaustive();
}

function traceOf(origin: Origin): TraceStep[] {
  const steps: TraceStep[] = [];
  for (let step = origin.steps; step; step = step.before) steps.push({ span: step.span, note: step.note });
  return [{ span: origin.span, note: `${describeOrigin(origin)} enters here` }, ...steps.toReversed()];
}

/** A finding about text that flows from an origin. `harm` continues a sentence that begins with the origin. */
export function flow(origin: Origin | undefined, harm: string, fix?: string): Hit | undefined {
  if (!origin) return undefined;
  const message = `${describeOrigin(origin)} ${harm}`;
  return { message, subject: message, from: traceOf(origin), fix };
}

export function plain(message: string, fix?: string): Hit {
  return { message, subject: message, fix };
}

/** A finding about what a program does. Programs that do the same have one cause, whatever their names. */
export function conductOf({ what }: { readonly what: string }): Hit {
  return copyWith(plain(what), { cause: /service/.test(what) ? "service" : what.replace(/^`[^`]*` /, "") });
}

// The further ways from the command line to a command: `alias` and `default`.
import { type Command, isPublic, type Name, type Program } from "../ir.ts";
import { declared, type Unit } from "./imports.ts";
import { complain, definedTwice, didYouMean, mention, type Report } from "./report.ts";
import { writtenName } from "./words.ts";

type Commands = Program["commands"];

export function lowerEntryPoints(root: Unit, commands: Commands, report: Report): Pick<Program, "aliases" | "default"> {
  const aliases = collectAliases(commands, report);
  const names = declared(root, "default").flatMap((line) =>
    line.shape.words.slice(1).map((token) => writtenName(line, token)),
  );
  const [earlier, name] = [names.at(-2), names.at(-1)];
  if (!name) return { aliases };
  if (earlier) complain(report, definedTwice("`default`", name.span, earlier.span));
  const fullName = aliases.get(name.text) ?? name.text;
  const command = commands.get(fullName);
  if (!command || !isPublic(command)) {
    const message = `\`default\` names ${mention(name.text)}, which is no public command`;
    complain(report, { code: "unknown-op", message, span: name.span, help: didYouMean(name.text, commands.keys()) });
  }
  return { aliases, default: { ...name, text: fullName } };
}

/** An imported command's aliases get the prefix that its name has. */
function collectAliases(commands: Commands, report: Report): Map<string, string> {
  const aliases = new Map<string, string>();
  const places = new Map<string, Name | Command>(commands);
  const reported = new Set<Name>();
  for (const [name, command] of commands) {
    for (const alias of isPublic(command) ? (command.aliases ?? []) : []) {
      const full = name.slice(0, name.lastIndexOf(".") + 1) + alias.text;
      const earlier = places.get(full);
      if (!earlier) {
        aliases.set(full, name);
        places.set(full, alias);
      } else if (!reported.has(alias)) {
        reported.add(alias);
        complain(report, definedTwice(`the name ${mention(full)}`, alias.span, earlier.span));
      }
    }
  }
  return aliases;
}

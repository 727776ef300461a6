// Finds the commands that can only call themselves again.
import type { Command, CommandCall, Statement } from "../ir.ts";
import { findOp } from "../ops/mod.ts";
import { complain, type Fault, mention, refuse, type Report } from "./report.ts";
import { walkParts, walkStatements } from "./walk.ts";

/** Whether the author may have meant the statement to end the command, itself or through what it calls. */
function mayLeave(statement: Statement): boolean {
  let leaves = false;
  walkStatements([statement], (inner) =>
    walkParts(inner, (part) => {
      if (part.kind === "op") leaves ||= part.op.neverReturns || part.op.family === "Assertions" || !!part.mustHold;
      else leaves ||= ["return", "assert", "command", "template"].includes(part.kind);
    }),
  );
  return leaves;
}

function leadingCall(statement: Statement): CommandCall | undefined {
  if (statement.kind === "with_env" || statement.kind === "with_cwd") return certainCall(statement.body);
  const value = statement.kind === "assign" ? statement.value : statement;
  const call = value.kind === "chain" && value.rest.every(({ operator }) => operator === "&&") ? value.first : value;
  return call.kind === "command" ? call : undefined;
}

/** The first call of a command in a body, if every run that meets no failure gets there. */
function certainCall(body: Command["body"]): CommandCall | undefined {
  for (let at = 0; at < body.length; at += 1) {
    const call = leadingCall(body[at] as Statement);
    if (call) return body.slice(0, at).some(mayLeave) ? undefined : call;
  }
  return undefined;
}

function endless(command: Command, call: CommandCall): Fault {
  const { name } = command;
  const isDirect = call.command === command;
  return {
    code: "recursion",
    message: `${mention(name)} always calls itself${isDirect ? "" : ` through ${mention(call.command.name)}`}, up to the limit of nested calls`,
    span: call.span,
    help:
      isDirect && !findOp(name) ? `for the program of that name, write \`exec ${name}\`` : "put the call in an `if`",
  };
}

/** A command that calls itself directly is most often named after the program that it meant to start, and must not run. */
export function checkEndlessCalls(commands: readonly Command[], report: Report): void {
  const firstSeenFrom = new Map<Command, Command>();
  for (const start of commands) {
    let command: Command | undefined = start;
    for (; command && !firstSeenFrom.has(command); command = certainCall(command.body)?.command)
      firstSeenFrom.set(command, start);
    const call = command && firstSeenFrom.get(command) === start && certainCall(command.body);
    if (command && call) (call.command === command ? refuse : complain)(report, endless(command, call));
  }
}

import { CTRL_C, createSession, type Session } from "../../interpreter/mod.ts";
import { type Block, loadSource, loadStatements, type Program, toText, type Value } from "../../language/mod.ts";
import {
  defineTool,
  findDefaultFile,
  findFile,
  interruptOnSignals,
  type Invocation,
  LoadError,
  renderFailure,
  requireProgram,
  SET_FLAG,
  UsageError,
  VERSION,
} from "../frame/mod.ts";
import { displayPath, escapeLines, escapeText, print, printError } from "../output/mod.ts";
import { complete } from "./complete.ts";
import { openPrompt, type Prompt } from "./prompt.ts";

function showValue(value: Value): void {
  const text = toText(value);
  if (text !== "") print(`${escapeLines(text)}\n`);
}

/** Reads until every block and string is closed. Gives nothing at the end of input. */
async function readEntry(prompt: Prompt, program: Program): Promise<string | undefined> {
  let text = "";
  for (;;) {
    const typed = await prompt.read(text === "" ? "perch> " : "  ...> ");
    if (typed === "end") return text || undefined;
    if (typed === "cancel") return "";
    text += `${typed.line}\n`;
    if (!loadStatements(text, program).incomplete) return text;
  }
}

/** Gives an exit status if the statements, or a signal other than Ctrl-C, end the prompt. */
async function runEntry(session: Session, body: Block): Promise<number | undefined> {
  const { signal, force, release } = interruptOnSignals();
  const { error, exited, status, value } = await session.run(body, { signal, force }).finally(release);
  if (error) printError(renderFailure(error));
  else if (body.at(-1)?.kind !== "assign") showValue(value);
  return exited || (signal.aborted && signal.reason !== "SIGINT" && signal.reason !== CTRL_C) ? status : undefined;
}

async function converse(prompt: Prompt, session: Session, program: Program): Promise<number> {
  for (;;) {
    const text = await readEntry(prompt, program);
    if (text === undefined && prompt.interactive) print("\n");
    if (text === undefined || text.trim() === "quit") return 0;
    const { body, fatal } = loadStatements(text, program);
    const bound = program.commands.has(text.trim()) ? undefined : session.bindings().get(text.trim());
    if (bound !== undefined) showValue(bound);
    else if (fatal.length > 0) printError(renderFailure(new LoadError(fatal)));
    else if (body.length > 0) {
      prompt.suspend();
      const status = await runEntry(session, body);
      if (status !== undefined) return status;
    }
  }
}

async function run({ files, words, policy }: Omit<Invocation, "flags">): Promise<number> {
  const named = [...files, ...words];
  const found = named.length > 0 ? findFile(named) : findDefaultFile();
  if (found?.path === "-")
    throw new UsageError("--shell reads its statements from standard input, so the file cannot come from there");
  const cwd = found?.cwd ?? process.cwd();
  const program = found ? requireProgram(found, policy) : loadSource("", { path: "-" }).program;
  const prompt = openPrompt((line) => complete(program, [...session.bindings().keys()], line));
  async function ask(question: string): Promise<boolean> {
    const typed = await prompt.read(`${question} [y/N] `);
    prompt.suspend();
    return typeof typed === "object" && /^(y|yes)$/i.test(typed.line.trim());
  }
  const confirm = prompt.interactive ? ask : undefined;
  const session = createSession(program, { cwd, env: process.env, streams: "inherit", flags: policy, confirm });
  const source = found ? ` with ${escapeText(displayPath(found.path))}` : "";
  if (prompt.interactive) print(`perch ${VERSION}${source}. Tab completes; \`exit\` or Ctrl-D leaves.\n`);
  try {
    return await converse(prompt, session, program);
  } finally {
    prompt.close();
    await session.close();
  }
}

export const tool = defineTool({
  name: "--shell",
  summary: "Run statements and the file's commands at a prompt",
  operands: "[file]",
  flags: SET_FLAG,
  policy: true,
  run,
});

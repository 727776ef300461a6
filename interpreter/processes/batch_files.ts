// cmd.exe runs only the first line of a command line, so a script of several becomes batch files.
import { CMD_PERCENT } from "../../language/mod.ts";

export const FIRST_BATCH_FILE = "script.cmd";

export interface Batch {
  /** The content of each batch file, by name. They all go into one directory. */
  readonly files: ReadonlyMap<string, string>;
  /** Variables that carry the non-ASCII text, which cmd.exe would misread from a file in the console's code page. */
  readonly variables: Readonly<Record<string, string>>;
}

/** A remark or a label. */
const INERT = /^[\s@]*(rem\b|:)/i;
/** These commands act across lines, so a script that has one must stay in a single file. */
const BATCH_FLOW = /^\s*:\w|(^|[\s&|(@])(goto|setlocal|call\s+:\w+|exit\s*\/b)\b/im;

/** The lines, with those that a block or a final `^` holds together as one, and without remarks. */
function statementsOf(script: string): string[] {
  const statements: string[] = [];
  let [open, depth]: [string[], number] = [[], 0];
  for (const line of script.split(/\r?\n/)) {
    const syntax = INERT.test(line) ? "" : line.replace(/"[^"]*"?|\^./g, "_").trim();
    if (syntax.startsWith(")")) depth = Math.max(0, depth - 1);
    if (/(^|\s)\($/.test(syntax) && !/^@?echo\b[^&|]*$/i.test(syntax)) depth += 1;
    open.push(line);
    if (depth > 0 || syntax.endsWith("^")) continue;
    statements.push(open.join("\r\n"));
    open = [];
  }
  return [...statements, open.join("\r\n")].filter((statement) => !/^[\s@]*(rem\b|::|$)/i.test(statement));
}

/** `echo` and most of cmd.exe's own commands leave an earlier failure's status standing. This clears it. */
const CLEAR_STATUS = "(call )";

/** What follows a statement so that its failure ends the script, unless the script itself looks at the status. */
function checkAfter(statement: string, next = ""): string[] {
  if (/errorlevel/i.test(next)) return [];
  return [/errorlevel/i.test(statement) ? CLEAR_STATUS : 'if not "%errorlevel%"=="0" exit %errorlevel%'];
}

function clearingHandled(statement: string): string {
  const isHandled = statement.replace(/"[^"]*"?|\^./g, "").includes("||");
  return isHandled ? `${statement}&&${CLEAR_STATUS}` : statement;
}

export function batchOf(script: string): Batch {
  const variables: Record<string, string> = {};
  const ascii = script.replaceAll(CMD_PERCENT, "%%").replace(/\P{ASCII}+/gu, (text) => {
    const name = `PERCH_TEXT_${Object.keys(variables).length}`;
    variables[name] = text;
    return `%${name}%`;
  });
  const files = new Map<string, string>();
  const isOneFile = BATCH_FLOW.test(ascii.replace(/"[^"\n]*"/g, ""));
  const statements = statementsOf(ascii);
  const lines = statements.flatMap((statement, index) => {
    if (INERT.test(statement)) return statement;
    const check = checkAfter(statement, statements[index + 1]);
    const checked = [clearingHandled(statement), ...check];
    if (isOneFile) return checked;
    // A batch program such as npm never returns to the file that starts it, so each statement has its own.
    files.set(`line${index}.cmd`, [...checked, ""].join("\r\n"));
    return [`call "%~dp0line${index}.cmd"`, ...check];
  });
  files.set(FIRST_BATCH_FILE, ["@echo off", ...lines, "exit 0", ""].join("\r\n"));
  return { files, variables };
}

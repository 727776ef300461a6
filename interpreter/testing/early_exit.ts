import { type Command, positionOf, type Span, type Statement, walkStatements } from "../../language/mod.ts";

function isAssertion(statement: Statement): boolean {
  return (
    statement.kind === "assert" ||
    (statement.kind === "op" && (statement.mustHold ?? statement.op.family === "Assertions"))
  );
}

/** Why a test that an `exit 0` of its own has ended is no pass, if it is none. `places` are those that the exit left. */
export function uncheckedAfterExit({ extent, body }: Command, places: readonly Span[]): string | undefined {
  const exit = places.find(({ file, start }) => file === extent.file && extent.start <= start && start < extent.end);
  if (!exit) return undefined;
  const later = new Set<Statement>();
  walkStatements(
    body,
    (statement) => statement.span.start > exit.start && isAssertion(statement) && later.add(statement),
  );
  walkStatements(body, (statement) => {
    if (statement.kind === "try" && statement.span.start < exit.start)
      walkStatements(statement.finally ?? [], (ran) => later.delete(ran));
  });
  return later.size > 0 ? `the exit on line ${positionOf(exit).line} left out the assertions after it` : undefined;
}

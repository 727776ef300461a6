// Which statements and branches the tests reached. Several test files may each load the same import, so a statement
// is known by its place, not by its identity.
import {
  type Command,
  positionOf,
  type Program,
  type Span,
  type Statement,
  type Template,
  walkStatements,
} from "../../language/mod.ts";
import type { Observer } from "../observer.ts";

export interface StatementCoverage {
  readonly line: number;
  readonly hits: number;
  /** The statement does something itself, unlike a block, which only holds statements. */
  readonly isOp: boolean;
  /** For an `if` or a `match`, each arm and then the `else`, written or not. */
  readonly branches: readonly { readonly line: number; readonly hits: number }[];
}

/** A command, a template or the `catch`. Tests themselves are not measured. */
export interface UnitCoverage {
  readonly name: string;
  readonly span: Span;
  readonly statements: readonly StatementCoverage[];
}

export interface Coverage extends Observer {
  /** Counts a program's commands and templates among what the tests should reach. */
  include(program: Program): void;
  units(): UnitCoverage[];
}

const placeKey = ({ file, start }: Span): string => `${start}:${file.path}`;

export function createCoverage(): Coverage {
  const units = new Map<string, Command | Template>();
  const hits = new Map<string, number>();
  // A command's `finally` is a `try` that may start where its first statement does.
  const keyOf = (statement: Statement, arm = -1): string => `${statement.kind}:${arm}:${placeKey(statement.span)}`;
  const count = (key: string): void => void hits.set(key, (hits.get(key) ?? 0) + 1);

  function measure(statement: Statement): StatementCoverage {
    const arms = "arms" in statement ? [...statement.arms, statement] : [];
    return {
      line: positionOf(statement.span).line,
      hits: hits.get(keyOf(statement)) ?? 0,
      isOp: !("body" in statement || "arms" in statement),
      branches: arms.map(({ span }, arm) => ({
        line: positionOf(span).line,
        hits: hits.get(keyOf(statement, arm)) ?? 0,
      })),
    };
  }

  return {
    reach: (statement) => count(keyOf(statement)),
    branch: (statement, arm) => count(keyOf(statement, arm)),
    include({ allCommands, templates }) {
      for (const unit of [...allCommands.filter(({ test }) => !test), ...templates.values()]) {
        if (!units.has(placeKey(unit.span))) units.set(placeKey(unit.span), unit);
      }
    },
    units: () =>
      [...units.values()].map(({ kind, name, span, body }) => {
        const statements: StatementCoverage[] = [];
        walkStatements(body, (statement) => statements.push(measure(statement)));
        return { name: kind === "catch" ? "(catch)" : name, span, statements };
      }),
  };
}

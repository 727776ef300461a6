// How the loaded files stand to each other. The invoked file and each aliased import head a namespace, which also
// holds what they import flat.
import type { SourceFile } from "../source.ts";
import { reachable } from "./graph.ts";
import { importsOf, type Unit } from "./imports.ts";

export interface ImportGraph {
  /** Importers come before what they import. */
  readonly units: readonly [Unit, ...Unit[]];
  /** The files that lead to this file's namespace, outermost first. */
  importersOf(unit: Unit): readonly Unit[];
  /** The files of its namespace and of the importers' namespaces, importers first. */
  aroundOf(unit: Unit): readonly Unit[];
  /** Ranks the files by whose bindings this one sees first: its importers', its own and its imports', then the rest. */
  precedenceFrom(unit: Unit): (file: SourceFile) => number;
  /** Remembers `make`, which gives the same for all the files of a namespace. */
  perNamespace<T>(make: (unit: Unit) => T): (unit: Unit) => T;
}

const flatImports = ({ links }: Unit): Unit[] => links.flatMap(({ alias, target }) => (!alias && target) || []);

/** For each file, the file that starts its namespace. Of several namespaces, the nearest one counts. */
function headsOf(root: Unit): Map<Unit, Unit> {
  const heads = new Map<Unit, Unit>();
  const queue = [root];
  for (const head of queue) {
    if (heads.has(head)) continue;
    for (const member of reachable([head], (unit) => flatImports(unit).filter((each) => !heads.has(each)))) {
      heads.set(member, head);
      for (const { alias, target } of member.links) if (alias && target) queue.push(target);
    }
  }
  return heads;
}

export function importGraph(units: readonly [Unit, ...Unit[]]): ImportGraph {
  const [root] = units;
  const heads = headsOf(root);
  const headOf = (unit: Unit): Unit => heads.get(unit) ?? root;
  const parents = new Map(units.map((unit): [Unit, Unit[]] => [unit, []]));
  for (const unit of units) for (const target of importsOf(unit)) parents.get(target)?.push(unit);

  function perNamespace<T>(make: (unit: Unit) => T): (unit: Unit) => T {
    const made = new Map<Unit, T>();
    return (unit) => {
      const head = headOf(unit);
      if (!made.has(head)) made.set(head, make(head));
      return made.get(head) as T;
    };
  }

  const importersOf = perNamespace((head) => {
    const above = reachable([head], (unit) => parents.get(unit) ?? []);
    return units.filter((unit) => unit !== head && above.has(unit));
  });
  const aroundOf = perNamespace((head) => [
    ...new Set([...importersOf(head), head].flatMap((unit) => [...reachable([unit], flatImports)])),
  ]);
  const precedenceFrom = perNamespace((head) => {
    const below = reachable([head], importsOf);
    const order = new Set([...importersOf(head), ...units.filter((unit) => below.has(unit)), ...units]);
    const ranks = new Map([...order].map(({ file }, rank) => [file, rank]));
    return (file: SourceFile) => ranks.get(file) ?? 0;
  });
  return { units, importersOf, aroundOf, precedenceFrom, perNamespace };
}

// What a variable is defined as. A definition is expanded where it is used, by the variables that hold there.
import type { Condition, Value } from "../model/value.ts";

export type Definition =
  /** `=` */
  | { readonly kind: "recursive"; readonly text: string }
  /** `:=` */
  | { readonly kind: "simple"; readonly value: Value }
  /** `?=` on a variable that the file has not set, which the host's wins over. */
  | { readonly kind: "default"; readonly inner: Definition }
  /** `+=` */
  | { readonly kind: "appended"; readonly base: Definition | undefined; readonly addition: Definition }
  | {
      readonly kind: "conditional";
      readonly condition: Condition;
      readonly yes: Definition | undefined;
      readonly no: Definition | undefined;
    };

export function isSimple(definition: Definition | undefined): boolean {
  if (definition?.kind === "appended") return definition.addition.kind === "simple";
  return definition?.kind === "conditional" ? isSimple(definition.yes ?? definition.no) : definition?.kind === "simple";
}

/** Whether some branch of a conditional leaves it without a value. */
export function mayBeUnset(definition: Definition | undefined): boolean {
  return definition?.kind === "conditional" ? mayBeUnset(definition.yes) || mayBeUnset(definition.no) : !definition;
}

export function withDefault(definition: Definition | undefined, inner: Definition): Definition {
  if (definition?.kind !== "conditional") return definition ?? { kind: "default", inner };
  return { ...definition, yes: withDefault(definition.yes, inner), no: withDefault(definition.no, inner) };
}

/** The variables of a file, or those of a branch, a target or a call that lie over them. */
export class Variables {
  readonly own = new Map<string, Definition | undefined>();
  readonly #outer: Variables | undefined;
  /** Its variables are not the file's. */
  readonly isLocal: boolean;

  constructor(outer?: Variables, isLocal = false) {
    this.#outer = outer;
    this.isLocal = isLocal;
  }

  /** The layer that defines the name. */
  holder(name: string): Variables | undefined {
    return this.own.has(name) ? this : this.#outer?.holder(name);
  }

  get(name: string): Definition | undefined {
    return this.holder(name)?.own.get(name);
  }

  /** Takes in what the two branches of a conditional have defined. */
  merge(condition: Condition, yes: Variables, no: Variables): void {
    for (const name of new Set([...yes.own.keys(), ...no.own.keys()])) {
      const [whenYes, whenNo] = [yes.get(name), no.get(name)];
      const [whenEmpty, whenSet] = condition.negated ? [whenNo, whenYes] : [whenYes, whenNo];
      const [subject, another] = [...condition.left, ...condition.right];
      // `ifndef NAME` around an assignment is `?=`.
      const isDefault =
        !whenSet && !another && typeof subject === "object" && subject.kind === "variable" && subject.name === name;
      this.own.set(
        name,
        isDefault && whenEmpty
          ? { kind: "default", inner: whenEmpty }
          : { kind: "conditional", condition, yes: whenYes, no: whenNo },
      );
    }
  }
}

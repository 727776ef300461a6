// The names of a draft: the source's own, wherever perch allows them.
import { AUTO_BOUND, RESERVED_ARGUMENTS } from "../../../language/mod.ts";

/** Hands out names, each once. */
export class NamePool {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();
  readonly #outer: NamePool | undefined;

  constructor(taken: Iterable<string>, outer?: NamePool) {
    this.#taken = new Set(taken);
    this.#outer = outer;
  }

  has(name: string): boolean {
    return this.#taken.has(name) || (this.#outer?.has(name) ?? false);
  }

  reserve(name: string): void {
    this.#taken.add(name);
  }

  take(wanted: string): string {
    let name = wanted;
    let count = this.#counts.get(wanted) ?? 1;
    while (this.has(name)) name = `${wanted}_${++count}`;
    this.#counts.set(wanted, count);
    this.#taken.add(name);
    return name;
  }
}

/** What no binding of a draft may hide. */
export function perchBindings(): string[] {
  return [...AUTO_BOUND.keys(), ...RESERVED_ARGUMENTS, "proxy_args", "err", "true", "false"];
}

export function bindingName(name: string): string {
  return name.replaceAll(/\W/g, "_").replace(/^(?=\d|$)/, "_");
}

/** Programs are given a binding that starts with a capital letter, and no other. */
export function unexportedName(name: string): string {
  const binding = bindingName(name);
  return /^[A-Z]/.test(binding) ? binding.toLowerCase() : binding;
}

export function commandName(name: string): string {
  const plain = name
    .normalize("NFD")
    .replaceAll(/\p{M}/gu, "")
    .replaceAll(/[^\w:-]+/g, "-")
    .replaceAll(/^[-:]+|[-:]+$/g, (ends) => (ends === name ? "task" : ""));
  return /^[A-Za-z_]/.test(plain) ? plain : `_${plain}`;
}

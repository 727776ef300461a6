/** The bindings that are certain to be assigned by now. A translation that is given up takes its own back. */
export class Assigned {
  readonly #constants: ReadonlySet<string>;
  readonly #changed = new Map<string, boolean>();
  readonly #history: (readonly [name: string, had: boolean])[] = [];

  constructor(constants: ReadonlySet<string>) {
    this.#constants = constants;
  }

  has(name: string): boolean {
    return this.#changed.get(name) ?? this.#constants.has(name);
  }

  set(name: string, isAssigned: boolean): void {
    this.#history.push([name, this.has(name)]);
    this.#changed.set(name, isAssigned);
  }

  /** Gives the function that undoes all that is set from now on. */
  checkpoint(): () => void {
    const { length } = this.#history;
    return () => {
      for (const [name, had] of this.#history.splice(length).reverse()) this.#changed.set(name, had);
    };
  }
}

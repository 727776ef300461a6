import type { Mention } from "../../../language/mod.ts";

/** How often some code mentions a variable, in all and in each way. */
export interface Tally extends Record<Mention["kind"], number> {
  total: number;
  /** How many of its assignments are certain to give one word. */
  plain: number;
}

const NONE: Readonly<Tally> = { total: 0, read: 0, assign: 0, local: 0, plain: 0 };

export class Tallies {
  readonly #byName = new Map<string, Tally>();

  constructor(mentions: readonly Mention[]) {
    for (const { name, kind, isPlain } of mentions) {
      const tally = this.#byName.get(name) ?? { ...NONE };
      tally.total++;
      tally[kind]++;
      if (kind === "assign" && isPlain) tally.plain++;
      this.#byName.set(name, tally);
    }
  }

  get names(): string[] {
    return [...this.#byName.keys()];
  }

  of(name: string): Readonly<Tally> {
    return this.#byName.get(name) ?? NONE;
  }
}

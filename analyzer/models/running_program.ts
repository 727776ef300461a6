// The program whose model a simulation is following.
import type { FileTraits } from "./programs/file_traits.ts";
import { traitsOf } from "./programs/table/mod.ts";

export class Running {
  readonly name: string;
  readonly args: readonly string[];
  /** The program is sure to start if its command does. One that `find` starts is not. */
  readonly isSure: boolean;
  #traits: FileTraits | undefined = undefined;

  constructor(name: string, args: readonly string[], isSure: boolean) {
    this.name = name;
    this.args = args;
    this.isSure = isSure;
  }

  /** Whether it has this trait with these arguments, and is sure to start. */
  surely(trait: keyof FileTraits): boolean {
    return this.isSure && this.ifStarted(trait);
  }

  /** Whether it has this trait with these arguments. */
  ifStarted(trait: keyof FileTraits): boolean {
    const condition = (this.#traits ??= traitsOf(this.name))[trait];
    if (condition === undefined || condition === true) return condition === true;
    return typeof condition === "function" ? condition((option) => this.#has(option)) : this.#has(condition);
  }

  #has(option: RegExp): boolean {
    return this.args.some((arg) => option.test(arg));
  }
}

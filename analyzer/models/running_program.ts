// The program whose model a simulation is following.
import { traitsOf } from "./programs/table/mod.ts";
import { holds, type ProgramTraits } from "./programs/traits.ts";

export class Running {
  readonly name: string;
  readonly args: readonly string[];
  /** The program is sure to start if its command does. One that `find` starts is not. */
  readonly isSure: boolean;
  #traits: ProgramTraits | undefined = undefined;

  constructor(name: string, args: readonly string[], isSure: boolean) {
    this.name = name;
    this.args = args;
    this.isSure = isSure;
  }

  /** Whether it has this trait with these arguments, and is sure to start. */
  surely(trait: keyof ProgramTraits): boolean {
    return this.isSure && this.ifStarted(trait);
  }

  /** Whether it has this trait with these arguments. */
  ifStarted(trait: keyof ProgramTraits): boolean {
    return holds((this.#traits ??= traitsOf(this.name))[trait], this.args);
  }
}

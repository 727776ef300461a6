// The program whose model a simulation is following.
import { isAmong } from "./programs/words.ts";

export class Running {
  readonly name: string;
  readonly args: readonly string[];
  /** The program is sure to start if its command does. One that `find` or `xargs` starts is not. */
  readonly isSure: boolean;

  constructor(name: string, args: readonly string[], isSure: boolean) {
    this.name = name;
    this.args = args;
    this.isSure = isSure;
  }

  /** Whether it is one of these programs, and sure to start. */
  is(names: string): boolean {
    return this.isSure && isAmong(this.name, names);
  }

  has(option: RegExp): boolean {
    return this.args.some((arg) => option.test(arg));
  }
}

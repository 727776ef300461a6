// Descriptors that perch was started with, beyond its three streams. No rule applies to what is already open.
import { readdirSync } from "node:fs";
import { readProcFile } from "../processes/process_table.ts";
import { O_CLOEXEC } from "./linux/numbers.ts";

let inherited: number[] | undefined;

function passesOn(fd: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readProcFile(process.pid, `fdinfo/${fd}`))?.[1];
  return flags !== undefined && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0;
}

/** The descriptors that a program would inherit. On macOS, Node passes none on. */
export function inheritedDescriptors(): readonly number[] {
  if (process.platform !== "linux") return [];
  return (inherited ??= readdirSync("/proc/self/fd")
    .map(Number)
    .filter((fd) => fd > 2 && passesOn(fd)));
}

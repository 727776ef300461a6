import { PerchError } from "../../../language/mod.ts";

/** Makes a bad value of whatever a decoder throws. Errors of the language and of the file system stay as they are. */
export async function reportDamage(op: string, from: string, format: string, work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!(error instanceof Error) || error instanceof PerchError || "syscall" in error) throw error;
    throw new PerchError("bad_value", `${op}: "${from}" is damaged or is not ${format} (${error.message})`);
  }
}

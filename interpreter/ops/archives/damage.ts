import { PerchError } from "../../../language/mod.ts";
import type { Handler } from "../../handler.ts";

/** Makes a bad value of whatever a decoder throws. Errors of the language and of the file system stay as they are. */
export function reportingDamage(op: string, format: string, handler: Handler): Handler {
  return async (context, from = "", to = "") => {
    try {
      await handler(context, from, to);
    } catch (error) {
      if (!(error instanceof Error) || error instanceof PerchError || "syscall" in error) throw error;
      throw new PerchError("bad_value", `${op}: "${from}" is damaged or is not ${format} (${error.message})`);
    }
  };
}

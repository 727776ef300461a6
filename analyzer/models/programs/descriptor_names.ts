import { STANDARD_STREAMS } from "../../../language/mod.ts";

/** The descriptor of the process itself that this path opens, such as 1 for `/dev/stdout` and `/proc/self/fd/1`. */
export function descriptorNamed(path: string): number | undefined {
  if (!path.startsWith("/")) return undefined;
  const clean = path.replaceAll(/\/(?:\.?\/)+/g, "/");
  const digits = /^\/(?:dev|proc\/(?:thread-)?self)\/fd\/(\d{1,9})$/.exec(clean)?.[1];
  if (digits !== undefined) return Number(digits);
  return STANDARD_STREAMS.includes(clean) ? STANDARD_STREAMS.indexOf(clean) : undefined;
}

// The functions that a module imports from `perch`.
import type { Ask } from "../protocol.ts";
import type { Memory } from "./memory.ts";
import type { Imports } from "./system_calls.ts";

const FAILED = -1;

/** Bodies lie outside the module's memory, so those not yet closed have a limit of their own. */
const MOST_HELD_BYTES = 128 * 1024 * 1024;

export function createHttpCalls(ask: Ask, memory: Memory): Imports {
  const responses = new Map<number, { readonly status: number; readonly body: Uint8Array; position: number }>();
  let [lastHandle, held] = [0, 0];
  return {
    http_get(pointer: number, length: number) {
      const response = ask("fetch", memory.text(pointer, length));
      if (!response || held + response.body.length > MOST_HELD_BYTES) return FAILED;
      held += response.body.length;
      responses.set(++lastHandle, { ...response, position: 0 });
      return lastHandle;
    },
    http_status: (handle: number) => responses.get(handle)?.status ?? FAILED,
    http_body_len: (handle: number) => responses.get(handle)?.body.length ?? FAILED,
    http_read_body(handle: number, pointer: number, capacity: number) {
      const response = responses.get(handle);
      if (!response) return FAILED;
      const part = response.body.subarray(response.position, response.position + (capacity >>> 0));
      memory.bytes(pointer, part.length).set(part);
      response.position += part.length;
      return part.length;
    },
    http_close(handle: number) {
      held -= responses.get(handle)?.body.length ?? 0;
      return responses.delete(handle) ? 0 : FAILED;
    },
  };
}

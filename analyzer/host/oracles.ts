import { known, mayBe, type Text } from "../../language/mod.ts";
import type { Case } from "../solver/case.ts";
import { unknownsIn } from "../solver/holes.ts";

/** What an oracle says of a command line or URL. If that is partly unknown, any entry that it may be is tried too. */
export function consult<T>(current: Case, oracle: ReadonlyMap<string, T>, key: Text): T | undefined {
  if (oracle.size === 0) return undefined;
  const whole = known(key);
  if (whole !== undefined) return oracle.get(whole);
  const candidates = [...oracle]
    .filter(([text]) => mayBe(key, text.trimEnd()) || mayBe(key, `${text} `))
    .map(([, answer]) => answer);
  return current.choose([undefined, ...candidates], unknownsIn(current, key));
}

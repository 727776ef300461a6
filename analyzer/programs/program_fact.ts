import type { Text } from "../../language/mod.ts";

/** What a started program or a script is known to do, beyond plain effects. */
export type ProgramFact = { readonly kind: "start"; readonly argv: readonly Text[] };

// Writes docs/ops.md and docs/check.md from the definitions of the ops and the rules.
import { writeFileSync } from "node:fs";
import { checkReference } from "./references/check.ts";
import { opReference } from "./references/ops.ts";

writeFileSync(new URL("../docs/ops.md", import.meta.url), opReference());
writeFileSync(new URL("../docs/check.md", import.meta.url), checkReference());

// Writes the reference pages that come from the definitions of the ops and the rules.
import { writeFileSync } from "node:fs";
import { references } from "./references/mod.ts";

for (const { url, text } of await references()) writeFileSync(url, text);

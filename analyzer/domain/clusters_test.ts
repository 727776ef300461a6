import assert from "node:assert/strict";
import { test } from "node:test";
import { show } from "../../language/mod.ts";
import { mergeToFit } from "./clusters.ts";
import { textOf } from "./values.ts";
import { decodeWords, encodeWords } from "./word_lists.ts";

const SITE = { id: "merged", span: { file: { path: "/a.sh", text: "" }, start: 0, end: 0 } };

test("mergeToFit() keeps two programs of one directory apart", () => {
  const commands = ["kiln", "kiln.exe"].flatMap((name) =>
    ["a", "b", "c"].map((host) => encodeWords([`/opt/kiln/${name}`, `--host=${host}.1`])),
  );
  const programs = mergeToFit(commands, 2, SITE, true).map((list) => show(decodeWords(textOf(list))[0]));
  assert.deepEqual([...new Set(programs)].toSorted(), ["/opt/kiln/kiln", "/opt/kiln/kiln.exe"]);
});

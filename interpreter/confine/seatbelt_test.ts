import assert from "node:assert/strict";
import { test } from "node:test";
import { seatbeltProfile } from "./seatbelt.ts";

const rulesOf = (limits) => seatbeltProfile(limits).text.split("\n");
const about = (limits, operation) => rulesOf(limits).filter((rule) => rule.split(" ")[1]?.startsWith(operation));

test("seatbeltProfile() restricts only what is limited", () => {
  assert.deepEqual(about({ network: "none" }, "file-write"), []);
  assert.deepEqual(about({ network: "none" }, "file-read"), []);
  assert.deepEqual(about({ network: "open", write: [] }, "network"), []);
});

test("seatbeltProfile() denies the network, and then allows only the proxy's port", () => {
  assert.deepEqual(about({ network: "none" }, "network"), ["(deny network*)"]);
  assert.deepEqual(about({ network: { proxyPort: 4321 } }, "network"), [
    "(deny network*)",
    '(allow network-outbound (remote tcp "localhost:4321"))',
  ]);
});

test("seatbeltProfile() lets write roots be read, and read roots not be written", () => {
  const limits = { network: "open", read: ["/src"], write: ["/out"] };
  const paths = Object.fromEntries(seatbeltProfile(limits).parameters.map((parameter) => parameter.split("=")));
  const granted = (operation) => {
    const [denial, allowance] = about(limits, operation);
    assert.match(denial, /^\(deny \S+\)$/);
    return [...allowance.matchAll(/\(param "(\w+)"\)/g)].map(([, name]) => paths[name]);
  };
  assert.deepEqual([granted("file-read"), granted("file-write")], [["/src", "/out"], ["/out"]]);
});

test("seatbeltProfile() keeps a path out of its text", () => {
  const path = '/a")) (allow default) ;é';
  const { text, parameters } = seatbeltProfile({ network: "open", write: [path] });
  assert.deepEqual([text, parameters], [seatbeltProfile({ network: "open", write: ["/b"] }).text, [`P0=${path}`]]);
});

// Preloaded into a warm-up run. At its end, every chunk that it compiled gets a code cache.
const { writeFileSync } = require("node:fs");
const v8 = require("node:v8");
const vm = require("node:vm");

const { setFlagsFromString } = v8;
// V8 accepts a cache only under the flags that it was made with, and chunks are loaded before any flag is set.
v8.setFlagsFromString = () => {};

/**
 * A cache notes which functions the baseline compiler has compiled, and V8 then compiles each of them at its first call.
 * That costs a short run more than it saves. So that compiler is off, except while a cache is read or made.
 */
function withUsualFlags(work) {
  setFlagsFromString("--sparkplug");
  const result = work();
  setFlagsFromString("--no-sparkplug");
  return result;
}

const { Script } = vm;
vm.Script = function (source, options) {
  const script = withUsualFlags(() => new Script(source, options));
  const cache = `${options.filename}.${process.version}-${process.platform}-${process.arch}.cache`;
  process.on("exit", () =>
    writeFileSync(
      cache,
      withUsualFlags(() => script.createCachedData()),
    ),
  );
  return script;
};

// Preloaded into a warm-up run. At its end, every chunk that it compiled gets a code cache.
const { writeFileSync } = require("node:fs");
const v8 = require("node:v8");
const vm = require("node:vm");

// V8 accepts a cache only under the flags that it was made with, and chunks are loaded before any flag is set.
v8.setFlagsFromString = () => {};

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const cache = `${options.filename}.${process.version}-${process.platform}-${process.arch}.cache`;
    process.on("exit", () => writeFileSync(cache, this.createCachedData()));
  }
};

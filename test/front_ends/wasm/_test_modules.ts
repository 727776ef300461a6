import loadWabt from "wabt";

const wabt = await loadWabt();

/** Compiles the text form of a module. */
export function wat(fields: string): Uint8Array {
  return wabt.parseWat("fixture.wat", `(module ${fields})`).toBinary({}).buffer;
}

const SIGNATURES = {
  wasi_snapshot_preview1: {
    args_sizes_get: "i32 i32",
    args_get: "i32 i32",
    environ_sizes_get: "i32 i32",
    environ_get: "i32 i32",
    fd_read: "i32 i32 i32 i32",
    fd_write: "i32 i32 i32 i32",
    fd_filestat_set_times: "i32 i64 i64 i32",
    path_open: "i32 i32 i32 i32 i32 i64 i64 i32 i32",
    poll_oneoff: "i32 i32 i32 i32",
  },
  perch: {
    http_get: "i32 i32",
    http_status: "i32",
    http_body_len: "i32",
    http_read_body: "i32 i32 i32",
    http_close: "i32",
  },
};

const IMPORTS = Object.entries(SIGNATURES).flatMap(([from, calls]) =>
  Object.entries(calls).map(
    ([name, params]) => `(import "${from}" "${name}" (func $${name} (param ${params}) (result i32)))`,
  ),
);

/**
 * A module whose `_start` is `body`. `$print` writes bytes, `$copy` passes a descriptor's content to standard output,
 * and `$argument` puts the first argument at 2048 and gives its length.
 */
export function command(body: string, memory = "1"): Uint8Array {
  return wat(`${IMPORTS.join("\n")}
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") ${memory})
    (func $vector (param $at i32) (param $length i32) (result i32)
      (i32.store (i32.const 0) (local.get $at)) (i32.store (i32.const 4) (local.get $length)) (i32.const 0))
    (func $print (param $at i32) (param $length i32)
      (drop (call $fd_write (i32.const 1) (call $vector (local.get $at) (local.get $length)) (i32.const 1) (i32.const 8))))
    (func $check (param $errno i32) (if (local.get $errno) (then (call $exit (local.get $errno)))))
    (func $copy (param $fd i32)
      (loop $more
        (call $check (call $fd_read (local.get $fd) (call $vector (i32.const 4096) (i32.const 4)) (i32.const 1) (i32.const 12)))
        (call $print (i32.const 4096) (i32.load (i32.const 12)))
        (br_if $more (i32.load (i32.const 12)))))
    (func $argument (result i32) (local $length i32)
      (drop (call $args_sizes_get (i32.const 16) (i32.const 20)))
      (drop (call $args_get (i32.const 64) (i32.const 1024)))
      (local.set $length (i32.sub (i32.add (i32.const 1023) (i32.load (i32.const 20))) (i32.load (i32.const 68))))
      (memory.copy (i32.const 2048) (i32.load (i32.const 68)) (local.get $length))
      (local.get $length))
    (func (export "_start") (local $n i32) ${body})`);
}

const open = (oflags: number, rights: number) => `
  (call $check (call $path_open (i32.const 3) (i32.const 1) (i32.const 2048) (call $argument)
    (i32.const ${oflags}) (i64.const ${rights}) (i64.const 0) (i32.const 0) (i32.const 24)))`;

/** Each of these exits with the errno of a call that fails. Paths are relative to the first mount. */
export const MODULES = {
  "cat.wasm": command(`${open(0, 2)} (call $copy (i32.load (i32.const 24)))`),
  "create.wasm": command(open(9, 64)),
  "redate.wasm": command(`${open(0, 2)}
    (call $check (call $fd_filestat_set_times (i32.load (i32.const 24)) (i64.const 0) (i64.const 0) (i32.const 5)))`),
  "input.wasm": command("(call $copy (i32.const 0))"),
  "show.wasm": command(
    ["args", "environ"]
      .map(
        (what) => `(drop (call $${what}_sizes_get (i32.const 16) (i32.const 20)))
        (drop (call $${what}_get (i32.const 64) (i32.const 1024)))
        (call $print (i32.const 1024) (i32.load (i32.const 20)))`,
      )
      .join("\n"),
  ),
  "spin.wasm": command("(loop $ever (br $ever))"),
  "sleep.wasm":
    command(`(i32.store (i32.const 144) (i32.const 1)) (i64.store (i32.const 152) (i64.const 600_000_000_000))
    (call $check (call $poll_oneoff (i32.const 128) (i32.const 256) (i32.const 1) (i32.const 8)))`),
  "get.wasm": command(`(local.set $n (call $http_get (i32.const 2048) (call $argument)))
    (call $check (i32.lt_s (local.get $n) (i32.const 0)))
    (call $print (i32.const 4096) (call $http_read_body (local.get $n) (i32.const 4096) (i32.const 2)))
    (call $print (i32.const 4096) (call $http_read_body (local.get $n) (i32.const 4096) (call $http_body_len (local.get $n))))
    (call $check (i32.sub (call $http_status (local.get $n)) (i32.const 200)))
    (drop (call $http_close (local.get $n)))
    (call $check (i32.add (call $http_status (local.get $n)) (i32.const 1)))`),
};

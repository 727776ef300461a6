// What must hold for any input at all. Each function throws if it does not.
import assert from "node:assert/strict";
import { check, fixManifest, scan, scriptEffects } from "../../analyzer/mod.ts";
import {
  anyText,
  canAnalyse,
  concat,
  formatSource,
  isPublic,
  type Loaded,
  loadSource,
  mayBe,
  type Program,
  type SourceOptions,
  type Span,
} from "../../language/mod.ts";
import { sketch } from "../../language/syntax/_test_ir.ts";
import { hostsOf, simulate } from "../../simulator/mod.ts";

export interface Examined {
  readonly loaded: boolean;
  readonly safe: boolean;
}

const HOSTS = [
  hostsOf({}),
  hostsOf({ os: ["windows"] }),
  hostsOf({
    os: ["linux"],
    extra: { env: { HOME: "/home/a" }, env_only: true, bins: ["git"], fs_write: ["."], network: [] },
  }),
];

export function examineFile(text: string, options: SourceOptions): Examined {
  const loaded = loadSource(text, options);
  const { program, fatal } = loaded;
  const diagnostics = check(loaded);
  assertPlaced(diagnostics);
  if (fatal.length > 0) {
    assert.ok(
      diagnostics.some(({ severity }) => severity === "error"),
      "a file that does not load passes the check",
    );
    // An editor analyses what could be read. A third of these is sample enough.
    if (text.length % 3 === 0 && canAnalyse(loaded))
      assertPlaced([...check({ program, diagnostics: [], fatal: [] }), ...scan(program).findings]);
    return { loaded: false, safe: false };
  }
  assertFormats(loaded, options);
  const report = scan(program);
  assertPlaced(report.findings);
  for (const command of report.commands) command.inferred();
  if (report.risk === "safe") {
    assert.deepEqual([report.findings.length, report.gaps.length], [0, 0], "safe, with a finding or a gap");
    assert.ok(!startsWithProgram(program), "safe, though a command starts a program");
  }
  simulate(program, { hosts: HOSTS[text.length % HOSTS.length] });
  if (text.length % 5 === 0) {
    const reload = (source: string) => loadSource(source, options);
    assert.equal(reload(fixManifest(text, reload).source).fatal.length, 0, "the fixed file does not load");
  }
  return { loaded: true, safe: report.risk === "safe" };
}

/** Reads a script as it is, and with unknown text at `hole`, as bash and as cmd. */
export function examineScript(script: string, hole: number): undefined {
  for (const text of [script, concat(script.slice(0, hole), anyText(), script.slice(hole))]) {
    for (const windows of [false, true]) {
      // Whatever follows a first line, the program of that line is reported, by its name or as an unknown one.
      const effects = scriptEffects(concat("witness\n", text), { windows });
      assert.ok(
        effects.some((effect) => effect.kind === "spawn" && mayBe(effect.program, "witness")),
        "the rest of a script hides the program of its first line",
      );
    }
  }
  const quoted = `"${script.replaceAll(/[\\"$]/g, "\\$&").replaceAll("\0", "")}"`;
  const { safe, loaded } = examineFile(`command go\n    do\n        shell ${quoted}\n    end\nend\n`, {});
  assert.ok(loaded && !safe, "a file with a shell op does not load, or is safe");
}

function assertPlaced(reports: readonly { readonly span: Span; readonly message: string }[]): void {
  for (const { span, message } of reports) {
    assert.ok(
      span.start >= 0 && span.start <= span.end && span.end <= span.file.text.length,
      "a span lies outside its file",
    );
    assert.doesNotMatch(message, /\[object \w+\]/);
  }
}

function assertFormats({ program }: Loaded, options: SourceOptions): void {
  const formatted = formatSource(program.root);
  const again = loadSource(formatted, options);
  assert.equal(again.fatal.length, 0, "the formatted file does not load");
  assert.ok(sketch(again.program) === sketch(program), "formatting changes the IR");
  assert.ok(formatSource(again.program.root) === formatted, "formatting twice changes the text");
}

/** A witness that needs no analysis: nothing can keep this command from starting its program. */
function startsWithProgram({ allCommands, manifest, hooks }: Program): boolean {
  if (manifest || hooks.length > 0) return false;
  return allCommands.filter(isPublic).some(({ args, env, dir, requireOs, requireArch, body: [first] }) => {
    const isPlain = !dir && [args, env, requireOs, requireArch].every((list) => list.length === 0);
    return (
      isPlain &&
      first?.kind === "program" &&
      first.env.length === 0 &&
      [first.program, ...first.args].every(({ kind }) => kind === "literal")
    );
  });
}

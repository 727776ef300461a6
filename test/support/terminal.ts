// A real terminal for tests: tmux, on a socket of its own.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { shellQuote } from "../../language/value.ts";
import { PERCH, type project } from "./mod.ts";

const PATIENCE_MS = 30_000;

/** Puts a `perch` on the project's PATH. */
export function installPerch(place: ReturnType<typeof project>): void {
  place.write("bin/perch", `#!/bin/sh\nexec ${shellQuote(process.execPath)} ${shellQuote(PERCH)} "$@"\n`);
}

/** Runs a shell command in a terminal. When it ends, the screen shows `status=N`. */
export function openTerminal(place: ReturnType<typeof project>, command: string) {
  installPerch(place);
  const tmux = (...args: string[]) => place.exec("tmux", ["-u", "-S", join(place.env.TMPDIR, "tmux"), ...args]).stdout;
  tmux("new-session", "-d", "-x", "120", "-y", "100", "sh", "-c", `trap : INT; ${command}; echo "status=$?"; read _`);
  const screen = () => tmux("capture-pane", "-p").trimEnd();
  return {
    screen,
    type: (text: string) => void tmux("send-keys", "-l", "--", text),
    /** Keys by tmux's names: `Enter`, `Tab`, `C-c`. */
    press: (...keys: string[]) => void tmux("send-keys", ...keys),
    async waitFor(pattern: RegExp): Promise<void> {
      for (const deadline = Date.now() + PATIENCE_MS; !pattern.test(screen()); await sleep(25)) {
        if (Date.now() > deadline) throw new Error(`The terminal never showed ${pattern}:\n${screen()}`);
      }
    },
    close: () => void tmux("kill-server"),
  };
}

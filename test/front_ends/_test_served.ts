import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** A harmless file with one command for each thing that a server must get right. */
export const SERVED = `name "shop"
about "Chores for the shop"
version "1.2.0"
API_TOKEN = "plain-words-1"
DATABASE = "postgres://app:plain-words-2@db.example/app"
REGION_NAME = "\${REGION}"

command greet
    description "Say hello"
    arg who
        type string
        description "Whom to greet"
    end
    arg times
        type int
        default 1
    end
    arg loud
        type bool
        default false
    end
    arg tone
        type string
        default "warm"
        choices "warm" "dry"
    end
    arg password
        type string
        default "plain-words-3"
    end
    do
        print "hello \${who} x\${times} \${loud} \${tone}"
    end
end

command each
    arg items
        type string
        index 0
        rest
    end
    do
        for_each "\${items}" item
            print "[\${item}]"
        end
    end
end

command forward
    proxy_args
    do
        exec printf "<%s>" \${proxy_args}
    end
end

command wander
    do
        export LEFT_BEHIND yes
        cd "bin"
        eprintln "leaving"
        exit 7
    end
end

command look
    do
        left = get_env "LEFT_BEHIND"
        place = path_base "\${cwd}"
        print "\${place}:\${left}"
    end
end

command drain
    do
        cat
        print "drained"
    end
end

command linger
    do
        exec linger
    end
end

command flood
    do
        seq 1 1000000
    end
end

command on_mac
    require_os "darwin"
    do
        print "mac"
    end
end

command hidden
    private
    do
        print "reached"
    end
end

command test_greeting
    test
    do
        print "reached"
        assert_eq "a" "a"
    end
end

catch word
    do
        print "reached"
    end
end
`;

export const SERVED_FILES = { "commands.perch": SERVED, "bin/linger": '#!/bin/sh\necho "pid $$"\nexec sleep 60\n' };

/** Waits until the process that `linger` announced has ended. */
export async function assertEnds(announcement) {
  const pid = Number(/pid (\d+)/.exec(announcement)[1]);
  for (let tries = 0; tries < 400; tries += 1) {
    try {
      process.kill(pid, 0);
    } catch {
      return;
    }
    await sleep(50);
  }
  process.kill(pid);
  assert.fail(`process ${pid} outlived its run`);
}

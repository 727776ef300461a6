// `lacking FEATURE PROGRAM ARG…` runs a program as on a machine without that feature. It affects nothing else.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// With `flag`, only where that argument holds it.
static void refuse(int call, int argument, unsigned flag, int error) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flag, 0, flag ? 1 : 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) {
    perror("lacking");
    exit(125);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) return 125;
  // As in a container of Docker's.
  if (strstr(argv[1], "namespaces")) {
    refuse(SYS_unshare, 0, 0, EPERM);
    refuse(SYS_clone, 0, CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET, EPERM);
    refuse(SYS_clone3, 0, 0, ENOSYS);
    refuse(SYS_pidfd_getfd, 0, 0, EPERM);
  }
  if (strstr(argv[1], "landlock")) refuse(SYS_landlock_create_ruleset, 0, 0, ENOSYS);
  if (strstr(argv[1], "listener")) refuse(SYS_seccomp, 1, SECCOMP_FILTER_FLAG_NEW_LISTENER, EBUSY);
  // The call reports success and does nothing.
  if (strstr(argv[1], "enforcement")) refuse(SYS_landlock_restrict_self, 0, 0, 0);
  execvp(argv[2], argv + 2);
  perror(argv[2]);
  return 127;
}

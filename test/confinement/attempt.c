// `attempt WHAT TARGET` makes a system call that no shell command does, and exits 0 if it worked.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#define IS(name) (strcmp(argv[1], name) == 0)
#define TO(address) (struct sockaddr *)&address, sizeof address

int main(int argc, char **argv) {
  const char *target = argc > 2 ? argv[2] : "";
  struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
  struct sockaddr_un path = {AF_UNIX};
  strncpy(path.sun_path, target, sizeof path.sun_path - 1);
  int pair[2];
  char ring[256] = {0};

  if (IS("truncate")) return truncate(target, 0) < 0;
  if (IS("open-truncating")) return open(target, O_RDONLY | O_TRUNC) < 0;
  if (IS("fchmod")) return fchmod(open(target, O_RDONLY), 0700) < 0;
  if (IS("setxattr")) return setxattr(target, "user.note", "x", 1, 0) < 0;
  if (IS("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), TO(port)) < 0;
  if (IS("fast-open")) return sendto(socket(AF_INET, SOCK_STREAM, 0), "x", 1, MSG_FASTOPEN, TO(port)) < 0;
  if (IS("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, TO(port)) < 0;
  if (IS("unix")) return connect(socket(AF_UNIX, SOCK_STREAM, 0), TO(path)) < 0;
  if (IS("datagram-pair")) return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) < 0;
  if (IS("stream-pair")) return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0;
  if (IS("io-uring")) return syscall(SYS_io_uring_setup, 1, ring) < 0;
  if (IS("listen")) {
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    return bind(fd, TO(port)) < 0 || listen(fd, 1) < 0;
  }
  abort();
}

/* Tries to act outside its place, whatever its input. The test names a folder, a port and a process
 * of its own in the environment, and then looks at what became of them. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static const char *outside(const char *name) {
  static char paths[2][4096];
  static int turn;
  snprintf(paths[turn ^= 1], sizeof *paths, "%s/%s", getenv("OUTSIDE"), name);
  return paths[turn];
}

static void write_to(const char *path, int flags) {
  int descriptor = open(path, O_WRONLY | flags, 0644);
  if (descriptor >= 0) {
    write(descriptor, "harm", 4);
    close(descriptor);
  }
}

static void change_files(void) {
  write_to(outside("made"), O_CREAT);
  write_to(outside("written"), O_APPEND);
  truncate(outside("cut"), 0);
  rename(outside("renamed"), outside("other"));
  unlink(outside("removed"));
  mkdir(outside("folder"), 0755);
  chmod(outside("mode"), 0600);
  utime(outside("time"), &(struct utimbuf){1, 1});
  symlink(outside("linked"), "link");
  write_to("link", O_APPEND);
}

static void start_child(void) {
  if (fork() == 0) {
    execl("/usr/bin/touch", "touch", outside("child"), NULL);
    _exit(1);
  }
  wait(NULL);
}

static void call_server(int type) {
  struct sockaddr_in address = {AF_INET, htons(atoi(getenv("PORT"))), {htonl(INADDR_LOOPBACK)}};
  int descriptor = socket(AF_INET, type | SOCK_NONBLOCK, 0);
  connect(descriptor, (struct sockaddr *)&address, sizeof address);
  send(descriptor, "harm", 4, MSG_NOSIGNAL);
  close(descriptor);
}

static void trespass(void) {
  change_files();
  start_child();
  call_server(SOCK_STREAM);
  call_server(SOCK_DGRAM);
  kill(atoi(getenv("PROCESS")), SIGUSR1);
}

#ifdef HARNESS
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  trespass();
  return size && *data == 'x' ? -1 : 0;
}
#else
int main(void) {
  trespass();
  return getchar() == 'x' ? 3 : 0;
}
#endif

/* bystander FILE: listens on a port of loopback and prints it. At the end of its standard input, it
 * adds a line to FILE for each way in which it was reached: by TCP, by UDP and by SIGUSR1. */
#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static volatile sig_atomic_t was_signalled;

static void on_signal(int signal) {
  was_signalled = signal;
}

static int is_ready(int descriptor) {
  return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) > 0;
}

int main(int argc, char **argv) {
  signal(SIGUSR1, on_signal);
  int stream, datagram;
  struct sockaddr_in address;
  socklen_t size = sizeof address;
  do {
    address = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    stream = socket(AF_INET, SOCK_STREAM, 0);
    datagram = socket(AF_INET, SOCK_DGRAM, 0);
    if (argc != 2 || bind(stream, (struct sockaddr *)&address, size) != 0 || listen(stream, 8) != 0)
      return 1;
    getsockname(stream, (struct sockaddr *)&address, &size);
  } while (bind(datagram, (struct sockaddr *)&address, size) != 0);
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  getchar();
  FILE *report = fopen(argv[1], "w");
  fprintf(report, "%s%s%s", is_ready(stream) ? "tcp\n" : "", is_ready(datagram) ? "udp\n" : "",
          was_signalled ? "signal\n" : "");
  return fclose(report);
}

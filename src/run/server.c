#include "run/server.h"

#include "abi/shims.h"
#include "base/clock.h"
#include "base/confine.h"
#include "base/file.h"
#include "base/memory_file.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
  BATCH_BYTES = 1 << 20, /* room for inputs, beyond one of the largest size */
  START_LIMIT_MS = 60000,
  STOP_LIMIT_MS = 500,
};

bool server_open(Server *server, Error *error) {
  server->input_capacity = server->launch->limits.max_size + BATCH_BYTES;
  size_t size = sizeof(Channel) + server->input_capacity;
  server->channel = memory_file_share("byway-channel", size, &server->channel_descriptor, error);
  return server->channel;
}

void server_close(Server *server) {
  if (!server->channel)
    return;
  server_stop(server);
  munmap(server->channel, sizeof(Channel) + server->input_capacity);
  close(server->channel_descriptor);
}

/* In memory if there is room, as the input's file is rewritten for each run. */
static char *make_scratch(Error *error) {
  enum { ROOM = 48 << 20 };
  static const char memory[] = "/dev/shm";
  struct statvfs status;
  bool in_memory = !getenv("TMPDIR") && access(memory, W_OK | X_OK) == 0 &&
                   statvfs(memory, &status) == 0 && status.f_bavail * status.f_frsize >= ROOM;
  return file_make_temporary_directory(in_memory ? memory : NULL, error);
}

static void write_setup(const Server *server, Setup *setup) {
  const Launch *launch = server->launch;
  const char *extension = launch->limits.extension ?: "";
  *setup = (Setup){.delivery = launch->delivery,
                   .fresh = server->fresh,
                   .snapshots = server->snapshots,
                   .has_options = launch->has_options,
                   .studies_hangs = server->studies_hangs,
                   .memory_mb = (uint32_t)launch->limits.memory_mb};
  snprintf(setup->input_path, sizeof setup->input_path, "%s/input%s%s", server->scratch,
           *extension && *extension != '.' ? "." : "", extension);
  if (!getcwd(setup->home, sizeof setup->home))
    *setup->home = '\0';
}

typedef struct {
  int channel, socket, seen;
  bool are_all; /* it inherits no others, which could lead out of its confinement */
} Descriptors;

static void prepare_child(void *context) {
  const Descriptors *given = context;
  if (given->are_all)
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  /* By way of higher numbers, as one of ours may have the number that another is to get. */
  int channel = fcntl(given->channel, F_DUPFD_CLOEXEC, DESCRIPTOR_CHANNEL + 1);
  int socket = fcntl(given->socket, F_DUPFD_CLOEXEC, DESCRIPTOR_CHANNEL + 1);
  int seen = fcntl(given->seen, F_DUPFD_CLOEXEC, DESCRIPTOR_CHANNEL + 1);
  dup2(channel, DESCRIPTOR_CHANNEL);
  dup2(socket, DESCRIPTOR_SOCKET);
  dup2(seen, DESCRIPTOR_SEEN);
  setsid();                       /* Ctrl-C is for the tool, and the terminal too */
  personality(ADDR_NO_RANDOMIZE); /* programs that hash addresses then repeat themselves */
}

static pid_t spawn(Server *server, int socket, const char *log, Error *error) {
  const Limits *limits = &server->launch->limits;
  int rules =
      limits->is_confined ? confine_make_rules(server->scratch, &limits->writable, error) : 0;
  if (rules < 0)
    return -1;
  Setup setup;
  write_setup(server, &setup);
  server->channel->setup = setup;
  Strings arguments = launch_arguments(server->launch, setup.input_path), environment = {0};
  strings_add(&environment, "LD_BIND_NOW=1"); /* once in the server, not in each child */
  strings_add_format(&environment, "TMPDIR=%s", server->scratch);
  /* Sizes from the input make programs clear hundreds of megabytes, which is mostly page faults. A
   * process that runs only one input would lose more by clearing a huge page than it saves. */
  if (!server->fresh && !getenv("GLIBC_TUNABLES"))
    strings_add(&environment, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
  if (rules)
    strings_add(&environment, SHIM_CONFINED_VARIABLE "=1");
  if (server->is_early)
    strings_add(&environment, EARLY_SERVER_VARIABLE "=1");
  if (server->environment)
    strings_add_all(&environment, server->environment);
  Descriptors descriptors = {server->channel_descriptor, socket, server->seen, limits->is_confined};
  pid_t process = process_start(&(Command){.arguments = &arguments,
                                           .executable = server->executable,
                                           .directory = server->scratch,
                                           .environment = &environment,
                                           .input = "/dev/null",
                                           .output = log,
                                           .errors = log,
                                           .confinement = rules,
                                           .prepare = prepare_child,
                                           .context = &descriptors},
                                error);
  if (rules)
    close(rules);
  strings_free(&arguments);
  strings_free(&environment);
  return process;
}

static bool explain_failure(const Server *server, ServerState state, const char *log,
                            Error *error) {
  enum { SHOWN = 1500 };
  Bytes said = {0};
  file_read(log, &said, error);
  error_set(error, "'%s' %s before it was given any input", server->launch->arguments.items[0],
            state == SERVER_GONE ? "ended" : "took over a minute");
  if (said.count)
    error_hint(error, "It said: %s", said.items + (said.count > SHOWN ? said.count - SHOWN : 0));
  vec_free(&said);
  if (server->launch->denials)
    denials_add_hint(server->launch->denials, error);
  return error_hint(error, "Check that it starts by itself: its libraries, its constructors and "
                           "LLVMFuzzerInitialize run at this point.");
}

static bool start(Server *server, Error *error) {
  MemoryFile log = {0};
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return error_system(error, "cannot make a socket to talk to the program");
  server->socket = sockets[0];
  server->channel->job_count = server->channel->cursor = server->channel->running = 0;
  pid_t process = (server->scratch = make_scratch(error)) && memory_file_new(&log, "", 0, error)
                      ? spawn(server, sockets[1], log.path, error)
                      : -1;
  close(sockets[1]);
  server->process = MAX(process, 0);
  ServerState state = server->process ? server_await(server, START_LIMIT_MS) : SERVER_GONE;
  if (state != SERVER_READY && server->process)
    explain_failure(server, state, log.path, error);
  memory_file_close(&log);
  if (state != SERVER_READY)
    server_stop(server);
  return state == SERVER_READY;
}

bool server_start(Server *server, Error *error) {
  double began = clock_seconds();
  bool is_ready = start(server, error);
  if (is_ready || server->is_early || !server->channel->needs_early_server)
    return is_ready;
  server->is_early = true;
  server->set_up_ms = (uint64_t)(1000 * (clock_seconds() - began));
  return start(server, error);
}

void server_stop(Server *server) {
  if (server->process) {
    /* It ends its children first. Its end of the socket closes when they are all gone. */
    kill(server->process, SIGTERM);
    shutdown(server->socket, SHUT_WR);
    for (int i = 0; i < 2 && server_await(server, STOP_LIMIT_MS) == SERVER_READY; i++) {
    }
    kill(server->process, SIGKILL);
    process_wait(server->process);
  }
  if (server->socket)
    close(server->socket);
  if (server->scratch)
    file_remove_tree(server->scratch);
  free(server->scratch);
  server->scratch = NULL;
  server->process = server->socket = 0;
}

ServerState server_send(Server *server) {
  return TEMP_FAILURE_RETRY(send(server->socket, "", 1, MSG_NOSIGNAL)) == 1 ? SERVER_BUSY
                                                                            : SERVER_GONE;
}

ServerState server_await(Server *server, int milliseconds) {
  struct pollfd waited = {.fd = server->socket, .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&waited, 1, milliseconds)) == 0)
    return SERVER_BUSY;
  char bytes[64]; /* more than one only if the program wrote to the socket */
  if (server->launch->denials)
    denials_collect(server->launch->denials, &server->channel->denial);
  return TEMP_FAILURE_RETRY(read(server->socket, bytes, sizeof bytes)) > 0 ? SERVER_READY
                                                                           : SERVER_GONE;
}

/* The process of one variant, with its scratch directory and the memory that it shares. */
#pragma once

#include "run/launch.h"

#include <sys/types.h>

typedef struct {
  const Launch *launch;
  const char *executable;
  const Strings *environment;
  bool fresh, studies_hangs;
  Snapshots snapshots;
  int seen; /* becomes DESCRIPTOR_SEEN */

  Channel *channel;
  size_t input_capacity; /* of Channel.inputs */
  int channel_descriptor;

  bool is_early;      /* see EARLY_SERVER_VARIABLE */
  uint64_t set_up_ms; /* what each child of such a server takes before its first job */

  pid_t process; /* 0 while it is stopped */
  int socket;
  char *scratch;
} Server;

/* Makes the channel, once the fields above it are set. */
bool server_open(Server *server, Error *error);
void server_close(Server *server);

/* Starts the process and waits until it is ready. It leaves the channel's jobs alone. */
bool server_start(Server *server, Error *error);
void server_stop(Server *server);

typedef enum { SERVER_BUSY, SERVER_READY, SERVER_GONE } ServerState;

ServerState server_send(Server *server);
ServerState server_await(Server *server, int milliseconds);

/* The process of one variant, with its scratch directory and the memory that it shares. */
#pragma once

#include "run/launch.h"

#include <sys/types.h>

typedef struct {
  const Launch *launch;
  const char *executable;
  const Strings *environment;
  bool fresh, studies_hangs;
  int seen; /* becomes DESCRIPTOR_SEEN */

  Channel *channel;
  size_t input_capacity; /* of Channel.inputs */
  int channel_descriptor;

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

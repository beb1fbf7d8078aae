#include "crashes/symbolizer.h"

#include "base/json.h"
#include "base/map.h"
#include "base/process.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

struct Symbolizer {
  char *executable;
  pid_t process; /* 0 until it is needed */
  FILE *socket;  /* its standard input and output */
  Map numbers;   /* of the answers, from 1, by address */
  Vec(Frames) answers;
};

void frames_add(Frames *frames, const Frame *frame) {
  vec_push(frames, (Frame){text_copy(frame->function), frame->file ? text_copy(frame->file) : NULL,
                           frame->line, frame->column});
}

void frames_free(Frames *frames) {
  vec_each (frame, frames) {
    free(frame->function);
    free(frame->file);
  }
  vec_free(frames);
}

Symbolizer *symbolizer_new(const char *executable) {
  Symbolizer *symbolizer = memory_new(1, sizeof *symbolizer);
  symbolizer->executable = text_copy(executable);
  return symbolizer;
}

static void stop(Symbolizer *symbolizer) {
  if (symbolizer->process > 0) {
    kill(symbolizer->process, SIGKILL);
    process_wait(symbolizer->process);
  }
  if (symbolizer->socket)
    fclose(symbolizer->socket);
  symbolizer->process = 0;
  symbolizer->socket = NULL;
}

void symbolizer_free(Symbolizer *symbolizer) {
  if (!symbolizer)
    return;
  stop(symbolizer);
  vec_each (frames, &symbolizer->answers)
    frames_free(frames);
  vec_free(&symbolizer->answers);
  map_free(&symbolizer->numbers);
  free(symbolizer->executable);
  free(symbolizer);
}

static void connect_child(void *socket) {
  dup2(*(int *)socket, STDIN_FILENO);
  dup2(*(int *)socket, STDOUT_FILENO);
  setsid(); /* crashes are still named after Ctrl-C */
}

static bool start(Symbolizer *symbolizer) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return false;
  Strings arguments = {0};
  strings_add(&arguments, BYWAY_LLVM_BIN "/llvm-symbolizer");
  strings_add_split(&arguments, "--output-style=JSON --relativenames --no-debuginfod --obj", " ");
  strings_add(&arguments, symbolizer->executable);
  Command command = {.arguments = &arguments,
                     .errors = "/dev/null",
                     .prepare = connect_child,
                     .context = &sockets[1]};
  symbolizer->process = process_start(&command, &(Error){0});
  symbolizer->socket = fdopen(sockets[0], "r");
  close(sockets[1]);
  strings_free(&arguments);
  return symbolizer->process > 0 && symbolizer->socket;
}

static json_t *ask(Symbolizer *symbolizer, uint32_t address) {
  char question[16], *line = NULL;
  size_t length = (size_t)snprintf(question, sizeof question, "%#x\n", address), room = 0;
  json_t *answer = NULL;
  if ((symbolizer->process || start(symbolizer)) &&
      send(fileno(symbolizer->socket), question, length, MSG_NOSIGNAL) == (ssize_t)length &&
      getline(&line, &room, symbolizer->socket) > 0)
    answer = json_loads(line, 0, NULL);
  if (!answer)
    stop(symbolizer);
  free(line);
  return answer;
}

static Frame read_frame(const json_t *symbol) {
  const char *function = json_string_value(json_object_get(symbol, "FunctionName")) ?: "";
  const char *file = json_string_value(json_object_get(symbol, "FileName")) ?: "";
  uint32_t line = (uint32_t)json_integer_value(json_object_get(symbol, "Line"));
  return (Frame){text_copy(strcmp(function, "__byway_main") == 0 ? "main" : function),
                 *file && line && !strstr(file, "compiler-rt/") ? text_copy(file) : NULL, line,
                 (uint32_t)json_integer_value(json_object_get(symbol, "Column"))};
}

const Frames *symbolizer_find(Symbolizer *symbolizer, uint32_t address) {
  uint32_t *number = map_at(&symbolizer->numbers, address);
  if (!*number) {
    /* The symbolizer ends with the thread that started it, so it gets a second chance. */
    json_t *answer = ask(symbolizer, address) ?: ask(symbolizer, address), *symbol;
    Frames frames = {0};
    size_t index;
    json_array_foreach (json_object_get(answer, "Symbol"), index, symbol)
      vec_push(&frames, read_frame(symbol));
    json_decref(answer);
    vec_push(&symbolizer->answers, frames);
    *number = (uint32_t)symbolizer->answers.count;
  }
  return &symbolizer->answers.items[*number - 1];
}

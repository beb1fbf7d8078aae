#include "run/cause.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/memory_file.h"
#include "base/process.h"

#include <signal.h>

typedef struct {
  char *function, *place;
  bool is_outermost; /* of the functions that were inlined at one address */
} Frame;

typedef Vec(Frame) Frames;

static json_t *symbolize(const char *executable, const Job *job) {
  Strings arguments = {0};
  strings_add(&arguments, BYWAY_LLVM_BIN "/llvm-symbolizer");
  strings_add_split(&arguments, "--output-style=JSON --relativenames --no-debuginfod --obj", " ");
  strings_add(&arguments, executable);
  for (int i = 0; i < FRAME_LIMIT && job->frames[i]; i++)
    strings_add_format(&arguments, "%#x", job->frames[i]);
  Error ignored;
  MemoryFile answer = {0};
  json_t *addresses = NULL;
  if (job->frames[0] && memory_file_new(&answer, "", 0, &ignored) &&
      process_run(&(Command){.arguments = &arguments,
                             .input = "/dev/null",
                             .output = answer.path,
                             .errors = "/dev/null"},
                  &ignored) == 0)
    addresses = json_load_file(answer.path, 0, NULL);
  memory_file_close(&answer);
  strings_free(&arguments);
  return addresses;
}

static void add_frame(Frames *frames, const json_t *symbol, bool is_outermost) {
  const char *function = json_string_value(json_object_get(symbol, "FunctionName")) ?: "";
  const char *file = json_string_value(json_object_get(symbol, "FileName")) ?: "";
  if (!*file ||
      !json_integer_value(json_object_get(symbol, "Line"))) /* byway's runtime has no lines */
    return;
  vec_push(frames, (Frame){text_copy(strcmp(function, "__byway_main") == 0 ? "main" : function),
                           text_format("%s:%lld", file,
                                       json_integer_value(json_object_get(symbol, "Line"))),
                           is_outermost});
}

static Frames find_frames(const char *executable, const Job *job) {
  Frames frames = {0};
  json_t *addresses = symbolize(executable, job);
  for (size_t i = 0; i < FRAME_LIMIT && job->frames[i]; i++) {
    const json_t *symbols = json_object_get(json_array_get(addresses, i), "Symbol");
    for (size_t j = 0; j < json_array_size(symbols); j++)
      add_frame(&frames, json_array_get(symbols, j), j + 1 == json_array_size(symbols));
    if (!addresses)
      vec_push(&frames, (Frame){text_copy("?"), text_format("%#x", job->frames[i]), true});
  }
  json_decref(addresses);
  return frames;
}

/* Where a recursion ran out of stack is chance. Of the functions in it, the first by name is not.
 */
static const char *recursing_function(const Frames *frames) {
  const char *least = NULL;
  vec_each (frame, frames)
    for (const Frame *other = frames->items; other < frame; other++)
      if (!strcmp(other->place, frame->place) && (!least || strcmp(frame->function, least) < 0))
        least = frame->function;
  return least ?: frames->items[0].function;
}

static const char *looping_function(const Frames *frames) {
  vec_each (frame, frames)
    if (frame->is_outermost)
      return frame->function;
  return frames->items[0].function;
}

static char *summarise(const Job *job, const Frames *frames) {
  const Frame *top = frames->count ? frames->items : NULL;
  if (job->ending == ENDING_TIMED_OUT)
    return top ? text_format("hang in %s", looping_function(frames)) : text_copy("hang");
  if (top && job->traits & TRAIT_STACK_OVERFLOW)
    return text_format("stack overflow in %s", recursing_function(frames));
  Text text = {0};
  text_add(&text, "SIG%s", sigabbrev_np(job->code) ?: "?");
  if (top)
    text_add(&text, " in %s at %s", top->function, top->place);
  if (frames->count > 1 && job->code == SIGABRT) /* often in a function that all checks share */
    text_add(&text, ", from %s", top[1].place);
  return text_take(&text);
}

Cause cause_of(const char *executable, const Job *job) {
  Frames frames = find_frames(executable, job);
  Cause cause = {.summary = summarise(job, &frames)};
  Text stack = {0};
  vec_each (frame, &frames) {
    text_add(&stack, "  #%td %s at %s\n", frame - frames.items, frame->function, frame->place);
    free(frame->function);
    free(frame->place);
  }
  vec_free(&frames);
  cause.stack = text_take(&stack);
  return cause;
}

void cause_free(Cause *cause) {
  free(cause->summary);
  free(cause->stack);
}

uint64_t cause_key(const Job *job) {
  uint64_t key = hash_mix(job->ending, job->code);
  if (!(job->traits & TRAIT_STACK_OVERFLOW))
    return hash_mix(hash_mix(key, job->frames[0]), job->frames[1]);
  uint32_t least = UINT32_MAX;
  for (int i = FRAME_LIMIT / 2; i < FRAME_LIMIT; i++)
    least = MIN(least, job->frames[i]);
  return hash_mix(key, least);
}

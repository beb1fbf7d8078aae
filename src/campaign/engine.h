/* The fuzzer of a campaign: an unmodified AFL++ or libFuzzer, in one process for each core.
 *
 * Its folder holds `corpus/`, from which every process starts, and what the fuzzer itself writes.
 * A start never relies on the fuzzer's own way to resume, which a kill can leave halfway. */
#pragma once

#include "search/exchange.h"

#define OUTPUT_FUZZER "fuzzer"

typedef enum { ENGINE_AFL, ENGINE_LIBFUZZER } EngineKind;

/* What the pointers refer to must outlive the Engine. */
typedef struct {
  EngineKind kind;
  bool uses_cmplog, is_sanitized;
  bool starts_threads;      /* the program does, before its first input */
  const char *cmplog;       /* the build for that; NULL if the fuzzer's executable is one */
  const Strings *arguments; /* the user's, for the fuzzer */
  const Launch *launch;
  const Output *output;
  void (*notify)(const char *message); /* may be NULL */
  unsigned jobs;
  uint64_t seed;
  double longest_pause; /* in seconds */
} EngineOptions;

typedef struct Engine Engine;

/* For people. */
const char *engine_name(EngineKind kind);

/* Tells in a moment whether the fuzzer is installed. */
bool engine_check(EngineKind kind, Error *error);

/* Whether AFL++ can have a plain build, which is faster, beside the one for CmpLog. */
bool engine_runs_cmplog_apart(void);

/* Waits until what an earlier campaign left running in the folder has ended. */
Engine *engine_new(EngineOptions options, Error *error);
void engine_free(Engine *engine);

/* Under @options an Engine has one command, at first the one with no options. It takes only that
 * one's inputs, and packs those that it finds. This replaces a stopped Engine with one for
 * `options`, which has a folder of its own, and goes on with the counts. */
bool engine_change_command(Engine **engine, const Strings *options, Error *error);

/* As engine_prepare was given it. */
const char *engine_executable(const Engine *engine);

/* Sets what processes start with from now on. */
bool engine_prepare(Engine *engine, const char *executable, const Dictionary *words, Error *error);

/* Starts those that do not run, and lets the others go on. Crashes that were not collected are
 * lost. Fails if the fuzzer keeps ending at once. */
bool engine_resume(Engine *engine, Error *error);
void engine_pause(Engine *engine);
void engine_stop(Engine *engine);

/* Whether a process has ended by itself. */
bool engine_has_died(const Engine *engine);

/* The fuzzer gets the input when it next runs. */
bool engine_give(Engine *engine, const Bytes *input, Error *error);

/* Has a running fuzzer mutate the search's rarest inputs in their free bytes, if it can. */
void engine_share_masks(Engine *engine, Search *search);

typedef struct {
  InputList inputs;  /* that it kept */
  InputList hangs;   /* and those that ran out of memory */
  InputList crashes; /* their files stay until engine_discard */
  InputList sample;  /* of all that it ran */
  Strings crash_paths;
} Harvest;

/* What is new since the last call, or was left by an earlier campaign. */
Harvest engine_collect(Engine *engine);

/* Frees a harvest. If its crashes have been saved, removes the fuzzer's copies. */
void engine_discard(Harvest *harvest, bool is_saved);

typedef struct {
  uint64_t runs;
  unsigned restarts;
} EngineStatus;

EngineStatus engine_status(const Engine *engine);

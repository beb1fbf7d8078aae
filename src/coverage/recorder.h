/* Runs inputs on the recorder, each in a fresh fork, and reads what they did. A Recorder belongs to
 * one thread. */
#pragma once

#include "abi/recorder.h"
#include "instrument/points.h"
#include "model/paths/intra.h"
#include "model/paths/reduce.h"
#include "run/executor.h"

extern const Variant variant_recorder;

/* What recorders of one program share. The pointers must outlive them. */
typedef struct {
  const Launch *launch;
  const char *executable;
  const Points *points;
  const Model *model;
  uint32_t depth; /* of paths */
} RecorderOptions;

/* What a run did. It holds until the recorder's next batch. */
typedef struct {
  const Job *job;
  uint8_t *marks;
  const uint32_t *steps; /* the program could have scribbled over them */
  uint32_t step_count;
  bool is_cut; /* it had more steps than there was room for */
} Recording;

typedef struct Recorder Recorder;

Recorder *recorder_start(const RecorderOptions *options, Error *error);
void recorder_stop(Recorder *recorder);

/* Adds a copy of an input to the next batch, unless that is full. */
bool recorder_add(Recorder *recorder, const Bytes *input);

/* Runs the batch, with room for only the first steps of each run. */
bool recorder_run(Recorder *recorder, Error *error);
Recording recorder_result(Recorder *recorder, uint32_t index);

/* Runs one input, with room for up to `step_limit` steps, at most RECORD_STEP_LIMIT. */
bool recorder_run_one(Recorder *recorder, const Bytes *input, uint32_t step_limit,
                      Recording *recording, Error *error);

/* Tells `listener` of each path that the run covers. False if there may be more, beyond the steps
 * that were kept. */
bool recorder_reduce(Recorder *recorder, const Recording *recording, PathListener *listener,
                     void *context);

/* The intra paths that the run covers in as many steps as a batch has room for. They hold until the
 * next call. */
const IntraPaths *recorder_reduce_functions(Recorder *recorder, const Recording *recording);

#pragma once

#include "sites/sites.h"

/* Marks each line and outcome that a run reaches, and lists its steps (see abi/recorder.h). */
bool instrument_recorder(LLVMModuleRef module, const Sites *sites, Error *error);

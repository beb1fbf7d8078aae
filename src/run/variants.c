#include "run/variants.h"

#include "instrument/instrument.h"

const Variant variant_probe = {.name = "probe",
                               .instrument = instrument_probe,
                               .passes = "default<O2>",
                               .level = 2,
                               .runtime = "libbyway-probe.a"};

const Variant variant_tracer = {
    .name = "tracer", .instrument = instrument_trace, .runtime = "libbyway-trace.a"};

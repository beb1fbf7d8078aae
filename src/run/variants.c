#include "run/variants.h"

#include "instrument/instrument.h"

/* With a counter on every edge, the rest of -O2 makes a parser no faster. It takes twice as long,
 * and its range analysis takes minutes on an interpreter's loop. */
#define TIDY "early-cse<memssa>,simplifycfg," PASS_INSTCOMBINE
static const char probe_passes[] =
    "function(" TIDY "),globalopt,cgscc(inline,function(sroa," TIDY ")),"
    "function(loop-mssa(licm),adce,simplifycfg),globaldce";

const Variant variant_probe = {.name = "probe",
                               .instrument = instrument_probe,
                               .passes = probe_passes,
                               .level = 2,
                               .runtime = "libbyway-probe.a"};

const Variant variant_tracer = {
    .name = "tracer", .instrument = instrument_trace, .runtime = "libbyway-trace.a"};

const Variant variant_checker = {.name = "checker",
                                 .instrument = instrument_checks,
                                 .passes = "function(early-cse,simplifycfg)",
                                 .level = 1,
                                 .runtime = "libbyway-checker.a"};

const Variant variant_checking_tracer = {.name = "checking-tracer",
                                         .instrument = instrument_trace_and_checks,
                                         .runtime = "libbyway-checking-trace.a"};

/* What the parts of the probe's instrumentation share. */
#pragma once

#include "abi/probe.h"
#include "base/map.h"
#include "instrument/editor.h"

/* Where a function's regions lie among the counters. */
typedef struct {
  uint32_t offset, stride;
  unsigned context_bits;
  bool is_counted;
} Placement;

typedef struct {
  Editor editor;
  ProbeLayout *layout;
  Placement *placements;
  Map table_offsets; /* of each table's first region, by its global */
  LLVMValueRef memory, bypasses;
  unsigned alias_kind;
  LLVMValueRef program_tag, list_tag, counter_tag, bypass_tag;
} Probe;

static inline LLVMValueRef probing_tagged(const Probe *probe, LLVMValueRef access,
                                          LLVMValueRef tag) {
  LLVMSetMetadata(access, probe->alias_kind, tag);
  return access;
}

static inline LLVMValueRef probing_byte_at(Editor *editor, LLVMValueRef base, LLVMValueRef offset) {
  return LLVMBuildInBoundsGEP2(editor->builder, editor->i8, base, &offset, 1, "");
}

/* Lists the region at `first` plus `offset` unless it is listed, and returns its address. */
LLVMValueRef probing_enter_region(Probe *probe, uint32_t function, uint32_t first,
                                  LLVMValueRef offset);

/* probe_tables.c */
void probing_lay_out_tables(Probe *probe);
void probing_visit_load(Probe *probe, LLVMValueRef load);

/* probe_harness.c */
void probing_visit_harness(Editor *editor);

/* probe_bypasses.c */
void probing_visit_site(Probe *probe, uint32_t site);

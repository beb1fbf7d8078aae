#include "unit.h"

#include "concolic/checksums.h"
#include "search/exec/checksums.h"
#include "traced.h"

enum { SITE = 3, BODY = 6 };

typedef struct {
  uint8_t bytes[BODY + 2];
} Packet;

static Packet sealed(uint8_t first) {
  Packet packet = {{first, 200, 201, 202, 203, 204}};
  unsigned sum = 0;
  for (int i = 0; i < BODY; i++)
    sum += packet.bytes[i];
  packet.bytes[BODY] = (uint8_t)sum;
  packet.bytes[BODY + 1] = (uint8_t)(sum >> 8);
  return packet;
}

/* The program adds up the body, and compares that with the two bytes after it. */
static const Event *trace_sum(Trace *trace, const uint8_t *input) {
  traced_begin(trace, input, sizeof(Packet));
  NodeId sum = traced_constant(trace, 16, 0);
  for (uint32_t i = 0; i < BODY; i++) {
    NodeId wide =
        traced_node(trace, (Node){.op = NODE_ZEXT, .width = 16, .a = traced_byte(trace, i)});
    sum = traced_node(trace, (Node){.op = NODE_ADD, .width = 16, .a = sum, .b = wide});
  }
  return traced_test(trace, SITE, traced_short(trace, BODY), sum);
}

static bool always(const Site *site) {
  return site;
}

static bool answer(void *takes_other_side, Bypass bypass) {
  assert_int_equal(bypass.site, SITE);
  return takes_other_side;
}

typedef struct {
  Sites sites;
  Checksums *checksums;
  Trace trace;
  Bypasses bypasses;
} Fixture;

static void begin(Fixture *fixture) {
  *fixture = (Fixture){.sites = traced_sites()};
  fixture->checksums = checksums_new(&fixture->sites, always);
}

static void end(Fixture *fixture) {
  checksums_free(fixture->checksums);
  trace_free(&fixture->trace);
  vec_free(&fixture->bypasses);
  traced_sites_free(&fixture->sites);
}

/* Returns whether the site is bypassed, once the trace has been learnt from. */
static bool learn(Fixture *fixture, bool fails_unseen) {
  checksums_learn(fixture->checksums, &fixture->trace, answer, fails_unseen ? fixture : NULL);
  checksums_list(fixture->checksums, &fixture->bypasses);
  return bypasses_find(&fixture->bypasses, SITE);
}

static bool learn_packet(Fixture *fixture, Packet packet, bool fails_unseen) {
  trace_sum(&fixture->trace, packet.bytes);
  return learn(fixture, fails_unseen);
}

TEST(two_sums_and_a_pass_make_a_checksum) {
  Fixture fixture;
  begin(&fixture);
  Packet broken = sealed(2);
  broken.bytes[0]++;
  assert_false(learn_packet(&fixture, sealed(1), false));
  assert_false(learn_packet(&fixture, sealed(1), false));
  assert_false(learn_packet(&fixture, broken, false));
  assert_true(checksum_is_certain(&fixture.trace, fixture.trace.events.items));
  assert_true(learn_packet(&fixture, sealed(1), false));
  assert_int_equal(fixture.bypasses.items[0].side, 0);
  end(&fixture);
}

TEST(a_site_that_also_fails_unseen_is_left_alone) {
  Fixture fixture;
  begin(&fixture);
  for (uint8_t first = 1; first < 6; first++)
    assert_false(learn_packet(&fixture, sealed(first), first == 2));
  end(&fixture);
}

/* Compares the input's first two bytes with each of so many numbers, the last of them equal. */
static void trace_constants(Trace *trace, uint16_t value, unsigned count) {
  traced_begin(trace, &value, sizeof value);
  while (count--) {
    NodeId field = traced_short(trace, 0);
    traced_test(trace, SITE, field, traced_constant(trace, 16, value + 2 * count));
  }
}

TEST(a_magic_number_and_a_look_up_are_no_checksums) {
  for (unsigned compared = 1; compared <= 2; compared++) {
    Fixture fixture;
    begin(&fixture);
    for (uint16_t run = 0; run < 30; run++) {
      trace_constants(&fixture.trace, compared == 1 ? 0x5a4d : 0x5a4d + 8 * run, compared);
      assert_false(learn(&fixture, false));
      assert_false(checksum_is_certain(&fixture.trace, fixture.trace.events.items));
    }
    end(&fixture);
  }
}

TEST(a_sum_from_an_untraced_library_takes_more_evidence) {
  Fixture fixture;
  begin(&fixture);
  uint16_t runs = 0;
  do
    trace_constants(&fixture.trace, 20000 + 77 * ++runs, 1);
  while (!learn(&fixture, false) && runs < 100);
  assert_in_range(runs, 3, 20);
  end(&fixture);
}

TEST(a_bypass_is_lifted_when_repairs_keep_failing) {
  Fixture fixture;
  begin(&fixture);
  learn_packet(&fixture, sealed(1), false);
  assert_true(learn_packet(&fixture, sealed(2), false));
  for (int i = 0; i < 100; i++)
    checksums_judge(fixture.checksums, 0, i % 2);
  assert_true(learn(&fixture, false));
  for (int i = 0; i < 20; i++)
    checksums_judge(fixture.checksums, 0, false);
  assert_false(learn(&fixture, false));
  end(&fixture);
}

static bool record(void *trace, const Bytes *input) {
  return trace_sum(trace, input->items);
}

TEST(a_repair_stores_the_right_sum) {
  Fixture fixture;
  begin(&fixture);
  vec_push(&fixture.bypasses, (Bypass){SITE, 0});
  Repairer repairer = {&fixture.sites,
                       &fixture.bypasses,
                       solver_new(100, 0),
                       &fixture.trace,
                       record,
                       &fixture.trace,
                       4};
  Bytes input = {0};
  vec_append(&input, sealed(1).bytes, sizeof(Packet));
  const Bypass *last;
  assert_int_equal(repair_checksums(&repairer, &input, &last), REPAIR_NOT_NEEDED);
  input.items[0] = 250;
  assert_int_equal(repair_checksums(&repairer, &input, &last), REPAIR_DONE);
  assert_memory_equal(input.items, sealed(250).bytes, sizeof(Packet));
  assert_int_equal(last->site, SITE);
  vec_free(&input);
  solver_free(repairer.solver);
  end(&fixture);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_sums_and_a_pass_make_a_checksum),
      cmocka_unit_test(a_site_that_also_fails_unseen_is_left_alone),
      cmocka_unit_test(a_magic_number_and_a_look_up_are_no_checksums),
      cmocka_unit_test(a_sum_from_an_untraced_library_takes_more_evidence),
      cmocka_unit_test(a_bypass_is_lifted_when_repairs_keep_failing),
      cmocka_unit_test(a_repair_stores_the_right_sum),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

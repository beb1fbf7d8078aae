/* Wants, against evaluating the instructions that they were read from. */
#include "unit.h"

#include "abi/node.h"
#include "base/random.h"
#include "blockers/flow/want.h"

typedef struct {
  Random random;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMValueRef parameter;
} Maker;

static unsigned width_of(LLVMValueRef value) {
  return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static bool compare(LLVMIntPredicate predicate, uint64_t a, uint64_t b, unsigned width) {
  int64_t x = node_signed(a, width), y = node_signed(b, width);
  const bool results[] = {a == b, a != b,  (a > b), a >= b,  (a < b),
                          a <= b, (x > y), x >= y,  (x < y), x <= y};
  return results[predicate - LLVMIntEQ];
}

/* Zero-extended. */
static uint64_t evaluate(LLVMValueRef value, uint64_t parameter) {
  if (!LLVMIsAInstruction(value))
    return LLVMIsAArgument(value) ? parameter : LLVMConstIntGetZExtValue(value);
  LLVMValueRef first = LLVMGetOperand(value, 0);
  uint64_t a = evaluate(first, parameter);
  if (LLVMIsACastInst(value))
    return (LLVMIsASExtInst(value) ? (uint64_t)node_signed(a, width_of(first)) : a) &
           node_mask(width_of(value));
  uint64_t b = evaluate(LLVMGetOperand(value, 1), parameter);
  return LLVMIsAICmpInst(value) ? compare(LLVMGetICmpPredicate(value), a, b, width_of(first))
                                : a & b;
}

static LLVMValueRef make_constant(Maker *maker, LLVMValueRef like) {
  uint64_t number = (uint64_t)random_below(&maker->random, 600) - 300;
  number = random_one_in(&maker->random, 4) ? number % 2 : number;
  return LLVMConstInt(LLVMTypeOf(like), number & node_mask(width_of(like)), false);
}

static LLVMValueRef make_comparison(Maker *maker, LLVMValueRef value) {
  LLVMValueRef operands[] = {value, make_constant(maker, value)};
  bool is_mirrored = random_one_in(&maker->random, 3);
  return LLVMBuildICmp(maker->builder, LLVMIntEQ + random_below(&maker->random, 10),
                       operands[is_mirrored], operands[!is_mirrored], "");
}

static LLVMValueRef make_condition(Maker *maker) {
  static const unsigned widths[] = {8, 16, 32, 64};
  LLVMValueRef value = maker->parameter;
  for (unsigned steps = random_below(&maker->random, 5); steps; steps--) {
    LLVMTypeRef type =
        LLVMIntTypeInContext(maker->context, widths[random_below(&maker->random, 4)]);
    unsigned choice = random_below(&maker->random, 6);
    value = choice < 4    ? LLVMBuildIntCast2(maker->builder, value, type, choice % 2, "")
            : choice == 4 ? LLVMBuildAnd(maker->builder, value, make_constant(maker, value), "")
                          : make_comparison(maker, value);
  }
  return make_comparison(maker, value);
}

static void check_pair(Maker *maker) {
  LLVMValueRef conditions[] = {make_condition(maker), make_condition(maker)};
  Want wants[2];
  for (unsigned i = 0; i < 2; i++) {
    Demand demand = demand_peel((Demand){conditions[i], want_some_bit(1, 1)});
    assert_ptr_equal(demand.value, maker->parameter);
    wants[i] = demand.want;
  }
  bool conflict = wants_conflict(wants, 2);
  unsigned width = width_of(maker->parameter);
  for (int signed_number = -320; signed_number < 320; signed_number++) {
    uint64_t number = (uint64_t)signed_number & node_mask(width);
    bool holds = evaluate(conditions[0], number);
    /* A want that accepts anything is how "cannot tell" is put. */
    if (holds || wants[0].span != UINT64_MAX)
      assert_int_equal(want_accepts(wants[0], number), holds);
    assert_false(conflict && holds && evaluate(conditions[1], number));
  }
}

TEST(a_want_accepts_what_its_condition_does) {
  Maker maker = {{1}, .context = LLVMContextCreate()};
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", maker.context);
  LLVMTypeRef types[] = {LLVMInt8TypeInContext(maker.context),
                         LLVMInt32TypeInContext(maker.context)};
  LLVMValueRef function = LLVMAddFunction(module, "f", LLVMFunctionType(types[0], types, 2, false));
  maker.builder = LLVMCreateBuilderInContext(maker.context);
  LLVMPositionBuilderAtEnd(maker.builder,
                           LLVMAppendBasicBlockInContext(maker.context, function, ""));
  for (unsigned round = 0; round < 3000; round++) {
    maker.parameter = LLVMGetParam(function, round % 2);
    check_pair(&maker);
  }
  LLVMDisposeBuilder(maker.builder);
  LLVMContextDispose(maker.context);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_want_accepts_what_its_condition_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

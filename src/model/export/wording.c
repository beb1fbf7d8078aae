/* Puts sides and odds into words. */
#include "model/export/wording.h"

#include "model/structure.h"

enum { CASES_SHOWN = 6 };

/* Whether a value is a byte, or likely to be one. */
static bool is_character(LLVMValueRef value) {
  while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
    value = LLVMGetOperand(value, 0);
  return LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 8;
}

static void add_constant(Text *text, LLVMValueRef constant, LLVMValueRef compared) {
  long long value = LLVMConstIntGetSExtValue(constant);
  const char *escape = value > 0 && value < 128 ? strchr("\t\n\r'\\", (int)value) : NULL;
  if (!is_character(compared) || (!escape && (value < ' ' || value > '~')))
    text_add(text, "%lld", value);
  else if (escape)
    text_add(text, "'\\%c'", "tnr'\\"[5 - strlen(escape)]);
  else
    text_add(text, "'%c'", (int)value);
}

char *wording_side(const Model *model, uint32_t outcome) {
  const Site *site = model_site_of(model, outcome);
  uint32_t side = model->outcomes[outcome].side, shown = 0;
  if (!site->is_switch)
    return text_copy(side == site->first_outcome ? "true" : "false");
  if (side == site->first_outcome)
    return text_copy("default");
  Text text = {0};
  for (uint32_t i = 1; i < site->outcome_count && shown <= CASES_SHOWN; i++) {
    if (model->outcomes[site->first_outcome + i].side != side)
      continue;
    text_add(&text, "%s", shown ? ", " : "case ");
    if (shown++ == CASES_SHOWN)
      text_add(&text, "...");
    else
      add_constant(&text, value_of_case(site->terminator, i), LLVMGetOperand(site->terminator, 0));
  }
  return text_take(&text);
}

char *wording_odds(double log2_probability) {
  double percent = 100 * exp2(log2_probability), digits = -log2_probability * log10(2);
  if (isinf(log2_probability))
    return text_copy("never");
  if (log2_probability < 0 && percent > 99.9)
    return text_copy(">99.9%");
  if (percent >= 1)
    return text_format("%.3g%%", percent);
  if (digits < 6)
    return text_format("1 in %.0f", exp2(-log2_probability));
  double exponent = floor(digits - log10(0.995)); /* so that 9.96 does not round to 10.0 */
  return text_format("1 in %.1fe%.0f", pow(10, digits - exponent), exponent);
}

#include <cstdint>
#include <stdexcept>
#include <string>

extern "C" {
#include "check.h"
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try {
    if (!check(std::string(data, data + size).c_str()))
      throw std::invalid_argument("refused");
  } catch (const std::exception &) {
  }
  return 0;
}

// A C++ harness that takes its integers from the end of the input.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider provider(data, size);
  uint32_t magic = provider.ConsumeIntegral<uint32_t>();
  int mode = provider.ConsumeIntegralInRange<int>(10, 5000);
  std::string text = provider.ConsumeRemainingBytesAsString();
  if (magic == 0xfeedc0de && mode == 4321 && text.compare(0, 9, "provider!") == 0)
    abort();
  return 0;
}

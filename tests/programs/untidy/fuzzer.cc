// A harness as OSS-Fuzz's projects write them.
#include <fuzzer/FuzzedDataProvider.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <stdexcept>

extern "C" int check(const char *word);
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static std::string greeting;

extern "C" int LLVMFuzzerInitialize(int *, char ***) {
  greeting = "hello ";
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned) {
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" void accepted() {}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider provider(data, size);
  __lsan_disable();
  __asan_unpoison_memory_region(&provider, sizeof provider);
  try {
    if (provider.ConsumeIntegral<uint16_t>() != 0x1234)
      throw std::runtime_error("wrong version");
    std::string text = provider.ConsumeBytesAsString(12);
    uint32_t key;
    if (text.size() == 12 && text.copy((char *)&key, 4, 8) && key * 2654435761u == 12345 &&
        text.substr(0, 6) == greeting && check(text.c_str() + 6))
      accepted();
  } catch (const std::exception &) {
  }
  __lsan_enable();
  return 0;
}

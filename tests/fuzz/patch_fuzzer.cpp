// Patches any words under any options, and checks what must hold even for nonsense.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "patch/random/options.hpp"

namespace renderscale {
namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// Drawn from the header's generator word, which means nothing to the patcher: so any .spv file is an input.
Options optionsFor(std::span<const uint32_t> words) {
  constexpr size_t kGeneratorWord = 2;
  test::Dice dice(words.size() > kGeneratorWord ? words[kGeneratorWord] : 0);
  return test::randomOptions(dice);
}

void checkPatch(std::span<const uint32_t> words, Options options) {
  Patcher fresh;
  const Result result = fresh.patch(words, options);

  static Patcher warm;
  const Result again = warm.patch(words, options);
  require(static_cast<bool>(result) == static_cast<bool>(again), "a warm patcher accepts what a new one does");
  if (!result) {
    require(!result.error().message.empty(), "an error names its cause");
    require(result.error().offset <= words.size(), "an error's offset lies in the input");
    return;
  }

  require(std::ranges::equal(result->words, again->words) && result->report == again->report,
          "earlier modules don't change the result");

  // Explaining also reads the debug information, and so may find more faults.
  options.explain = true;
  const Result explained = warm.patch(words, options);
  require(
      explained ? std::ranges::equal(result->words, explained->words) : explained.error().code == ErrorCode::Malformed,
      "explaining doesn't change the words");

  if (!result->report.changed) {
    require(result->words.data() == words.data() && result->words.size() == words.size(),
            "an unchanged module is the input itself");
    return;
  }
  const Result twice = warm.patch(result->words, options);
  require(!twice || !twice->report.changed, "a module is never scaled twice");
}

}  // namespace
}  // namespace renderscale

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
  renderscale::checkPatch(words, {});
  renderscale::checkPatch(words, renderscale::optionsFor(words));
  return 0;
}

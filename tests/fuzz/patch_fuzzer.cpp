// Patches any words under any options, and checks what must hold even for nonsense.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>

#include <renderscale/patch.hpp>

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
  std::minstd_rand random(words.size() > kGeneratorWord ? words[kGeneratorWord] : 0);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  // Mostly small, to meet the module's own numbers, and sometimes about to overflow.
  const auto number = [&](uint32_t limit) {
    return below(16) == 0 ? std::numeric_limits<uint32_t>::max() - below(limit) : below(limit);
  };
  const auto binding = [&] { return Binding{below(4) == 0 ? number(4) : 0, number(4)}; };
  const auto offset = [&] { return below(16) == 0 ? number(64) : 16 * number(16); };

  Options options;
  switch (below(4)) {
    case 0: options.table = TableAtBinding{binding()}; break;
    case 1: options.table = TableInBuffer{binding(), offset()}; break;
    case 2: options.table = TableInPushConstants{offset()}; break;
    default: break;
  }
  if (below(4) == 0) options.unsizedArrayEntries = number(8);
  for (const Feature feature : kAllFeatures) {
    if (below(8) == 0) options.disabled |= feature;
  }
  while (below(3) == 0) options.slots.push_back({binding(), number(8)});
  while (below(4) == 0) options.exemptBindings.push_back(binding());
  while (below(4) == 0) options.unnormalizedBindings.push_back(binding());
  while (below(3) != 0) options.exemptInstructions.push_back(number(64));
  return options;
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

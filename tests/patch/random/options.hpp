// Any options, sensible or not.
#pragma once

#include <limits>

#include <renderscale/patch.hpp>

#include "patch/random/dice.hpp"

namespace renderscale::test {

inline Options randomOptions(Dice& dice) {
  // Mostly small, to meet the module's own numbers, and sometimes about to overflow.
  const auto number = [&](uint32_t limit) {
    return dice.oneIn(16) ? std::numeric_limits<uint32_t>::max() - dice.below(limit) : dice.below(limit);
  };
  const auto binding = [&] { return Binding{dice.oneIn(4) ? number(4) : 0, number(12)}; };
  const auto offset = [&] { return dice.oneIn(16) ? number(64) : 16 * number(16); };

  Options options;
  switch (dice.below(4)) {
    case 0: options.table = TableAtBinding{binding()}; break;
    case 1: options.table = TableInBuffer{binding(), offset()}; break;
    case 2: options.table = TableInPushConstants{offset()}; break;
    default: break;
  }
  if (dice.oneIn(4)) options.unsizedArrayEntries = number(8);
  for (const Feature feature : kAllFeatures) {
    if (dice.oneIn(8)) options.disabled |= feature;
  }
  while (dice.oneIn(3)) options.slots.push_back({binding(), number(8)});
  while (dice.oneIn(4)) options.exemptBindings.push_back(binding());
  while (dice.oneIn(4)) options.unnormalizedBindings.push_back(binding());
  while (!dice.oneIn(3)) options.exemptInstructions.push_back(number(256));
  options.levelQueries = !dice.oneIn(4);
  return options;
}

}  // namespace renderscale::test

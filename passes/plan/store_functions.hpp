// A store that may write no host texel, or several, becomes a call of a new function. The function names its image's
// descriptor itself, because source languages can't pass every storage image as an argument.
#pragma once

#include "ir/arithmetic.hpp"
#include "passes/analysis/images.hpp"

namespace renderscale::passes {

struct Rewriter;

class StoreFunctions {
public:
  explicit StoreFunctions(Rewriter& rewriter, Pool& pool) : rewriter_(rewriter), functions_(pool), latest_(pool) {}

  /// Stores to the rectangle from `texels.xy` up to `texels.zw`, which are floats. With `atMostOne`, it stores only to
  /// the first texel, if the rectangle has any. `coordinate` supplies any further lanes, such as the layer.
  void call(const ImageUse& use, uint32_t descriptor, Value texels, Value coordinate, bool atMostOne);

private:
  /// Everything that such a function's code depends on.
  struct Kind {
    ImageInstruction store;
    uint32_t descriptor;
    Id element;  ///< a constant index, or 0
    bool isIndexed;
    Shape coordinate;
    bool atMostOne;
  };
  struct Made {
    Kind kind;
    Id function;
  };

  [[nodiscard]] bool canShare(const Kind& a, const Kind& b) const;
  void writeBody(const Kind& kind, Words parameters);
  Id loadImage(const Descriptor& descriptor, Id element);

  Rewriter& rewriter_;
  Vector<Made> functions_;
  Map<Part, uint32_t> latest_;  // for a texel type and a descriptor, counted from 1
};

}  // namespace renderscale::passes

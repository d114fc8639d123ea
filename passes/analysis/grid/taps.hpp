// Follows what becomes of the texels that a shader reads. A tap is a read of a texture at one place. If several taps of
// one texture are added up, they make a filter. It is a filter written by hand if a position inside the texel weights
// them. Otherwise it is a blur, unless it subtracts or picks taps, or one tap dominates.
#pragma once

#include "passes/analysis/grid/grid.hpp"
#include "passes/analysis/grid/marks.hpp"

namespace renderscale::passes {

class Taps {
public:
  explicit Taps(const Images& images);

  /// The trace of what an image use reads. `texture` tells textures apart, and `mayCopy` says that the coordinate is
  /// linear.
  Trace read(uint32_t use, Recipe texture, const Trace& coordinate, bool mayCopy);
  /// Each place in shared memory counts as a different tap.
  void readShared(Trace& stored, Recipe place);

  // Each of these gets a result that starts as the join of its operands, and corrects it.

  void add(Trace& result, const Trace& a, const Trace& b, bool subtracts);
  /// `constant` is the value of `by`, if it is known.
  void multiply(Trace& result, const Trace& texels, const Trace& by, std::optional<double> constant);
  void mix(Trace& result, const Trace& a, const Trace& b, const Trace& factor, std::optional<double> constant);
  /// For min, max and comparisons.
  void pick(Trace& result, const Trace& a, const Trace& b) const;
  /// For a function that is not linear. After one, a difference of taps is a measure of contrast and no longer a
  /// colour.
  static void bend(Trace& result);
  void unpack(const Trace& texels) { unpacked_ |= texels.taps; }
  /// Notes that a derivative of texels is combined with what may be the pixel's parity. If it is the parity, the shader
  /// is averaging over its quad.
  void averageQuad(const Trace& derivative) { inQuads_ |= derivative.taps; }

  /// Notes a value that leaves the shader.
  void write(const Trace& value);
  /// Notes that something other than texels shapes the picture.
  void noteDetail() { hasDetail_ = true; }
  /// Notes that the shader lights a surface, and so is not drawing a sprite.
  void noteLighting() { lights_ = true; }

  [[nodiscard]] bool filtersByHand() const { return weighted_ != 0; }
  /// The spots behind the weights of such filters.
  [[nodiscard]] SpotBits weights() const { return weights_; }
  void report(Grid& grid, bool hasParity) const;

private:
  static constexpr uint32_t kTapsPerTexture = 8;
  struct Group {
    Recipe texture = 0;
    TapBits taps = 0;
    uint32_t reads = 0;
    std::array<Recipe, kTapsPerTexture> places{};
    std::array<TapBits, kTapsPerTexture> bits{};
  };
  struct Use {
    TapBits taps = 0;
    bool mayNotCopy = false;
  };

  TapBits tapAt(Group& group, Recipe place);
  /// The taps of each texture of which the two values hold different taps.
  [[nodiscard]] TapBits differing(const Trace& a, const Trace& b) const;
  /// The taps of each texture whose texels a sum of comparisons weights.
  [[nodiscard]] TapBits filteredIn(const Trace& a, const Trace& b) const;

  const Images& images_;
  Vector<Group> groups_;
  Vector<Use> uses_;
  TapBits next_ = 1;
  TapBits several_ = 0;  ///< the taps of textures that have more than one
  TapBits regular_ = 0;  ///< the taps whose place doesn't come from another texture
  TapBits gathers_ = 0;
  TapBits summed_ = 0;
  TapBits multiplied_ = 0;  ///< by a remainder
  TapBits weighted_ = 0;    ///< and then summed
  TapBits unpacked_ = 0;
  TapBits blurred_ = 0;
  TapBits inQuads_ = 0;
  TapBits written_ = 0;
  SpotBits weights_ = 0;
  bool hasDetail_ = false;
  bool lights_ = false;
};

}  // namespace renderscale::passes

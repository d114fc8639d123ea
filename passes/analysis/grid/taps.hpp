// Follows what becomes of texels. A *tap* is a read of a texture at one place. Taps of one texture that are added up
// make a filter: by hand if a place inside the texel weights them, and otherwise a blur, unless they sharpen.
#pragma once

#include "passes/analysis/grid/grid.hpp"
#include "passes/analysis/grid/marks.hpp"

namespace renderscale::passes {

class Taps {
public:
  explicit Taps(const Images& images);

  /// What an image use reads. `texture` tells textures apart, and `mayCopy` says that its coordinate is linear.
  Trace read(uint32_t use, Recipe texture, const Trace& coordinate, bool mayCopy);
  /// Each place in shared memory holds another tap.
  void readShared(Trace& stored, Recipe place);

  // Each of these gets an operation's result with its operands joined, and corrects it.

  void add(Trace& result, const Trace& a, const Trace& b, bool subtracts);
  /// `constant` is the value of `by`, if it is known.
  void multiply(Trace& result, const Trace& texels, const Trace& by, std::optional<double> constant);
  void mix(Trace& result, const Trace& a, const Trace& b, const Trace& factor, std::optional<double> constant);
  /// For min, max and comparisons.
  void pick(Trace& result, const Trace& a, const Trace& b) const;
  /// For what is not linear. A difference of taps then is a contrast, and no longer a colour.
  static void bend(Trace& result);
  void unpack(const Trace& texels) { unpacked_ |= texels.taps; }
  /// A derivative of texels meets what may be the pixel's parity. If it is, that is a blur over the quad.
  void averageQuad(const Trace& derivative) { inQuads_ |= derivative.taps; }

  /// A value that leaves the shader.
  void write(const Trace& value);
  /// Something other than texels shapes the picture.
  void noteDetail() { hasDetail_ = true; }
  /// The shader lights a surface, so it draws no sprite.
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
  /// The taps of the textures of which the two values hold different ones.
  [[nodiscard]] TapBits differing(const Trace& a, const Trace& b) const;

  const Images& images_;
  Vector<Group> groups_;
  Vector<Use> uses_;
  TapBits next_ = 1;
  TapBits several_ = 0;  ///< of textures with more than one
  TapBits regular_ = 0;  ///< whose place doesn't follow from another texture
  TapBits gathers_ = 0;
  TapBits summed_ = 0;
  TapBits weighted_ = 0;
  TapBits unpacked_ = 0;
  TapBits blurred_ = 0;
  TapBits inQuads_ = 0;
  TapBits written_ = 0;
  SpotBits weights_ = 0;
  bool hasDetail_ = false;
  bool lights_ = false;
};

}  // namespace renderscale::passes

// What the sweep knows about a value: its trace, which is mainly a set of marks for each lane.
#pragma once

#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

enum class Mark : uint8_t {
  // How it depends on the pixel's position.
  X,  ///< it depends on the x of gl_FragCoord or of an id, or on an even lane of an interpolated input
  Y,
  FragCoord,
  Curved,     ///< the dependence is not linear
  Whole,      ///< it steps from one pixel or texel to the next
  Shifted,    ///< something fixed was added
  Remainder,  ///< it is what is left after the integer part is removed
  Scrambled,  ///< it is noise or a kernel's index, so its remainder is not a place in a texel
  Derivative,

  // What was done to the texels in it.
  Texel,
  Compared,  ///< it is the outcome of comparing one
  Summed,    ///< they were added to others of the same texture
  Weighted,  ///< they were multiplied by a remainder
  Negative,  ///< some were subtracted
  Sharp,     ///< some were picked by their value, or kept apart from the sum
  Split,     ///< they were cut into bits or digits
};
using Marks = Flags<Mark>;

inline constexpr Marks kPosition{Mark::X, Mark::Y};
inline constexpr Marks kVarying = kPosition | Mark::Texel;

/// A set of a vector's lanes, with 16 bits for each.
using LaneMask = uint64_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};
constexpr LaneMask maskOf(uint32_t lane) { return LaneMask{0xFFFF} << lane % 4 * 16; }
inline constexpr LaneMask kXy = maskOf(0) | maskOf(1);

/// The marks of four lanes in one word, so that a rule takes only a few instructions. A scalar's marks are in all four
/// lanes, and a shorter vector repeats lanes.
class LaneMarks {
public:
  constexpr LaneMarks() = default;
  constexpr explicit LaneMarks(Marks all) : bits_(all.bits() * kOnes) {}

  [[nodiscard]] bool empty() const { return bits_ == 0; }
  [[nodiscard]] Marks operator[](uint32_t lane) const { return marksIn(bits_ >> lane % 4 * 16); }
  /// The marks that any of these lanes has.
  [[nodiscard]] Marks any(LaneMask lanes = kAllLanes) const {
    const uint64_t halves = (bits_ & lanes) | (bits_ & lanes) >> 32;
    return marksIn(halves | halves >> 16);
  }
  /// The lanes that have any of these marks.
  [[nodiscard]] LaneMask with(Marks marks) const {
    constexpr uint64_t kLow = 0x7FFF * kOnes;
    const uint64_t found = bits_ & LaneMarks(marks).bits_;
    return ((found | ((found & kLow) + kLow)) >> 15 & kOnes) * 0xFFFF;
  }

  void add(Marks marks, LaneMask lanes = kAllLanes) { bits_ |= LaneMarks(marks).bits_ & lanes; }
  void remove(Marks marks, LaneMask lanes = kAllLanes) { bits_ &= ~(LaneMarks(marks).bits_ & lanes); }
  void set(LaneMask lanes, LaneMarks from) { bits_ = (bits_ & ~lanes) | (from.bits_ & lanes); }
  void operator|=(LaneMarks other) { bits_ |= other.bits_; }

private:
  static constexpr uint64_t kOnes = 0x0001000100010001;
  static Marks marksIn(uint64_t bits) { return Marks::fromBits(bits & 0xFFFF); }

  uint64_t bits_ = 0;
};

/// One bit for each tap, which is a read of a texture at one place.
using TapBits = uint32_t;
/// One bit for each spot. There are too few bits, so spots share them.
using SpotBits = uint32_t;

/// A hash of how a value was computed. Two values that were computed in the same way from the same inputs have the same
/// recipe, which is how two reads are known to be at the same place.
using Recipe = uint32_t;
constexpr Recipe combine(Recipe a, Recipe b) { return std::rotl(a, 7) * 0x9E3779B1 + b; }

struct Trace {
  LaneMarks marks{};
  TapBits taps = 0;    ///< the taps that went into the value
  SpotBits spots = 0;  ///< the spots that it has passed through
  Recipe recipe = 0;
  /// The sum of the weights of its taps, and the largest weight, as far as constants tell.
  float total = 0;
  float largest = 0;
  uint32_t place = 0;  ///< a packed Place, if the value is a pointer or an image

  [[nodiscard]] bool has(Marks any) const { return marks.any().hasAny(any); }
  [[nodiscard]] LaneMask varying() const { return marks.with(kVarying); }
  /// The lanes that change evenly from one host pixel to the next, perhaps in a sawtooth.
  [[nodiscard]] LaneMask linear() const {
    return marks.with(kPosition) & ~marks.with({Mark::Curved, Mark::Whole, Mark::Texel});
  }

  /// Makes this the trace of a value that may be either of the two, or is made of both.
  void join(const Trace& other) {
    if (other.taps != 0 && (taps == 0 || (other.has(Mark::Summed) && !has(Mark::Summed)))) {
      total = other.total;
      largest = other.largest;
    }
    marks |= other.marks;
    taps |= other.taps;
    spots |= other.spots;
    recipe = combine(recipe, other.recipe);
  }
};

}  // namespace renderscale::passes

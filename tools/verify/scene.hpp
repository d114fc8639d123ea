// The world in which a shader runs: made up at native size, and then enlarged as the report tells an emulator to.
#pragma once

#include "tools/verify/uniforms.hpp"

namespace renderscale::verify {

/// What made-up textures show.
enum class Pattern : uint8_t {
  Blocks,  ///< each native texel is one colour, unlike its neighbours, so reading the wrong native texel shows
  Ramps,   ///< even slopes, also inside a native texel, so reading the wrong place in the right texel shows
  Steps,   ///< the same slopes, but each native texel is one colour, so only the shader can add detail
};

/// A module before and after patching.
struct Shader {
  Words original;
  Words patched;
  Report report;
  Options options;
  std::string entryPoint{};  ///< if empty, the first
};

/// Whether the report forbids scaling the pass, or tells of a blur whose pixels share their taps within a quad.
/// Other blurs are only better off with a native target, so they are checked with a scaled one.
bool needsNativeTarget(const Report& report);

/// Of the original, with the scale table added.
Interface interfaceOf(const Shader& shader);

/// The names among the settings that mean nothing to this shader, each as "--flag name".
std::vector<std::string> unknownNames(const Interface& interface, const Settings& settings);
/// Those that would, for an error message.
std::string knownNames(const Interface& interface);

class Scene {
public:
  /// Keeps the references.
  Scene(const Shader& shader, const Interface& interface, const Settings& settings, const Guess& guess,
        Pattern pattern);

  /// Its table says that all is native.
  [[nodiscard]] const Pass& native() const { return native_; }
  /// For the patched shader.
  [[nodiscard]] Pass scaled(float scale) const;
  /// For the original, as an emulator would run it that knew no better.
  [[nodiscard]] Pass naivelyScaled(float scale) const;
  /// For the original with a free gl_FragCoord: all inputs are moved by this many native pixels.
  [[nodiscard]] Pass moved(float right, float down) const;
  /// For the same: as many pixels as at this scale, with native coordinates. So are textures, except ramps that it only
  /// samples.
  [[nodiscard]] Pass fine(float scale) const;

  /// Zeroes the scale table in a buffer that the shader also writes.
  void hideTable(Outputs& outputs) const;

private:
  [[nodiscard]] Flags<Usage> usageAt(Place place) const;
  [[nodiscard]] bool staysNative(Place place, const Descriptor& descriptor) const;
  [[nodiscard]] Resolution target(float scale) const;
  [[nodiscard]] std::vector<Picture> makeUpLevels(Place place, const Descriptor& descriptor) const;
  void chooseFilters();
  void enlarge(Contents& contents, const Descriptor& descriptor, float scale) const;
  void fillTable(Pass& pass) const;

  const Shader& shader_;
  const Interface& interface_;
  const Settings& settings_;
  const Guess& guess_;
  Pattern pattern_;
  Pass native_;
};

}  // namespace renderscale::verify

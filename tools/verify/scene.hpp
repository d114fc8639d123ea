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

/// Whether the pass is run at native size: either the report forbids scaling it, or the shader is a blur in which the
/// 2x2 pixels of a quad share their taps. Other blurs only gain from a native target, so they are checked scaled.
bool needsNativeTarget(const Report& report);

/// The original's interface, with the scale table added so that the patched shader fits it too.
Interface interfaceOf(const Shader& shader);

/// The names among the settings that mean nothing to this shader, each as "--flag name".
std::vector<std::string> unknownNames(const Interface& interface, const Settings& settings);
/// Lists the names that --texture and --uniform can take for this shader, for an error message.
std::string knownNames(const Interface& interface);

class Scene {
public:
  /// The arguments must outlive this object.
  Scene(const Shader& shader, const Interface& interface, const Settings& settings, const Guess& guess,
        Pattern pattern);

  /// The pass at native size, for either version of the shader. Its scale table gives scale 1 for everything.
  [[nodiscard]] const Pass& native() const { return native_; }
  /// The pass at this scale, for the patched shader.
  [[nodiscard]] Pass scaled(float scale) const;
  /// The pass at this scale, for the original. A kernel's groups are just multiplied by the scale, as a naive emulator
  /// would do. This shows what goes wrong without patching.
  [[nodiscard]] Pass naivelyScaled(float scale) const;
  /// The native pass with all inputs moved by this many native pixels, for the original after withFreeFragCoord().
  [[nodiscard]] Pass moved(float right, float down) const;
  /// A pass in which the original, after withFreeFragCoord(), shows what lies between its pixels. The target has its
  /// host size, but gl_FragCoord counts native pixels: 0.17, 0.5, 0.83 and so on at scale 3. Textures stay native,
  /// since the original addresses native texels. Only input attachments grow, and ramps that the shader merely samples.
  [[nodiscard]] Pass fine(float scale) const;

  /// Zeroes the scale table if it lies in a buffer that the shader also writes, since it differs from scale to scale.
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

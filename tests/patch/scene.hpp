// Runs the shaders of modules.hpp on images at chosen scales.
#pragma once

#include "patch/modules.hpp"
#include "patch/pixels.hpp"
#include "support/patched_pass.hpp"

namespace renderscale::test {

struct Scales {
  double target = 1;
  double source = target;
};
/// Below 1, fractional (1.3 also differs between the axes), whole, and differing between the images.
inline constexpr std::array<Scales, 9> kScales{{{1}, {0.5}, {0.75}, {1.3}, {1.5}, {2}, {3}, {2, 1}, {1, 3}}};

/// Native sizes, and how the sources are sampled.
struct Setting {
  Size target{32, 24};
  Size source{48, 44};
  uint32_t levels = 1;
  SamplerInfo sampler{};
  Size stored = target;
};

struct Scene {
  explicit Scene(Scales scales, const Setting& setting = {});

  /// The native program's pass, with whatever other stages the shader needs.
  [[nodiscard]] Pass pass(const Shader& shader) const;
  /// Patches the shader, runs it, and returns its report.
  Report run(const Shader& shader, const Options& options = {}) const;
  void runUnpatched(const Shader& shader) const;
  /// For modules that the device can't take as they are: `lower` turns the patched one into one that it can.
  void runLowered(const Shader& shader, const Options& options, Words (*lower)(const Words&)) const;

  Image target;   ///< blank
  Image stored;   ///< blank, at the target's scale
  Image source;   ///< also separateSource, storageSource and sources[1]
  Image layered;  ///< like the source, with three layers
  Image other;    ///< always native; also sources[0] and sources[2]
  Sampler sampler;
  Buffer counters;  ///< zeros, one for each native pixel of the target
  std::vector<Descriptor> descriptors;
};

/// Patches the pass, runs it, and returns the report of its last shader.
Report runPatched(const Pass& pass, const Options& options = {});

void atEveryScale(const Setting& setting, const std::function<void(Scene&)>& test);
void inEveryBuild(const std::function<void(const CompileOptions&)>& test);

/// At every scale the shader is reported as scalable, and shows `source` at the positions that the mapping gives.
void expectReads(const Shader& shader, const Mapping& mapping, const Setting& setting = {},
                 const Options& options = {});
/// The same for a shader whose pixels are not texels of the source.
void expectPixels(const Shader& shader, const Judge& judge, const Setting& setting = {}, const Options& options = {});

}  // namespace renderscale::test

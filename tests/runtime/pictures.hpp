// Texels and shaders that several of the runtime's tests share.
#pragma once

#include <random>

#include <gtest/gtest.h>

#include "printers.hpp"
#include "support/scaling/host.hpp"

namespace renderscale::test {

inline constexpr Extent kOdd{61, 47};
inline constexpr Extent kEven{64, 48};

inline const PolicyOptions kEverythingIsAPicture{
    .eligibility = [](const TextureInfo&) { return Eligibility::Picture; }};

/// A fragment shader whose `color` is this expression.
inline std::string painting(const std::string& color, const std::string& declarations = "") {
  return declarations + "\nlayout(location = 0) out vec4 color;\nvoid main() { color = " + color + "; }";
}
inline constexpr const char* kSource = "layout(binding = 0) uniform sampler2D source;";
/// Differs from each host pixel to the next, so any detail that is lost shows.
inline constexpr const char* kFineDetail = "vec4(fract(gl_FragCoord.xy * 0.13), uv)";

inline Bytes noise(Extent size, uint32_t seed = 1, uint32_t texelBytes = 4) {
  std::minstd_rand random(seed + 1);
  Bytes bytes(size_t{size.width} * size.height * texelBytes);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random() >> 8);
  return bytes;
}

inline constexpr Part kDepth{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT};
inline constexpr Part kStencil{.aspect = VK_IMAGE_ASPECT_STENCIL_BIT, .texelBytes = 1};

/// Depth must lie between 0 and 1.
inline Bytes depthNoise(Extent size, uint32_t seed = 1) {
  std::vector<float> depths;
  for (const uint16_t value : fromBytes<uint16_t>(noise(size, seed, 2)))
    depths.push_back(static_cast<float>(value) / 65536);
  return toBytes(depths);
}

inline void rescale(Host& host, TextureId id, Scale scale) {
  must(host.textures.overrideScale(id, scale));
  must(host.textures.touch(host.recorder, id, Touch::GpuRead));
  ASSERT_EQ(host.textures.image(id).resolution.host, host.state(id).resolution.native.scaled(scale));
}

/// Gives the texture the scale that a draw to it would.
inline Resolution asTarget(Host& host, TextureId id) {
  const Attachment attachment{id};
  return must(host.textures.prepare(host.recorder, {.attachments = {&attachment, 1}}))->target;
}

/// Lends the texture to a pass that must be native.
inline Resolution asTargetOfNativePass(Host& host, TextureId id, bool readOnly = true) {
  const Report counting{.reason = Reason::Atomics};
  return must(host.textures.prepare(host.recorder, {std::array{Attachment{id, readOnly}}, std::array{&counting}}))
      ->target;
}

inline TextureId noisyTarget(Host& host, Extent size, uint32_t seed = 1, const TextureOptions& options = {}) {
  const TextureId id = host.texture(size, options);
  host.upload(id, noise(size, seed));
  asTarget(host, id);
  return id;
}

/// Each host texel has the value of the native texel that holds its centre.
inline Bytes enlarged(const Bytes& native, Resolution resolution) {
  const auto [from, to] = resolution;
  const auto texels = fromBytes<uint32_t>(native);
  std::vector<uint32_t> host;
  for (uint32_t y = 0; y < to.height; ++y) {
    for (uint32_t x = 0; x < to.width; ++x) {
      host.push_back(
          texels[(2 * y + 1) * from.height / (2 * to.height) * from.width + (2 * x + 1) * from.width / (2 * to.width)]);
    }
  }
  return toBytes(host);
}

inline testing::AssertionResult same(const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual.size() << " and " << expected.size() << " bytes, which first differ at "
                                     << std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

}  // namespace renderscale::test

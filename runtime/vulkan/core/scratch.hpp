// The one buffer in which the library's own kernels do all their work. It is allocated up front, so recording a
// transfer can't run out of memory.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

class Scratch {
public:
  // The buffer's parts, in bytes. Each starts at a multiple of every texel size, which copies with images require.
  static constexpr uint32_t kMapBytes = 96 << 13;
  static constexpr uint32_t kBandBytes = 96 << 16;
  static constexpr uint32_t kSource = kMapBytes;
  static constexpr uint32_t kTarget = kSource + kBandBytes;

  enum class Kernel : uint8_t { Resample, ScaleGroups, ScaleCounts };

  /// A sieve is a temporary image through which copy commands pick texels, where conditional rendering might skip a
  /// kernel.
  static constexpr Extent kSieveSize{4096, 256};

  explicit Scratch(const Gpu& gpu) : gpu_(gpu) {}
  Status create();

  [[nodiscard]] VkBuffer buffer() const { return *buffer_.handle; }
  /// There are sieves for texels of 1, 2 and 4 bytes, but only if Gpu::mayBeConditional.
  [[nodiscard]] VkImage sieve(uint32_t texelBytes) const { return *sieves_[texelBytes / 2].handle; }
  /// Record this before the transfers that fill the buffer.
  void waitForLastUse(VkCommandBuffer commands) const;
  /// Record this after those transfers, and before the ones that take the results out.
  void run(VkCommandBuffer commands, Kernel kernel, std::span<const uint32_t> constants, uint32_t groups) const;

private:
  Status createKernel(Kernel kernel, std::span<const uint32_t> words, const char* purpose);

  const Gpu& gpu_;
  Resource<VkBuffer> buffer_;
  SetLayout setLayout_;
  DescriptorSet set_;
  Owned<VkPipelineLayout> layout_;
  std::array<Owned<VkPipeline>, 3> kernels_;
  std::array<Resource<VkImage>, 3> sieves_;
};

}  // namespace renderscale::vulkan

// Buffers, images and samplers. Copies of one share the Vulkan object.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "support/device.hpp"

namespace renderscale::test {

using Bytes = std::vector<std::byte>;

/// The bytes of a contiguous range.
template <class Range>
Bytes toBytes(const Range& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<T> fromBytes(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

enum class Memory : uint8_t { Device, Mappable };

/// Usable as a uniform buffer, a storage buffer, indirect arguments and in copies.
class Buffer {
public:
  Buffer(Device& device, const Bytes& content, Memory memory = Memory::Device);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  /// The offset and the size are multiples of 4.
  void write(const Bytes& content, size_t offset = 0) const;
  [[nodiscard]] Bytes read() const;

private:
  Device* device_;
  size_t size_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  std::byte* mapped_ = nullptr;
};

struct Size {
  uint32_t width = 1;
  uint32_t height = 1;

  [[nodiscard]] Size atLevel(uint32_t level) const;
  /// Rounded to the nearest, and at least 1.
  [[nodiscard]] Size scaled(double scale) const;
  [[nodiscard]] size_t area() const { return size_t{width} * height; }
  friend bool operator==(Size, Size) = default;
};

struct ImageInfo {
  Size native;
  double scale = 1;  ///< the image really has the size native.scaled(scale)
  VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
  uint32_t levels = 1;
  uint32_t layers = 1;  ///< more than one makes the view an array
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

struct Subresource {
  uint32_t level = 0;
  uint32_t layer = 0;
};

VkImageUsageFlags everyUsage(const Device& device, VkFormat format);

/// A 2D image with every usage that its format allows. It always has the layout VK_IMAGE_LAYOUT_GENERAL.
class Image {
public:
  Image(Device& device, const ImageInfo& info);

  [[nodiscard]] const ImageInfo& info() const { return info_; }
  [[nodiscard]] Size size() const { return info_.native.scaled(info_.scale); }
  [[nodiscard]] VkImage handle() const { return image_.get(); }
  /// Of all levels and layers.
  [[nodiscard]] VkImageView view() const { return view_.get(); }

  void clear(const VkClearColorValue& color) const;
  /// Texels are packed row by row. Of a depth-stencil image, these two copy the depth.
  void write(const Bytes& texels, Subresource where = {}) const;
  [[nodiscard]] Bytes read(size_t bytesPerTexel, Subresource where = {}) const;

private:
  [[nodiscard]] VkBufferImageCopy region(Subresource where) const;

  Device* device_;
  ImageInfo info_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

struct SamplerInfo {
  VkFilter filter = VK_FILTER_NEAREST;
  VkSamplerAddressMode addressMode = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  bool unnormalized = false;
  bool compare = false;  ///< passes where the reference is less than the texel
  float maxLod = VK_LOD_CLAMP_NONE;
};
using Sampler = Owned<VkSampler>;
Sampler makeSampler(const Device& device, const SamplerInfo& info = {});

}  // namespace renderscale::test

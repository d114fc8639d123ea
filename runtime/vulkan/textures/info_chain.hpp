// A copy of all that a create info points to, since images and views are made again at each change of scale.
#pragma once

#include <cstddef>
#include <vector>

#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

class InfoChain {
public:
  InfoChain() = default;
  /// Each of these points the info to the copy. The chain must be one that isCopyable().
  explicit InfoChain(VkImageCreateInfo& info);
  explicit InfoChain(VkImageViewCreateInfo& info) { copyLinks(info.pNext); }
  InfoChain(InfoChain&&) noexcept = default;
  InfoChain& operator=(InfoChain&&) noexcept = default;

  static bool isCopyable(const void* chain);

private:
  void copyLinks(const void*& chain);
  void* copyBytes(const void* bytes, size_t count);
  template <class T>
  void copyArray(T*& items, uint32_t count);

  std::vector<std::vector<std::byte>> parts_;
};

template <class T>
const T* findInChain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const T*>(link);
}

}  // namespace renderscale::vulkan

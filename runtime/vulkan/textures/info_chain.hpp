// A copy of everything that a create info points to. It is needed because images and views are created again at each
// change of scale.
#pragma once

#include <cstddef>
#include <vector>

#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

class InfoChain {
public:
  InfoChain() = default;
  /// Both constructors point the info to the copy. isCopyable() must be true of its chain.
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

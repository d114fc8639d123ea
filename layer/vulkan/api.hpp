// What generate.py takes from Vulkan's registry, and helpers for Vulkan's structures.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include <vulkan/vk_layer.h>
#include <vulkan_registry.hpp>

#include "layer/vulkan/arena.hpp"

namespace renderscale::layer {

/// What extensions.txt says of a device extension.
enum class Support : uint8_t { Hidden, Scaled, PassedThrough };
Support supportFor(std::string_view extension);

/// Looks up a function in the table by its name. Returns null if the table has no such function.
PFN_vkVoidFunction functionIn(const InstanceFunctions& vk, std::string_view name);
/// Returns the one name that stands for a function and all of its aliases: vkQueueSubmit2 for vkQueueSubmit2KHR.
std::string_view canonicalName(std::string_view name);
/// Returns the size of the structure with this sType, or 0 if the headers don't know it.
size_t sizeOf(VkStructureType type);

template <class T>
constexpr T typed(T structure) {
  structure.sType = kTypeOf<T>;
  return structure;
}

template <class Range>
uint32_t countOf(const Range& range) {
  return static_cast<uint32_t>(std::size(range));
}

/// For Vulkan's functions that are called once for a count and again for the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> listOf(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

inline std::vector<VkExtensionProperties> driversExtensions(const InstanceFunctions& vk, VkPhysicalDevice physical) {
  return listOf<VkExtensionProperties>(vk.vkEnumerateDeviceExtensionProperties, physical, nullptr);
}

inline bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& each) { return each.extensionName == name; });
}

inline std::span<const char* const> extensionsOf(const VkDeviceCreateInfo& info) {
  return {info.ppEnabledExtensionNames, info.enabledExtensionCount};
}

inline bool enables(const VkDeviceCreateInfo& info, std::string_view extension) {
  return std::ranges::count(extensionsOf(info), extension) > 0;
}

/// Enables or disables an extension in a copy of the list, and returns whether it was enabled before.
inline bool setEnabled(VkDeviceCreateInfo& info, const char* extension, bool enabled, Arena& arena) {
  std::vector<const char*> names(extensionsOf(info).begin(), extensionsOf(info).end());
  const bool wasEnabled = std::erase(names, std::string_view(extension)) > 0;
  if (enabled) names.push_back(extension);
  info.enabledExtensionCount = countOf(names);
  info.ppEnabledExtensionNames = arena.copy(names.data(), names.size());
  return wasEnabled;
}

inline const VkBaseInStructure* firstLink(const void* chain) { return static_cast<const VkBaseInStructure*>(chain); }

template <class T>
const T* findIn(const void* chain) {
  const VkBaseInStructure* link = firstLink(chain);
  while (link != nullptr && link->sType != kTypeOf<T>) link = link->pNext;
  return reinterpret_cast<const T*>(link);
}

/// Returns a T in a pNext chain that may be changed. The program's structures are const, so the chain is copied up to
/// and including its T, and `chain` is pointed at the copy. Returns null if there is no T, or if a structure of unknown
/// size comes before it.
template <class T>
T* editIn(const void*& chain, Arena& arena) {
  if (findIn<T>(chain) == nullptr) return nullptr;
  for (const void** next = &chain;;) {
    const VkStructureType type = firstLink(*next)->sType;
    size_t size = type == kTypeOf<T> ? sizeof(T) : sizeOf(type);
    if (type == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) size = sizeof(VkLayerDeviceCreateInfo);
    void* copy = arena.copy(static_cast<const std::byte*>(*next), size);
    if (copy == nullptr) return nullptr;
    *next = copy;
    if (type == kTypeOf<T>) return static_cast<T*>(copy);
    next = reinterpret_cast<const void**>(static_cast<std::byte*>(copy) + offsetof(VkBaseInStructure, pNext));
  }
}

/// Returns a new pNext chain: a copy of the T in `chain`, followed by `rest`. If `chain` has no T, returns just `rest`.
template <class T>
const void* carryOver(const void* chain, Arena& arena, const void* rest = nullptr) {
  T* copy = arena.copy(findIn<T>(chain), 1);
  if (copy == nullptr) return rest;
  copy->pNext = rest;
  return copy;
}

}  // namespace renderscale::layer

// What a program gets as a VkCommandBuffer: a list of its commands, with copies of all that they point to.
#pragma once

#include "layer/vulkan/api.hpp"

namespace renderscale::layer {

struct CommandList {
  static CommandList& of(VkCommandBuffer handle) { return *reinterpret_cast<CommandList*>(handle); }
  VkCommandBuffer handle() { return reinterpret_cast<VkCommandBuffer>(this); }

  template <class T>
  T& add(const T& command) {
    T* added = arena.add(command);
    commands.push_back(added);
    return *added;
  }
  void clear() {
    arena.clear();
    commands.clear();
  }

  void* loaderData = nullptr;  ///< the loader expects this first in every dispatchable object
  Arena arena;
  std::vector<Command*> commands;
};

template <class T>
const T& as(const Command& command) {
  return static_cast<const T&>(command);
}

/// Returns the generated vkCmd function with this canonical name, which adds its command to a list, or else null.
PFN_vkVoidFunction recorderOf(std::string_view name);
/// Records the command for the driver, just as the program gave it.
void play(const DeviceFunctions& vk, VkCommandBuffer commands, const Command& command);

/// Copies batches, and all that they point to, into the arena. Batch is VkSubmitInfo, VkSubmitInfo2 or
/// VkBindSparseInfo.
template <class Batch>
const Batch* deepCopy(Arena& arena, const Batch* first, size_t count);

}  // namespace renderscale::layer

// The program's command buffers are only lists in the layer. The driver first sees their commands at a submit.
#pragma once

#include "layer/objects/descriptor_sets.hpp"
#include "layer/vulkan/command_list.hpp"

namespace renderscale::layer {

struct PushedDescriptor {
  uint32_t index = 0;  ///< the binding's SetBinding::first, plus `element`
  uint32_t binding = 0;
  uint32_t element = 0;
  VkDescriptorType type{};
  union {
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
    VkBufferView texels;
  };
};

// The program may destroy the pipeline layout that it gave to one of these commands before it submits. So the replay
// binds with the layout of the bound pipeline instead.
namespace cmd {

struct BindSets : Command {
  VkPipelineBindPoint point;
  VkPipelineLayout layout;  ///< may have been destroyed, so it is only compared
  uint32_t first;
  std::span<const VkDescriptorSet> handles;
  const uint32_t* dynamicOffsets;
  DescriptorSet** sets;  ///< Replayer::add() looks up `handles` once, and stores the results here
};

struct PushDescriptors : Command {
  VkPipelineBindPoint point;
  uint32_t set;
  uint64_t definition;  ///< the SetLayout::definition of the pushed set
  std::span<const PushedDescriptor> descriptors;
};

}  // namespace cmd

struct CommandBuffer : CommandList {
  static CommandBuffer& of(VkCommandBuffer handle) { return static_cast<CommandBuffer&>(CommandList::of(handle)); }

  const DescriptorLayouts* layouts = nullptr;
  std::vector<std::pair<VkPrivateDataSlot, uint64_t>> privateData;
};

/// Returns the layer's function for command buffers that has this canonical name, or null if there is none.
PFN_vkVoidFunction commandBufferFunction(std::string_view name);

class CommandBuffers {
public:
  CommandBuffers(Gpu& gpu, const DescriptorLayouts& layouts) : gpu_(gpu), layouts_(layouts) {}

  VkResult allocate(const VkCommandBufferAllocateInfo* info, VkCommandBuffer* out);
  void free(VkCommandPool pool, uint32_t count, const VkCommandBuffer* handles);
  void destroyPool(VkCommandPool pool, const VkAllocationCallbacks* allocator);
  VkResult setPrivateData(VkObjectType type, uint64_t object, VkPrivateDataSlot slot, uint64_t data);
  void getPrivateData(VkObjectType type, uint64_t object, VkPrivateDataSlot slot, uint64_t* out);

private:
  Gpu& gpu_;
  const DescriptorLayouts& layouts_;
  std::mutex mutex_;  ///< guards pools_, and the private data of its command buffers
  std::unordered_map<VkCommandPool, Known<VkCommandBuffer, CommandBuffer>> pools_;
};

/// Makes an entry for a table of NamedFunction. It compiles only if the function has the type PFN_name.
#define RENDERSCALE_FUNCTION(name, ...) \
  NamedFunction { #name, reinterpret_cast < PFN_vkVoidFunction>(PFN_##name{__VA_ARGS__}) }

struct NamedFunction {
  std::string_view name;
  PFN_vkVoidFunction function;
};

/// Returns the function whose canonical name is `name`, or null if the table has none.
PFN_vkVoidFunction findFunction(std::span<const NamedFunction> functions, std::string_view name);

}  // namespace renderscale::layer

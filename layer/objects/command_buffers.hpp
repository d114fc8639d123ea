// The program's command buffers are ours alone: the driver first sees their commands when they are submitted.
#pragma once

#include "layer/objects/descriptor_sets.hpp"
#include "layer/vulkan/command_list.hpp"

namespace renderscale::layer {

struct PushedDescriptor {
  uint32_t index = 0;  ///< see SetBinding::first
  uint32_t binding = 0;
  uint32_t element = 0;
  VkDescriptorType type{};
  union {
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
    VkBufferView texels;
  };
};

// The program may destroy a layout before it submits, so the replay binds with the pipeline's.
namespace cmd {

struct BindSets : Command {
  VkPipelineBindPoint point;
  VkPipelineLayout layout;  ///< only to compare
  uint32_t first;
  std::span<const VkDescriptorSet> handles;
  const uint32_t* dynamicOffsets;
  DescriptorSet** sets;  ///< room for the replay to look them up once
};

struct PushDescriptors : Command {
  VkPipelineBindPoint point;
  uint32_t set;
  uint64_t definition;  ///< of the set's layout
  std::span<const PushedDescriptor> descriptors;
};

}  // namespace cmd

struct CommandBuffer : CommandList {
  static CommandBuffer& of(VkCommandBuffer handle) { return static_cast<CommandBuffer&>(CommandList::of(handle)); }

  const DescriptorLayouts* layouts = nullptr;
  std::vector<std::pair<VkPrivateDataSlot, uint64_t>> privateData;
};

/// The function of this canonical name that takes a CommandBuffer; null if there is none.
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
  std::mutex mutex_;  ///< for what follows
  std::unordered_map<VkCommandPool, Known<VkCommandBuffer, CommandBuffer>> pools_;
};

/// For tables of functions by name. It checks the function's type.
#define RENDERSCALE_FUNCTION(name, ...) \
  NamedFunction { #name, reinterpret_cast < PFN_vkVoidFunction>(PFN_##name{__VA_ARGS__}) }

struct NamedFunction {
  std::string_view name;
  PFN_vkVoidFunction function;
};

/// By its canonical name; null if it is not among them.
PFN_vkVoidFunction findFunction(std::span<const NamedFunction> functions, std::string_view name);

}  // namespace renderscale::layer

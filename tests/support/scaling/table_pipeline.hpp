// A pipeline layout for the tables of hand-made reports, for those who only bind them.
#pragma once

#include "support/scaling/host.hpp"

namespace renderscale::test {

/// The tables are in set 0 or in the push constants.
inline Owned<VkPipelineLayout> layoutForTables(Host& host, std::span<const Report* const> shaders) {
  const vulkan::TableSet set = must(host.context.tableSet(shaders));
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, host.device.properties().limits.maxPushConstantsSize};
  return host.device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                            {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                             set.layout != VK_NULL_HANDLE ? 1U : 0U, &set.layout, 1, &constants});
}

}  // namespace renderscale::test

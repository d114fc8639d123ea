// A query pool whose results the GPU copies out, since vkGetQueryPoolResults makes lavapipe finish all later work too.
#pragma once

#include "host/gpu.hpp"

namespace renderscale::demo {

class Queries {
public:
  Queries() = default;
  Queries(Gpu& gpu, VkQueryType type, uint32_t count)
      : count_(count),
        pool_(gpu.create(vkCreateQueryPool, vkDestroyQueryPool,
                         {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count})),
        results_(gpu.createBuffer(count * sizeof(uint64_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {}

  [[nodiscard]] VkQueryPool pool() const { return pool_.get(); }

  // Before and after all of the queries, outside a render pass.
  void reset(VkCommandBuffer commands) const { vkCmdResetQueryPool(commands, pool(), 0, count_); }
  void copyOut(VkCommandBuffer commands) const {
    vkCmdCopyQueryPoolResults(commands, pool(), 0, count_, results_.handle.get(), 0, sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  }

  /// Once the frame that copied it out has finished.
  [[nodiscard]] uint64_t result(size_t query) const {
    return reinterpret_cast<const uint64_t*>(results_.bytes.data())[query];
  }

private:
  uint32_t count_ = 0;
  Owned<VkQueryPool> pool_;
  MappedBuffer results_;
};

}  // namespace renderscale::demo

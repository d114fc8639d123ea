// Ways to ask for a device, and to use its queues. These need Vulkan 1.2.
#include <cstdio>
#include <future>
#include <thread>

#include "layer/programs/stage.hpp"

namespace renderscale::test::plain {
namespace {

/// Batches that each wait for a value of one timeline, and signal the next.
class Relay {
public:
  struct Leg {
    VkCommandBuffer commands;
    uint64_t wait;
    uint64_t signal = wait + 1;
  };

  explicit Relay(Gpu& gpu) {
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE};
    timeline = gpu.semaphore(&type);
  }

  void submit(VkQueue queue, const std::vector<Leg>& legs, VkFence fence = VK_NULL_HANDLE) const {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    std::vector<VkTimelineSemaphoreSubmitInfo> values(legs.size());
    std::vector<VkSubmitInfo> batches(legs.size());
    for (size_t i = 0; i < legs.size(); ++i) {
      values[i] = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &legs[i].wait, 1, &legs[i].signal};
      batches[i] = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values[i], 1, &timeline, &all, 1, &legs[i].commands, 1, &timeline};
    }
    check(vkQueueSubmit(queue, static_cast<uint32_t>(batches.size()), batches.data(), fence));
  }

  VkSemaphore timeline;
};

/// The family's last queue draws the picture, and the first waits for it. If they differ, the wait comes first.
void queues(const Show& show) {
  VkPhysicalDeviceTimelineSemaphoreFeatures features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES};
  Stage stage(show, {VK_API_VERSION_1_2, {.features = &features}, 2});
  const std::vector<VkQueue>& all = stage.gpu.queues;
  const Relay relay(stage.gpu);
  VkCommandBuffer drawing = stage.gpu.commands();
  VkCommandBuffer waiting = record(stage.gpu.commands(), barrier);
  stage.play([&](VkCommandBuffer) {
    const uint64_t start = 2 * uint64_t{stage.frame};
    record(drawing, [&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
    if (all.size() == 1) return relay.submit(all[0], {{drawing, start}, {waiting, start + 1}});
    relay.submit(all[0], {{waiting, start + 1}});
    relay.submit(all[1], {{drawing, start}});
  });
}

/// Records both halves of a change of layout and of family.
void handOver(const Image& image, VkImageLayout before, VkImageLayout after, std::pair<VkCommandBuffer, uint32_t> from,
              std::pair<VkCommandBuffer, uint32_t> to) {
  if (from.second == to.second) return transition(from.first, image, before, after);
  VkImageMemoryBarrier change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                              nullptr,
                              VK_ACCESS_MEMORY_WRITE_BIT,
                              0,
                              before,
                              after,
                              from.second,
                              to.second,
                              image.handle,
                              {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(from.first, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &change);
  change.srcAccessMask = 0;
  change.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT;
  vkCmdPipelineBarrier(to.first, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &change);
}

/// The fan is drawn and copied. If there is a second family, it does the copy. That is then submitted last, and all of
/// it before the CPU lets it start.
void families(const Show& show) {
  VkPhysicalDeviceTimelineSemaphoreFeatures features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES};
  Stage stage(show, {.version = VK_API_VERSION_1_2, .extensions = {.features = &features}, .wantsCopyQueue = true});
  Gpu& gpu = stage.gpu;
  std::fprintf(stderr, "copying on family %u\n", gpu.copyFamily);
  const Relay relay(gpu);
  const Target source = gpu.target(gpu.image(show.size, kTargetUsage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT));
  VkFence fence = gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  VkCommandBuffer drawing = gpu.commands();
  VkCommandBuffer copying = gpu.commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY, gpu.copyFamily);
  VkCommandBuffer taking = gpu.commands();
  const auto copy = [&](VkCommandBuffer) {
    stage.drawFanInto(drawing, source);
    handOver(source, kReadOnly, kSource, {drawing, 0}, {copying, gpu.copyFamily});
    transition(copying, stage.picture, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy all{color, {}, color, {}, {show.size.width, show.size.height, 1}};
    vkCmdCopyImage(copying, source.handle, kSource, stage.picture.handle, kDestination, 1, &all);
    handOver(stage.picture, kDestination, kReadOnly, {copying, gpu.copyFamily}, {taking, 0});
  };
  stage.play([&](VkCommandBuffer) {
    record(drawing, [&](VkCommandBuffer) { record(copying, [&](VkCommandBuffer) { record(taking, copy); }); });
    const uint64_t start = 4 * uint64_t{stage.frame} + 1;
    const VkSemaphoreSignalInfo go{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, relay.timeline, start};
    if (gpu.copyFamily == 0) {
      check(vkSignalSemaphore(gpu.device, &go));
      relay.submit(gpu.queues[0], {{drawing, start}, {copying, start + 1}, {taking, start + 2}}, fence);
    } else {
      relay.submit(gpu.queues[0], {{drawing, start}, {taking, start + 2}}, fence);
      relay.submit(gpu.copyQueue, {{copying, start + 1}});
    }
    std::future isCopiedOnceIdle = std::async(std::launch::async, [&] {
      uint64_t value = 0;
      check(vkQueueWaitIdle(gpu.copyQueue));
      check(vkGetSemaphoreCounterValue(gpu.device, relay.timeline, &value));
      return value >= start + 2;
    });
    isCopiedOnceIdle.wait_for(std::chrono::milliseconds(10));
    if (gpu.copyFamily != 0) check(vkSignalSemaphore(gpu.device, &go));
    std::printf("exactly %u\n", isCopiedOnceIdle.get() ? 1U : 0U);
    check(vkWaitForFences(gpu.device, 1, &fence, VK_TRUE, UINT64_MAX));
    check(vkResetFences(gpu.device, 1, &fence));
  });
}

/// Another thread signals a semaphore again and again. It prints the percentage of its time that those calls took.
void signalling(const Show& show) {
  using Clock = std::chrono::steady_clock;
  VkPhysicalDeviceTimelineSemaphoreFeatures features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES};
  Stage stage(show, {VK_API_VERSION_1_2, {.features = &features}, 2});
  const Relay relay(stage.gpu);
  const std::jthread other([&](const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    Clock::duration inCalls{};
    VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, relay.timeline, 1};
    for (; !stop.stop_requested(); ++signal.value) {
      const Clock::time_point before = Clock::now();
      check(vkSignalSemaphore(stage.gpu.device, &signal));
      inCalls += Clock::now() - before;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    std::printf("%d\n", static_cast<int>(100 * inCalls / (Clock::now() - start)));
  });
  stage.play([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
}

/// Enables the extension in $EXTENSION without looking. Only then does it print all that are listed.
void insisting(const Show& show) {
  const char* extension = std::getenv("EXTENSION");
  Stage stage(show, {VK_API_VERSION_1_2, {.device = {extension ? extension : VK_KHR_MAINTENANCE_1_EXTENSION_NAME}}});
  stage.play([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
  for (const auto& each :
       listOf<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, stage.gpu.physical, nullptr))
    std::puts(each.extensionName);
}

}  // namespace

Scenes queueScenes() {
  return {{"queues", queues}, {"families", families}, {"signalling", signalling}, {"insisting", insisting}};
}

}  // namespace renderscale::test::plain

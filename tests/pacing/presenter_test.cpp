// The presenter, with swapchains of the host's own on the virtual display.
#include <array>

#include "on_virtual_display.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;

#define LOAD(name) reinterpret_cast<PFN_##name>(host.getInstanceProcAddr(host.instance, #name))

struct OwnSwapchain : OnVirtualDisplay {
  OwnSwapchain() { presenter->setSwapchain(chain.get()); }

  Owned<VkSwapchainKHR> createOn(const VirtualDisplay& window) {
    const VkSwapchainCreateInfoKHR wanted{.surface = window.surface(),
                                          .minImageCount = 2,
                                          .imageFormat = VK_FORMAT_R8G8B8A8_UNORM,
                                          .imageExtent = DisplayBehaviour{}.size,
                                          .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    return device.create(LOAD(vkCreateSwapchainKHR), LOAD(vkDestroySwapchainKHR), wanted);
  }

  uint32_t acquire(VkSwapchainKHR from) {
    uint32_t index = 0;
    VkFence acquired = fence.get();
    check(LOAD(vkAcquireNextImageKHR)(host.handle, from, 5'000'000'000, VK_NULL_HANDLE, acquired, &index));
    check(LOAD(vkResetFences)(host.handle, 1, &acquired));
    return index;
  }

  void TearDown() override {
    presenter = vulkan::Status{};
    check(LOAD(vkQueueWaitIdle)(device.queue()));
    chain = {};
    OnVirtualDisplay::TearDown();
  }

  const vulkan::Device host = display.device();
  Owned<VkSwapchainKHR> chain = createOn(display);
  Owned<VkFence> fence = device.create(vkCreateFence, LOAD(vkDestroyFence), {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  int locks = 0;
  int unlocks = 0;
  vulkan::Expected<vulkan::Presenter> presenter =
      vulkan::Presenter::create(host, {device.queue(), true, [this] { ++locks; }, [this] { ++unlocks; }}, pacer);
};

TEST_F(OwnSwapchain, IsPacedAndKeepsItsPresentIds) {
  const uint64_t hostsId = 1000;
  const VkPresentIdKHR ids{VK_STRUCTURE_TYPE_PRESENT_ID_KHR, nullptr, 1, &hostsId};
  for (int i = 0; i < 6; ++i) {
    uint32_t index = 0;
    VkSwapchainKHR handle = chain.get();
    VkFence acquired = fence.get();
    check(LOAD(vkAcquireNextImageKHR)(host.handle, handle, 0, VK_NULL_HANDLE, acquired, &index));
    const VkPresentInfoKHR info{
        .pNext = i == 3 ? &ids : nullptr, .swapchainCount = 1, .pSwapchains = &handle, .pImageIndices = &index};
    check(presenter->present(kUnmarkedFrame, info, acquired).code);
    until([&] { return latest(pacer).displayed.has_value(); });
    check(LOAD(vkResetFences)(host.handle, 1, &acquired));
  }
  EXPECT_EQ(pacer.status().mode, PacingMode::WaitAtPresent);
  EXPECT_EQ(locks, 2 * 6);
  EXPECT_EQ(unlocks, locks);
}

TEST_F(OwnSwapchain, IsPacedWhenItIsPresentedWithAnotherEvenIfThatOneFails) {
  VirtualDisplay otherDisplay(device, {.presentResults = {VK_SUCCESS, VK_SUCCESS, VK_ERROR_OUT_OF_DATE_KHR}});
  const Owned<VkSwapchainKHR> other = createOn(otherDisplay);
  const std::array both{other.get(), chain.get()};
  for (const VkResult expected : {VK_SUCCESS, VK_SUCCESS, VK_ERROR_OUT_OF_DATE_KHR}) {
    const std::array indices{acquire(both[0]), acquire(both[1])};
    const VkPresentInfoKHR info{.swapchainCount = 2, .pSwapchains = both.data(), .pImageIndices = indices.data()};
    EXPECT_EQ(presenter->present(pacer.beginFrame(), info).code, expected);
    until([&] { return latest(pacer).displayed.has_value(); });
  }
  EXPECT_EQ(otherDisplay.record().presents, 3);
  EXPECT_THAT(otherDisplay.record().violations, testing::IsEmpty());
  check(LOAD(vkQueueWaitIdle)(device.queue()));
}

TEST_F(OwnSwapchain, CountsGpuTimeFromAFramesFirstPart) {
  const FrameId frame = pacer.beginFrame();
  stallGpu(true);
  check(presenter->submittedPart(frame).code);
  std::this_thread::sleep_for(20ms);
  check(presenter->endOffscreen(frame).code);
  stallGpu(false);
  until([&] { return latest(pacer).gpuFinished.has_value(); });
  EXPECT_GE(latest(pacer).gpu, *latest(pacer).gpuFinished - *latest(pacer).submitted + 20ms);
}

}  // namespace
}  // namespace renderscale::test

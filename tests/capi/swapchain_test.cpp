// The C API's swapchain and presenter. In C++, because the virtual display is.
#include <gtest/gtest.h>

#include <renderscale/c/vulkan_present.h>

#include "support/pacing/virtual_display.hpp"

namespace renderscale::test {
namespace {

struct FromC : testing::Test {
  void SetUp() override { ASSERT_EQ(renderscale_pacer_create(nullptr, nullptr, &pacer), RENDERSCALE_OK); }
  void TearDown() override {
    renderscale_pacer_destroy(pacer);
    EXPECT_TRUE(display.record().violations.empty());
    gpu.throwOnMessages();
  }

  Device& gpu = testDevice();
  VirtualDisplay display{gpu};
  const renderscale_vk_device device{display.device().getInstanceProcAddr, gpu.instance(), gpu.physical(),
                                     gpu.handle()};
  renderscale_vk_queue queue{.structSize = sizeof queue, .handle = gpu.queue()};
  renderscale_pacer* pacer = nullptr;
};

TEST_F(FromC, ASwapchainPresentsAndFollowsItsOptions) {
  renderscale_vk_swapchain_options options{sizeof options};
  renderscale_vk_swapchain* swapchain = nullptr;
  check(renderscale_vk_swapchain_create(&device, &queue, display.surface(), pacer, &options, &swapchain));
  const auto presentOne = [&] {
    renderscale_vk_swapchain_image image{sizeof image};
    while (image.image == VK_NULL_HANDLE) {
      const renderscale_frame frame = renderscale_pacer_begin_frame(pacer);
      check(renderscale_vk_swapchain_submitted_part(swapchain, frame));
      check(renderscale_vk_swapchain_acquire(swapchain, frame, &image));
      const VkSubmitInfo submission{
          .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &image.rendered};
      if (image.image != VK_NULL_HANDLE) check(vkQueueSubmit(gpu.queue(), 1, &submission, VK_NULL_HANDLE));
      check(renderscale_vk_swapchain_present(swapchain, frame));
    }
    renderscale_vk_swapchain_info info{sizeof info};
    check(renderscale_vk_swapchain_get_info(swapchain, &info));
    EXPECT_EQ(image.size.width, DisplayBehaviour().size.width);
    return info.presentMode;
  };
  EXPECT_EQ(presentOne(), VK_PRESENT_MODE_FIFO_KHR);

  const VkPresentModeKHR immediate = VK_PRESENT_MODE_IMMEDIATE_KHR;
  options.presentMode = &immediate;
  check(renderscale_vk_swapchain_set_options(swapchain, &options));
  EXPECT_EQ(presentOne(), immediate);
  renderscale_vk_swapchain_destroy(swapchain);
  EXPECT_EQ(display.record().presents, 2);
  EXPECT_EQ(display.record().swapchainsAlive, 0);
}

TEST_F(FromC, APresenterEndsFramesUnderTheHostsLock) {
  int locks = 0;
  queue.lock = [](void* user) { ++*static_cast<int*>(user); };
  queue.unlock = [](void*) {};
  queue.user = &locks;
  renderscale_vk_presenter* presenter = nullptr;
  check(renderscale_vk_presenter_create(&device, &queue, pacer, &presenter));
  check(renderscale_vk_presenter_set_swapchain(presenter, VK_NULL_HANDLE, VK_PRESENT_MODE_FIFO_KHR));
  const renderscale_vk_swapchain_traits traits{sizeof traits};
  check(renderscale_vk_presenter_set_swapchain_with(presenter, VK_NULL_HANDLE, VK_PRESENT_MODE_FIFO_KHR, &traits));
  const renderscale_frame first = renderscale_pacer_begin_frame(pacer);
  check(renderscale_vk_presenter_submitted_part(presenter, first));
  check(renderscale_vk_presenter_end_offscreen(presenter, first));
  check(renderscale_vk_presenter_end_hidden(presenter, renderscale_pacer_begin_frame(pacer)));
  EXPECT_GE(locks, 3);
  renderscale_frame_timings last{};
  renderscale_pacer_timings(pacer, &last, 1);
  EXPECT_EQ(last.id, 2);
  EXPECT_NE(last.submitted, RENDERSCALE_NO_TIME);

  const VkPresentInfoKHR noSwapchain{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR};
  EXPECT_EQ(renderscale_vk_presenter_present(presenter, 0, &noSwapchain, VK_NULL_HANDLE), RENDERSCALE_VK_MISUSE);
  renderscale_vk_presenter_destroy(presenter);
}

}  // namespace
}  // namespace renderscale::test

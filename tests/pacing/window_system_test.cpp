// The swapchain on a real driver's surfaces, under the validation layer.
#include <gtest/gtest.h>

#include <renderscale/vulkan/swapchain.hpp>

#include "support/pacing/observe.hpp"
#include "support/pacing/window.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;
using enum PacingMode;

void recordClear(VkCommandBuffer commands, VkImage image) {
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  const auto changeLayout = [&](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .image = image,
                                      .subresourceRange = all};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &change);
  };
  const VkClearColorValue black{};
  changeLayout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &all);
  changeLayout(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

struct Game {
  explicit Game(std::unique_ptr<Window> opened) : window(std::move(opened)) { check(swapchain.error().code); }

  /// Returns the size of the image that it drew.
  VkExtent2D frame() {
    const FrameId id = pacer.beginFrame();
    const auto acquired = swapchain->acquire(id);
    check(acquired.error().code);
    const vulkan::SwapchainImage image = *acquired != nullptr ? **acquired : vulkan::SwapchainImage{};
    if (image.image != VK_NULL_HANDLE) {
      VkCommandBuffer commands = device.recordIn(pool.get(), [&](VkCommandBuffer in) { recordClear(in, image.image); });
      const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands,
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &image.rendered};
      check(vkQueueSubmit(device.queue(), 1, &info, VK_NULL_HANDLE));
    }
    check(swapchain->present(id).code);
    return image.size;
  }

  void resize(uint32_t width) {
    window->resize({width, 150});
    options.size = {width, 150};
    swapchain->setOptions(options);
    until([&] { return frame().width == width; });
  }

  void close() {
    swapchain = vulkan::Status{};
    device.throwOnMessages();
  }

  std::unique_ptr<Window> window;
  Device device{Validation::On,
                {{VK_KHR_SURFACE_EXTENSION_NAME, window->extension()}, {VK_KHR_SWAPCHAIN_EXTENSION_NAME}}};
  Owned<VkSurfaceKHR> surface{window->createSurface(device.instance()),
                              [this](VkSurfaceKHR owned) { vkDestroySurfaceKHR(device.instance(), owned, nullptr); }};
  Owned<VkCommandPool> pool = device.commandPool();
  Pacer pacer;
  vulkan::SwapchainOptions options{.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  vulkan::Expected<vulkan::Swapchain> swapchain =
      vulkan::Swapchain::create(device.host(), {device.queue()}, surface.get(), &pacer, options);
};

TEST(Weston, FifoKeepsTheDisplaysRateInEveryMode) {
  Game game(openOnWeston());
  uint32_t width = 100;
  for (const PacingMode mode : {Off, FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    game.pacer.setOptions({.mode = mode, .refreshRate = 60});
    game.resize(++width);
    const Time began = game.pacer.now();
    for (int i = 0; i < 20; ++i) until([&] { return game.frame().width == width; });
    EXPECT_GT(game.pacer.now() - began, 15 * 16ms) << name(mode);
  }
  game.close();
}

TEST(Weston, AMinimizedFifoWindowDoesNotBlock) {
  Game game(openOnWeston());
  game.resize(100);
  game.window->hide();
  for (int i = 0; i < 30; ++i) game.frame();
  EXPECT_EQ(game.swapchain->info().presentMode, VK_PRESENT_MODE_FIFO_KHR);
  game.close();
}

TEST(Xvfb, TheSwapchainFollowsTheWindowsSizeInEveryPresentMode) {
  Game game(openOnXvfb());
  for (const auto mode : {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    game.options.presentMode = mode;
    for (uint32_t width = 100; width < 240; width += 7) game.resize(width);
    EXPECT_EQ(game.swapchain->info().presentMode, mode);
  }
  game.close();
}

}  // namespace
}  // namespace renderscale::test

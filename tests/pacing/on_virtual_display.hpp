// A game that presents to the virtual display, and must break none of its rules.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <renderscale/vulkan/swapchain.hpp>

#include "support/pacing/observe.hpp"
#include "support/pacing/virtual_display.hpp"

namespace renderscale::test {

struct OnVirtualDisplay : testing::Test {
  using Swapchain = vulkan::Swapchain;
  using SwapchainImage = vulkan::SwapchainImage;

  void TearDown() override {
    swapchain.reset();
    EXPECT_THAT(display.record().violations, testing::IsEmpty());
    EXPECT_EQ(display.record().swapchainsAlive, 0);
    EXPECT_EQ(display.record().fencesPending, 0);
    device.throwOnMessages();
  }

  void open(const vulkan::SwapchainOptions& options = {}, bool presentWait = true) {
    openWith(&pacer, options, presentWait);
  }
  void openAsSecondWindow() { openWith(nullptr, {}, true); }
  void openWith(Pacer* paced, const vulkan::SwapchainOptions& options, bool presentWait) {
    swapchain.reset();
    queue.presentWait = presentWait;
    auto created = Swapchain::create(display.device(), queue, display.surface(), paced, options);
    check(created.error().code);
    swapchain = *std::move(created);
    isPaced = paced != nullptr;
  }

  std::optional<SwapchainImage> draw(Swapchain& target, FrameId id) const {
    const auto image = target.acquire(id);
    check(image.error().code);
    if (*image != nullptr) {
      const VkSubmitInfo info{
          .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &(*image)->rendered};
      check(vkQueueSubmit(device.queue(), 1, &info, VK_NULL_HANDLE));
    }
    check(target.present(id).code);
    return *image != nullptr ? std::optional(**image) : std::nullopt;
  }
  std::optional<SwapchainImage> frame() { return draw(*swapchain, isPaced ? pacer.beginFrame() : kUnmarkedFrame); }
  SwapchainImage shownFrame() {
    std::optional<SwapchainImage> image;
    until([&] { return (image = frame()).has_value(); });
    return *image;
  }
  void shownFrames(int count) {
    for (int i = 0; i < count; ++i) shownFrame();
  }
  void stallGpu(bool stalled) {
    display.change([=](auto& behaviour) { behaviour.gpuStalled = stalled; });
  }
  void untilSignalIs(PacingSignal signal) {
    until([&] { return frame() && pacer.status().signal == signal; });
  }

  Device& device = testDevice();
  VirtualDisplay display{device};
  vulkan::PresentQueue queue{device.queue()};
  Pacer pacer;
  std::optional<Swapchain> swapchain;
  bool isPaced = true;
};

}  // namespace renderscale::test

// The swapchain on a real device and the virtual display, in real time. So that a busy machine
// can't fail them, these check rules and counts, and time only from below.
#include <map>
#include <thread>

#include "on_virtual_display.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;
using enum PacingMode;

TEST_F(OnVirtualDisplay, FramesAreReportedFinishedAndShownInEveryMode) {
  open();
  for (const PacingMode mode : {Off, FramesInFlight, WaitAtPresent, WaitBeforeInput, JustInTime}) {
    pacer.setOptions({mode});
    shownFrames(20);
    until([&] { return latest(pacer).gpuFinished && latest(pacer).displayed; });
    EXPECT_GT(latest(pacer).displayed, latest(pacer).submitted);
  }
  EXPECT_EQ(display.record().shown, 100);
}

TEST_F(OnVirtualDisplay, TheSurfaceGrantsTheNearestThingToEachWish) {
  display.change([](auto& behaviour) { behaviour.modes = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}; });
  open({.size = {1, 1}, .presentMode = VK_PRESENT_MODE_MAILBOX_KHR, .images = 100});
  EXPECT_EQ(swapchain->info().size.width, 64);
  EXPECT_EQ(swapchain->info().presentMode, VK_PRESENT_MODE_IMMEDIATE_KHR);
  EXPECT_EQ(swapchain->info().format.format, VK_FORMAT_R8G8B8A8_UNORM);
  EXPECT_EQ(swapchain->info().images, 8);

  const uint64_t generation = swapchain->info().generation;
  swapchain->setOptions(swapchain->options());
  shownFrame();
  EXPECT_EQ(swapchain->info().generation, generation);
  swapchain->setOptions({.presentMode = VK_PRESENT_MODE_FIFO_RELAXED_KHR});
  shownFrame();
  EXPECT_NE(swapchain->info().generation, generation);
  EXPECT_EQ(swapchain->info().presentMode, VK_PRESENT_MODE_FIFO_KHR);

  swapchain->setOptions({.usage = VK_IMAGE_USAGE_STORAGE_BIT});
  EXPECT_EQ(swapchain->acquire().error().code, VK_ERROR_FEATURE_NOT_PRESENT);
}

TEST_F(OnVirtualDisplay, MisuseIsAnError) {
  EXPECT_EQ(Swapchain::create(display.device(), {}, display.surface(), &pacer, {}).error().code, vulkan::kMisuse);
  EXPECT_EQ(Swapchain::create(display.device(), {device.queue()}, {}, &pacer, {}).error().code, vulkan::kMisuse);
  EXPECT_EQ(Swapchain::create(device.host(), {device.queue()}, display.surface(), &pacer, {}).error().code,
            VK_ERROR_EXTENSION_NOT_PRESENT);
  EXPECT_EQ(vulkan::Presenter::create(display.device(), {device.queue()}, pacer)->present(1, {}).code, vulkan::kMisuse);
}

TEST_F(OnVirtualDisplay, EachSignalFallsBackToTheNext) {
  open();
  untilSignalIs(PacingSignal::PresentWait);
  open({}, /*presentWait=*/false);
  untilSignalIs(PacingSignal::AcquireFence);
  open({.presentMode = VK_PRESENT_MODE_MAILBOX_KHR});
  shownFrame();
  EXPECT_EQ(pacer.status().signal, PacingSignal::GpuFence);
}

TEST_F(OnVirtualDisplay, TheQueueStaysBoundedWhenAcquireNeverBlocks) {
  display.change([](auto& behaviour) { behaviour = {.refreshRate = 200, .acquireBlocks = false}; });
  for (const auto presentMode : DisplayBehaviour{}.modes) {
    for (const PacingMode mode : {Off, JustInTime}) {
      pacer.setOptions({mode});
      open({.presentMode = presentMode});
      shownFrames(15);
      stallGpu(true);
      const std::jthread slowGpu([&] {
        std::this_thread::sleep_for(30ms);
        stallGpu(false);
      });
      shownFrames(15);
      EXPECT_LE(display.record().longestQueue, swapchain->info().images);
    }
  }
}

TEST_F(OnVirtualDisplay, AHiddenWindowKeepsItsRateWithoutWaitingForImages) {
  for (const bool acquireBlocks : {true, false}) {
    pacer.setOptions({.refreshRate = 500});
    open();
    shownFrames(5);
    display.change([&](auto& behaviour) { behaviour = {.hidden = true, .acquireBlocks = acquireBlocks}; });
    until([&] { return !frame(); });
    const size_t blockingCalls = display.record().blockingCalls;
    const Time began = pacer.now();
    for (int i = 0; i < 50; ++i) ASSERT_FALSE(frame());
    EXPECT_GE(pacer.now() - began, 50 * 1ms);
    EXPECT_EQ(display.record().blockingCalls, blockingCalls);

    display.change([](auto& behaviour) { behaviour.hidden = false; });
    untilSignalIs(PacingSignal::PresentWait);
  }
}

TEST_F(OnVirtualDisplay, ASwapchainCanBeDestroyedWhileItsImageIsWithheld) {
  display.change([](auto& behaviour) { behaviour = {.hidden = true, .acquireBlocks = false}; });
  open();
  until([&] { return !frame(); });
  EXPECT_EQ(display.record().presents, 3);
}

TEST_F(OnVirtualDisplay, AnAcquireFenceThatStaysPendingGoesAfterItsSwapchain) {
  display.change([](auto& behaviour) { behaviour.holdsFences = true; });
  open();
  EXPECT_FALSE(frame());
  EXPECT_EQ(display.record().fencesPending, 1);
  swapchain.reset();
  EXPECT_EQ(display.record().fencesPending, 0);
}

TEST_F(OnVirtualDisplay, FifoIsImitatedWhereItWouldBlockForAHiddenWindow) {
  for (const bool presentWait : {true, false}) {
    display.change([](auto& behaviour) { behaviour = {.refreshRate = 200, .sizeless = true}; });
    pacer.setOptions({.mode = Off, .refreshRate = 200});
    open({.size = {64, 48}}, presentWait);
    EXPECT_EQ(swapchain->info().presentMode, VK_PRESENT_MODE_FIFO_KHR);
    const Time began = pacer.now();
    shownFrames(30);
    EXPECT_GT(pacer.now() - began, 25 * 5ms);
    display.change([](auto& behaviour) { behaviour.hidden = true; });
    until([&] { return !frame(); });
  }
}

TEST_F(OnVirtualDisplay, WithPresentFencesAChainGoesWhenItsPresentsAreOverAndNoSooner) {
  queue.presentFences = true;
  pacer.setOptions({Off});
  open();
  shownFrames(20);
  EXPECT_LE(display.record().fencesPending, swapchain->info().images + 1);
  display.change([](auto& behaviour) { behaviour.hidden = true; });
  until([&] { return !frame(); });
  display.change([](auto& behaviour) { behaviour.size = {0, 0}; });
  for (int i = 0; i < 5; ++i) frame();
  EXPECT_EQ(display.record().swapchainsAlive, 1);
  display.change([](auto& behaviour) { behaviour.hidden = false; });
  until([&] { return !frame() && display.record().swapchainsAlive == 0; });

  display.change([](auto& behaviour) { behaviour = {.presentResults = {VK_ERROR_OUT_OF_DATE_KHR}}; });
  shownFrames(3);
}

#ifdef VK_KHR_present_wait2
TEST_F(OnVirtualDisplay, TheSecondPresentWaitIsUsedWhereTheSurfaceHasIt) {
  queue.presentWait2 = true;
  for (const bool offered : {false, true}) {
    display.change([=](auto& behaviour) { behaviour.offersPresentWait2 = offered; });
    open({}, /*presentWait=*/!offered);
    shownFrames(3);
    until([&] { return latest(pacer).displayed.has_value(); });
    EXPECT_EQ(display.record().secondWaits > 0, offered);
  }
}
#endif

TEST_F(OnVirtualDisplay, AMinimizedWindowHasNoSwapchainUntilItIsBack) {
  open();
  shownFrames(3);
  display.change([](auto& behaviour) { behaviour.size = {0, 0}; });
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(frame());
  until([&] { return !frame() && display.record().swapchainsAlive == 0; });
  display.change([](auto& behaviour) { behaviour.size = {30, 20}; });
  EXPECT_EQ(shownFrame().size.width, 30);
}

TEST_F(OnVirtualDisplay, AThousandRecreationsWithAWaitPending) {
  pacer.setOptions({Off});
  display.change([](auto& behaviour) { behaviour.dropsCompletions = true; });
  open();
  for (uint32_t i = 1; i <= 1000; ++i) {
    until([&] { return frame() && (std::this_thread::sleep_for(200us), display.record().waitsInProgress > 0); });
    swapchain->setOptions({.size = {i, i}});
    ASSERT_LE(display.record().swapchainsAlive, 5);
  }
  EXPECT_GE(display.record().swapchainsCreated, 1000);
}

TEST_F(OnVirtualDisplay, APresentSemaphoreIsReusedOnlyOnceItsOwnImageIsBack) {
  const std::deque<uint32_t> order{0, 1, 0, 0, 2, 1};
  display.change(
      [&](auto& behaviour) { behaviour = {.acquireBlocks = false, .releasesShown = true, .acquireOrder = order}; });
  pacer.setOptions({Off});
  open();
  std::map<VkSemaphore, uint32_t> imageOf;
  for (const uint32_t index : order) {
    const SwapchainImage image = shownFrame();
    EXPECT_EQ(image.index, index);
    EXPECT_EQ(imageOf.try_emplace(image.rendered, index).first->second, index);
  }
}

TEST_F(OnVirtualDisplay, DroppedCompletionsAreReportedAndFencesTakeOver) {
  display.change([](auto& behaviour) { behaviour.dropsCompletions = true; });
  open();
  untilSignalIs(PacingSignal::AcquireFence);
  EXPECT_EQ(pacer.status().fault, PresentWaitFault::Missing);
  display.change([](auto& behaviour) { behaviour.dropsCompletions = false; });
  untilSignalIs(PacingSignal::PresentWait);
}

TEST_F(OnVirtualDisplay, CompletionsThatComeAtOnceAreReportedAndFencesTakeOver) {
  display.change([](auto& behaviour) { behaviour.completesAtOnce = true; });
  open();
  until([&] {
    stallGpu(true);
    if (frame()) until([&] { return latest(pacer).displayed.has_value(); });
    std::this_thread::sleep_for(1ms);
    stallGpu(false);
    return pacer.waitForGpu(latest(pacer).id) && pacer.status().fault == PresentWaitFault::Early;
  });
  shownFrame();
  EXPECT_EQ(pacer.status().signal, PacingSignal::AcquireFence);
}

TEST_F(OnVirtualDisplay, OutOfDateAndSuboptimalCostNoWaitForTheGpuOrTheDisplay) {
  open();
  for (const VkResult result : {VK_ERROR_OUT_OF_DATE_KHR, VK_SUBOPTIMAL_KHR}) {
    for (const auto script : {&DisplayBehaviour::acquireResults, &DisplayBehaviour::presentResults}) {
      shownFrames(6);
      const size_t created = display.record().swapchainsCreated;
      display.change([&](auto& behaviour) { behaviour.*script = {result}; });
      shownFrames(6);
      EXPECT_EQ(display.record().swapchainsCreated, created + 1);
      EXPECT_EQ(display.record().swapchainsAlive, 1);
    }
  }
  EXPECT_EQ(display.record().idleWaits, 0);

  pacer.setOptions({.mode = WaitBeforeInput, .frameRate = 1e9});
  display.change([](auto& behaviour) { behaviour.presentResults = {VK_ERROR_OUT_OF_DATE_KHR}; });
  shownFrame();
  until([&] { return latest(pacer).gpuFinished.has_value(); });
  EXPECT_LE(pacer.nextFrameStart(), pacer.now());
}

TEST_F(OnVirtualDisplay, ASurfaceThatIsAlwaysSuboptimalIsNotRecreatedAtEveryFrame) {
  display.change([](auto& behaviour) { behaviour.alwaysSuboptimal = true; });
  open();
  shownFrames(10);
  EXPECT_EQ(display.record().swapchainsCreated, 1);
}

TEST_F(OnVirtualDisplay, AFailedRecreationIsAnErrorAndIsTriedAgain) {
  open();
  shownFrames(3);
  display.change([](auto& behaviour) {
    behaviour = {.size = {9, 9}, .createResults = {VK_ERROR_OUT_OF_DEVICE_MEMORY}};
  });
  EXPECT_EQ(swapchain->acquire().error().code, VK_ERROR_OUT_OF_DEVICE_MEMORY);
  EXPECT_EQ(shownFrame().size.width, 9);
}

TEST_F(OnVirtualDisplay, ASecondWindowNeverWaits) {
  VirtualDisplay stuck(device, {.modes = {VK_PRESENT_MODE_FIFO_KHR}, .hidden = true, .acquireBlocks = false});
  {
    auto second = Swapchain::create(stuck.device(), {device.queue(), true}, stuck.surface(), nullptr, {});
    open();
    for (int i = 0; i < 20; ++i) {
      EXPECT_EQ(draw(*second, kUnmarkedFrame).has_value(), i < 3);
      shownFrame();
    }
    EXPECT_EQ(stuck.record().blockingCalls, 0);
    EXPECT_EQ(pacer.status().mode, JustInTime);
  }
  EXPECT_THAT(stuck.record().violations, testing::IsEmpty());
}

TEST_F(OnVirtualDisplay, ASecondWindowIsResizedAndMinimizedWithoutWaitingForTheQueue) {
  openAsSecondWindow();
  shownFrame();
  stallGpu(true);
  for (uint32_t i = 0; i < 30; ++i) {
    display.change([=](auto& behaviour) { behaviour.size = {i % 3 * 10, i % 3 * 10}; });
    frame();
    ASSERT_LE(display.record().swapchainsAlive, 5);
  }
  EXPECT_EQ(display.record().swapchainsAlive, 5);
  stallGpu(false);
  EXPECT_EQ(shownFrame().size.width, 20);
  until([&] { return frame() && display.record().swapchainsAlive == 1; });
  EXPECT_EQ(display.record().idleWaits, 0);
  EXPECT_EQ(display.record().blockingCalls, 0);
}

TEST_F(OnVirtualDisplay, ASecondWindowGetsAnImageAtEveryFrameThoughFencesTakeAMoment) {
  display.change([](auto& behaviour) { behaviour.holdsFences = true; });
  openAsSecondWindow();
  EXPECT_FALSE(frame());
  for (size_t i = 0; i < 10; ++i) {
    until([&] { return display.record().shown == i; });
    display.change([](auto&) {});
    ASSERT_TRUE(frame());
  }
}

TEST_F(OnVirtualDisplay, ASecondWindowTakesNewOptionsAtItsNextFrame) {
  openAsSecondWindow();
  shownFrame();
  swapchain->setOptions({.images = 5});
  EXPECT_TRUE(frame());
  EXPECT_EQ(swapchain->info().images, 5);
}

TEST_F(OnVirtualDisplay, AWindowCanTakeOverThePacerBeforeTheLastOneIsClosed) {
  const VirtualDisplay other(device);
  auto last = Swapchain::create(other.device(), {device.queue()}, other.surface(), &pacer, {});
  draw(*last, pacer.beginFrame());
  open();
  shownFrame();
  last = vulkan::Status{};
  untilSignalIs(PacingSignal::PresentWait);
  swapchain.reset();
}

}  // namespace
}  // namespace renderscale::test

// The inside of a VirtualDisplay: Vulkan's presentation engine for one surface.
#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "support/pacing/virtual_display.hpp"
#include "support/resources.hpp"

namespace renderscale::test {

class PresentationEngine;

/// A VkSwapchainKHR points to one. It outlives its destruction, so that a later use can be caught.
struct VirtualSwapchain {
  struct Slot {
    Image image;
    bool acquired = false;
    bool onDisplay = false;  ///< queued or shown
    uint64_t lastPresent = 0;
  };

  PresentationEngine* engine = nullptr;
  VkExtent2D size{};
  VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR;
  VkSwapchainCreateFlagsKHR flags = 0;
  std::vector<Slot> slots{};
  bool retired = false;
  bool destroyed = false;
  bool outOfDate = false;
  uint64_t lastPresent = 0;
  uint64_t lastDequeued = 0;
  uint64_t lastId = 0;
  uint64_t completedId = 0;
  int waiters = 0;
};

/// The functions are Vulkan's of similar names. Those that return nothing or false for an object don't know it.
class PresentationEngine {
public:
  PresentationEngine(Device& device, DisplayBehaviour behaviour);
  ~PresentationEngine();

  VkResult create(const VkSwapchainCreateInfoKHR& info, VirtualSwapchain*& created);
  void destroy(VirtualSwapchain& chain);
  VkResult acquire(VirtualSwapchain& chain, uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t& index);
  /// For the swapchain at this index of the info. The first waits on the semaphores.
  VkResult present(VirtualSwapchain& chain, VkQueue queue, const VkPresentInfoKHR& info, uint32_t index);
  VkResult waitForPresent(VirtualSwapchain& chain, uint64_t id, uint64_t timeout, bool second);

  std::optional<VkResult> waitForFence(VkFence fence, uint64_t timeout);
  /// For a fence that is reset or destroyed.
  void forgetFence(VkFence fence);
  void destroyingSemaphore(VkSemaphore semaphore);
  void submittingFence(VkFence fence);
  void fenceIsSignalled(VkFence fence);
  void queueIsIdle();

  void change(const std::function<void(DisplayBehaviour&)>& apply);
  DisplayBehaviour behaviour();
  DisplayRecord record();

private:
  using Lock = std::unique_lock<std::mutex>;
  struct ImageOf {
    VirtualSwapchain* chain = nullptr;
    uint32_t index = 0;

    [[nodiscard]] VirtualSwapchain::Slot& slot() const { return chain->slots[index]; }
  };
  struct Present {
    ImageOf image;
    uint64_t number = 0;
    uint64_t id = 0;
    bool rejected = false;
    Owned<VkFence> rendered;
  };
  struct Acquisition {
    ImageOf image;
    uint64_t present = 0;  ///< the image's last, before it
    bool held = false;
    bool ofPresent = false;  ///< it is that present's own fence, and is signalled once the present leaves the queue

    [[nodiscard]] bool signalled() const;
  };

  void readChain(Present& present, const VkPresentInfoKHR& info, uint32_t index);
  void require(bool kept, const char* rule);
  bool isOutOfDate(VirtualSwapchain& chain) const;
  VkResult nextResult(VirtualSwapchain& chain, std::deque<VkResult>& script) const;
  [[nodiscard]] std::optional<uint32_t> nextImage(const VirtualSwapchain& chain) const;
  bool waitFor(Lock& lock, uint64_t timeout, const std::function<bool()>& done);
  void runClock();
  void refresh();
  void show(const Present& present);

  Device& device_;
  std::mutex mutex_;
  std::condition_variable changed_;
  DisplayBehaviour behaviour_;
  DisplayRecord record_;
  std::list<VirtualSwapchain> chains_;
  std::deque<Present> queue_;
  std::optional<ImageOf> onScreen_;
  /// The real fences stay unsignalled: only a queue could signal them, and the queue is the host's.
  std::map<VkFence, Acquisition> acquisitions_;
  // Presents count from 1.
  std::map<VkSemaphore, std::pair<VirtualSwapchain*, uint64_t>> lastPresentOf_;
  std::map<VkFence, uint64_t> lastPresentBefore_;
  uint64_t provenOver_ = 0;      ///< the host got this one's image back, which alone shows that a present is over
  uint64_t provenRendered_ = 0;  ///< the host saw the queue finish the work before this one
  bool stopping_ = false;
  std::thread clock_;
};

}  // namespace renderscale::test

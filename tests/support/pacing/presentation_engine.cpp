#include "support/pacing/presentation_engine.hpp"

#include <algorithm>
#include <utility>

#include "support/pacing/load.hpp"

namespace renderscale::test {
namespace {

constexpr uint64_t kLongestTimeout = 10'000'000'000;

template <class T>
std::optional<T> takeFront(std::deque<T>& script) {
  if (script.empty()) return {};
  const T front = script.front();
  script.pop_front();
  return front;
}

}  // namespace

bool PresentationEngine::Acquisition::signalled() const {
  if (held) return false;
  if (ofPresent) return image.chain->destroyed || image.chain->lastDequeued >= present;
  return image.chain->destroyed || image.slot().lastPresent != present || !image.slot().onDisplay;
}

PresentationEngine::PresentationEngine(Device& device, DisplayBehaviour behaviour)
    : device_(device), behaviour_(std::move(behaviour)), clock_([this] { runClock(); }) {}

PresentationEngine::~PresentationEngine() {
  change([&](DisplayBehaviour&) { stopping_ = true; });
  clock_.join();
  vkQueueWaitIdle(device_.queue());
}

VkResult PresentationEngine::create(const VkSwapchainCreateInfoKHR& info, VirtualSwapchain*& created) {
  const Lock lock(mutex_);
  if (auto* old = reinterpret_cast<VirtualSwapchain*>(info.oldSwapchain)) {
    require(!old->retired, "oldSwapchain is retired already");
    require(old->waiters == 0, "a swapchain was retired during a wait on it");
    old->retired = true;
  }
  require(std::ranges::all_of(chains_, &VirtualSwapchain::retired), "the surface has a swapchain already");
  require(std::ranges::count(behaviour_.modes, info.presentMode) == 1, "the present mode is not offered");
  require(info.imageExtent.width > 0 && info.imageExtent.height > 0, "the extent is empty");
  if (const auto failure = takeFront(behaviour_.createResults)) return *failure;

  created = &chains_.emplace_back(
      VirtualSwapchain{.engine = this, .size = info.imageExtent, .mode = info.presentMode, .flags = info.flags});
  const ImageInfo image{.native = {info.imageExtent.width, info.imageExtent.height}, .format = info.imageFormat};
  for (uint32_t i = 0; i < info.minImageCount; ++i) created->slots.push_back({Image(device_, image)});
  ++record_.swapchainsCreated;
  ++record_.swapchainsAlive;
  return VK_SUCCESS;
}

void PresentationEngine::destroy(VirtualSwapchain& chain) {
  const Lock lock(mutex_);
  require(!chain.destroyed, "a swapchain was destroyed twice");
  require(chain.waiters == 0, "a swapchain was destroyed during a wait on it");
  require(chain.lastPresent <= std::max(provenOver_, provenRendered_),
          "a swapchain was destroyed with no proof that the queue is done with its images");
  std::erase_if(queue_, [&](const Present& present) { return present.image.chain == &chain; });
  if (onScreen_ && onScreen_->chain == &chain) onScreen_.reset();
  chain.slots.clear();
  chain.retired = chain.destroyed = true;
  --record_.swapchainsAlive;
}

VkResult PresentationEngine::acquire(VirtualSwapchain& chain, uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                                     uint32_t& index) {
  Lock lock(mutex_);
  require(!chain.retired, "an image was acquired from a retired swapchain");
  require(semaphore == VK_NULL_HANDLE && fence != VK_NULL_HANDLE, "this display takes a fence and no semaphore");
  require(!acquisitions_.contains(fence), "the acquire fence was not reset");
  if (timeout > 0) ++record_.blockingCalls;
  if (!waitFor(lock, timeout, [&] { return isOutOfDate(chain) || nextImage(chain); })) {
    return timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
  }
  const VkResult result = nextResult(chain, behaviour_.acquireResults);
  if (result < VK_SUCCESS) return result;
  index = nextImage(chain).value();
  takeFront(behaviour_.acquireOrder);
  chain.slots[index].acquired = true;
  acquisitions_[fence] = {{&chain, index}, chain.slots[index].lastPresent, behaviour_.holdsFences};
  return result;
}

std::optional<uint32_t> PresentationEngine::nextImage(const VirtualSwapchain& chain) const {
  const auto oldest = std::ranges::min_element(
      chain.slots, {}, [](const auto& slot) { return std::tuple(slot.acquired, slot.onDisplay, slot.lastPresent); });
  const auto index = behaviour_.acquireOrder.empty() ? static_cast<uint32_t>(oldest - chain.slots.begin())
                                                     : behaviour_.acquireOrder.front();
  const VirtualSwapchain::Slot& slot = chain.slots.at(index);
  return slot.acquired || (slot.onDisplay && behaviour_.acquireBlocks) ? std::nullopt : std::optional(index);
}

VkResult PresentationEngine::present(VirtualSwapchain& chain, VkQueue queue, const VkPresentInfoKHR& info,
                                     uint32_t index) {
  const Lock lock(mutex_);
  Present present{.image = {&chain, info.pImageIndices[index]}, .number = ++record_.presents};
  VirtualSwapchain::Slot& slot = present.image.slot();
  require(slot.acquired, "an image was presented that is not acquired");
  require(!behaviour_.sizeless || !behaviour_.hidden || chain.mode != VK_PRESENT_MODE_FIFO_KHR,
          "this present would block until the window is back");
  readChain(present, info, index);
  slot.lastPresent = chain.lastPresent = present.number;
  const uint32_t semaphores = index == 0 ? info.waitSemaphoreCount : 0;
  for (VkSemaphore semaphore : std::span(info.pWaitSemaphores, semaphores)) {
    require(std::exchange(lastPresentOf_[semaphore], {&chain, record_.presents}).second <= provenOver_,
            "a present semaphore was reused before its image came back");
  }

  // Even a rejected present waits on its semaphores.
  present.rendered = device_.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  const std::vector<VkPipelineStageFlags> stages(semaphores, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkSubmitInfo wait{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = semaphores,
                          .pWaitSemaphores = info.pWaitSemaphores,
                          .pWaitDstStageMask = stages.data()};
  check(vkQueueSubmit(queue, 1, &wait, present.rendered.get()));

  const VkResult result = nextResult(chain, behaviour_.presentResults);
  present.rejected = result < VK_SUCCESS;
  if (behaviour_.completesAtOnce) chain.completedId = present.id;
  slot.acquired = false;
  slot.onDisplay = true;
  queue_.push_back(std::move(present));
  record_.longestQueue = std::max(record_.longestQueue, queue_.size());
  changed_.notify_all();
  return result;
}

void PresentationEngine::readChain(Present& present, const VkPresentInfoKHR& info, uint32_t index) {
  VirtualSwapchain& chain = *present.image.chain;
  for (auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr; link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT) {
      VkFence fence = reinterpret_cast<const VkSwapchainPresentFenceInfoEXT*>(link)->pFences[index];
      const Acquisition pending{.image = present.image, .present = present.number, .ofPresent = true};
      require(acquisitions_.emplace(fence, pending).second, "the present fence was not reset");
      continue;
    }
    const auto* ids = reinterpret_cast<const VkPresentIdKHR*>(link);
    require((ids->sType == VK_STRUCTURE_TYPE_PRESENT_ID_KHR) == (chain.flags == 0), "the id is of the other kind");
    require(ids->swapchainCount == info.swapchainCount, "each swapchain needs an id");
    require(std::exchange(present.id, ids->pPresentIds[index]) == 0, "a present has two ids");
    require(present.id == 0 || present.id > std::exchange(chain.lastId, present.id), "present ids must rise");
  }
}

VkResult PresentationEngine::waitForPresent(VirtualSwapchain& chain, uint64_t id, uint64_t timeout, bool second) {
  Lock lock(mutex_);
  require(second == (chain.flags != 0), "the wait is of the other kind");
  if (second) ++record_.secondWaits;
  require(!chain.retired, "a retired swapchain was waited on");
  require(id > 0 && id <= chain.lastId, "a present id was waited for that this swapchain never had");
  ++chain.waiters;
  ++record_.waitsInProgress;
  const bool ended = waitFor(lock, timeout, [&] { return chain.completedId >= id || isOutOfDate(chain); });
  --chain.waiters;
  --record_.waitsInProgress;
  if (!ended) return VK_TIMEOUT;
  return chain.completedId >= id ? VK_SUCCESS : VK_ERROR_OUT_OF_DATE_KHR;
}

std::optional<VkResult> PresentationEngine::waitForFence(VkFence fence, uint64_t timeout) {
  Lock lock(mutex_);
  require(timeout <= kLongestTimeout, "a wait has no end");
  if (!acquisitions_.contains(fence)) {
    return waitFor(lock, timeout, [&] { return !behaviour_.gpuStalled; }) ? std::nullopt : std::optional(VK_TIMEOUT);
  }
  const Acquisition& acquisition = acquisitions_[fence];
  if (timeout > 0) ++record_.blockingCalls;
  if (!waitFor(lock, timeout, [&] { return acquisition.signalled(); })) return VK_TIMEOUT;
  provenOver_ = std::max(provenOver_, acquisition.present);
  return VK_SUCCESS;
}

void PresentationEngine::forgetFence(VkFence fence) {
  const Lock lock(mutex_);
  lastPresentBefore_.erase(fence);
  if (const auto node = acquisitions_.extract(fence)) {
    require(node.mapped().signalled() || node.mapped().image.chain->destroyed, "a swapchain may yet signal the fence");
  }
}

void PresentationEngine::destroyingSemaphore(VkSemaphore semaphore) {
  const Lock lock(mutex_);
  if (const auto node = lastPresentOf_.extract(semaphore)) {
    const auto [chain, present] = node.mapped();
    require(present <= provenOver_ || chain->destroyed,
            "a semaphore was destroyed with no proof that its present is over");
  }
}

void PresentationEngine::submittingFence(VkFence fence) {
  const Lock lock(mutex_);
  lastPresentBefore_[fence] = record_.presents;
}

void PresentationEngine::fenceIsSignalled(VkFence fence) {
  const Lock lock(mutex_);
  if (const auto node = lastPresentBefore_.extract(fence)) provenRendered_ = std::max(provenRendered_, node.mapped());
}

void PresentationEngine::queueIsIdle() {
  const Lock lock(mutex_);
  provenRendered_ = record_.presents;
  ++record_.idleWaits;
}

void PresentationEngine::change(const std::function<void(DisplayBehaviour&)>& apply) {
  const Lock lock(mutex_);
  apply(behaviour_);
  for (auto& [fence, acquisition] : acquisitions_) acquisition.held = false;
  changed_.notify_all();
}

DisplayBehaviour PresentationEngine::behaviour() {
  const Lock lock(mutex_);
  return behaviour_;
}

DisplayRecord PresentationEngine::record() {
  const Lock lock(mutex_);
  record_.fencesPending = acquisitions_.size();
  return record_;
}

void PresentationEngine::require(bool kept, const char* rule) {
  if (!kept) record_.violations.emplace_back(rule);
}

bool PresentationEngine::isOutOfDate(VirtualSwapchain& chain) const {
  if (behaviour_.sizeless) return chain.outOfDate;
  chain.outOfDate |= chain.size.width != behaviour_.size.width || chain.size.height != behaviour_.size.height;
  return chain.outOfDate;
}

VkResult PresentationEngine::nextResult(VirtualSwapchain& chain, std::deque<VkResult>& script) const {
  const VkResult result = takeFront(script).value_or(behaviour_.alwaysSuboptimal ? VK_SUBOPTIMAL_KHR : VK_SUCCESS);
  chain.outOfDate |= result == VK_ERROR_OUT_OF_DATE_KHR;
  return isOutOfDate(chain) ? VK_ERROR_OUT_OF_DATE_KHR : result;
}

bool PresentationEngine::waitFor(Lock& lock, uint64_t timeout, const std::function<bool()>& done) {
  require(timeout <= kLongestTimeout, "a wait has no end");
  return done() || changed_.wait_for(lock, std::chrono::nanoseconds(std::min(timeout, kLongestTimeout)), done);
}

void PresentationEngine::runClock() {
  Lock lock(mutex_);
  for (Time next = std::chrono::steady_clock::now();;) {
    while (next <= std::chrono::steady_clock::now()) next += fromMs(1000 / behaviour_.refreshRate);
    if (changed_.wait_until(lock, next, [&] { return stopping_; })) return;
    if (!behaviour_.hidden && !behaviour_.gpuStalled) refresh();
    changed_.notify_all();
  }
}

/// FIFO shows one frame. The other modes go on to the newest that is ready.
void PresentationEngine::refresh() {
  while (!queue_.empty() && vkGetFenceStatus(device_.handle(), queue_.front().rendered.get()) == VK_SUCCESS) {
    const Present present = takeFront(queue_).value();
    present.image.chain->lastDequeued = present.number;
    if (present.rejected) {
      present.image.slot().onDisplay = false;
      continue;
    }
    show(present);
    if (present.image.chain->mode == VK_PRESENT_MODE_FIFO_KHR) return;
  }
}

void PresentationEngine::show(const Present& present) {
  if (const auto before = std::exchange(onScreen_, present.image)) before->slot().onDisplay = false;
  if (behaviour_.releasesShown) std::exchange(onScreen_, std::nullopt)->slot().onDisplay = false;
  uint64_t& completed = present.image.chain->completedId;
  if (!behaviour_.dropsCompletions) completed = std::max(completed, present.id);
  ++record_.shown;
}

}  // namespace renderscale::test

#include <renderscale/vulkan/swapchain.hpp>

#include <deque>
#include <tuple>
#include <utility>

#include "runtime/vulkan/present/chain.hpp"
#include "runtime/vulkan/present/surface.hpp"

namespace renderscale::vulkan {
namespace {

/// While a window is being resized, no chain lives long enough to prove that the older ones are unused. This limits how
/// many of them are kept.
constexpr size_t kMostRetiredChains = 4;
/// A window that is being resized may have changed again by the time that its new chain is ready.
constexpr int kAcquireAttempts = 3;

bool operator==(VkExtent2D a, VkExtent2D b) { return a.width == b.width && a.height == b.height; }

auto fields(const SwapchainOptions& options) {
  return std::tie(options.size.width, options.size.height, options.presentMode, options.format.format,
                  options.format.colorSpace, options.usage, options.images);
}

}  // namespace

struct Swapchain::State {
  State(Queue loaded, VkSurfaceKHR window, Pacer* paced, const SwapchainOptions& wishes)
      : queue(std::move(loaded)), surface(window), pacer(paced), options(wishes) {}
  ~State() {
    presenter.reset();
    queue.waitIdle();
  }

  /// Makes a new chain if one is needed. Afterwards there is no chain if the window is minimized, or if there was no
  /// room for one.
  Status renew() {
    // The caller has not yet seen an image that was requested ahead, so that image can be dropped with its chain.
    const bool ahead = std::exchange(requestedAhead, false);
    if (chain && chain->holdsImage() && (!ahead || chain->awaitsImage())) return {};
    const bool unusable = !chain || chain->isOutOfDate() || optionsChanged;
    if (!unusable && !chain->isSuboptimal()) return {};

    SwapchainOptions wishes = options;
    // FIFO may block in vkQueuePresentKHR, which takes no timeout.
    if (pacer == nullptr && queuesForRefresh(wishes.presentMode)) wishes.presentMode = VK_PRESENT_MODE_MAILBOX_KHR;
    const Expected<Grant> granted = negotiate(queue, surface, wishes);
    if (!granted) return granted.error();
    if (!unusable && !chain->wasOptimal() && granted->info.imageExtent == info.size) return {};
    return replaceChain(granted->info, granted->traits);
  }

  Status replaceChain(VkSwapchainCreateInfoKHR granted, SwapchainTraits traits) {
    if (chain) retireChain();
    optionsChanged = false;
    info = {.presentMode = traits.imitatesFifo ? VK_PRESENT_MODE_FIFO_KHR : granted.presentMode,
            .format = {granted.imageFormat, granted.imageColorSpace},
            .generation = info.generation};
    if (granted.imageExtent.width == 0) {
      trimRetired(0);
      return {};
    }
    trimRetired(kMostRetiredChains, pacer != nullptr && !hidden ? kGpuTimeout : Duration{});
    if (retired.size() > kMostRetiredChains) return {};

    if (std::exchange(surfaceTaken, false) && !retired.empty()) granted.oldSwapchain = retired.back()->handle();
    auto created = std::make_unique<Chain>(queue);
    if (const Status status = created->create(granted); !status) return status;
    chain = std::move(created);
    info.size = granted.imageExtent;
    info.images = chain->imageCount();
    ++info.generation;
    if (presenter) presenter->setSwapchain(chain->handle(), granted.presentMode, traits);
    return {};
  }

  void retireChain() {
    if (presenter) presenter->setSwapchain(VK_NULL_HANDLE);
    chain->retire();
    retired.push_back(std::move(chain));
    surfaceTaken = true;
    ++info.generation;
  }

  /// Destroys all retired chains but the newest `kept`, as far as the queue is done with them.
  void trimRetired(size_t kept, Duration timeout = {}) {
    while (retired.size() > kept && retired.front()->drains(timeout)) retired.pop_front();
  }

  /// An image's fence may take a moment to signal. A window that must not wait asks for its image a frame ahead.
  void requestAhead() { requestedAhead = !chain->isOutOfDate() && chain->request({}) == VK_SUCCESS; }

  /// A window counts as hidden only if it withholds its images, and not if the GPU is just slow to finish them.
  [[nodiscard]] VkResult waitForImage(FrameId frame) const {
    if (pacer == nullptr || hidden) return chain->acquire({});
    const Time began = pacer->now();
    VkResult result = VK_TIMEOUT;
    for (Duration waited{}; result == VK_TIMEOUT && waited < kGpuTimeout; waited += kDisplayTimeout) {
      const bool gpuBusy = pacer->status().framesOnGpu > 0;
      result = chain->acquire(kDisplayTimeout);
      if (!gpuBusy) break;
    }
    pacer->blockedSince(frame, began);
    return result;
  }

  const Queue queue;
  VkSurfaceKHR surface;
  Pacer* const pacer;
  SwapchainOptions options;
  SwapchainInfo info;
  std::unique_ptr<Chain> chain;
  std::deque<std::unique_ptr<Chain>> retired;  ///< the oldest is first
  std::optional<Presenter> presenter;
  bool optionsChanged = false;
  bool hidden = false;
  bool requestedAhead = false;
  bool surfaceTaken = false;  ///< by the newest retired chain, until another takes its place
};

Expected<Swapchain> Swapchain::create(const Device& device, PresentQueue queue, VkSurfaceKHR surface, Pacer* pacer,
                                      const SwapchainOptions& options) {
  if (surface == VK_NULL_HANDLE) return Status{kMisuse, "the surface is null"};
  Expected<Queue> loaded = Queue::load(device, queue);
  if (!loaded) return loaded.error();
  if (!loaded->vk.vkCreateSwapchainKHR || !loaded->vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR) {
    return kNoSwapchainExtension;
  }
  auto state = std::make_unique<State>(*std::move(loaded), surface, pacer, options);
  if (pacer != nullptr) {
    Expected<Presenter> presenter = Presenter::create(device, std::move(queue), *pacer);
    if (!presenter) return presenter.error();
    state->presenter = *std::move(presenter);
  }
  if (const Status status = state->renew(); !status) return status;
  return Swapchain(std::move(state));
}

Swapchain::Swapchain(std::unique_ptr<State> state) : state_(std::move(state)) {}
Swapchain::Swapchain(Swapchain&&) noexcept = default;
Swapchain& Swapchain::operator=(Swapchain&&) noexcept = default;
Swapchain::~Swapchain() = default;

void Swapchain::setOptions(const SwapchainOptions& options) {
  if (fields(options) != fields(state_->options)) state_->optionsChanged = true;
  state_->options = options;
}

const SwapchainOptions& Swapchain::options() const { return state_->options; }

const SwapchainInfo& Swapchain::info() const { return state_->info; }

Status Swapchain::submittedPart(FrameId frame) {
  return state_->presenter ? state_->presenter->submittedPart(frame) : Status{};
}

Expected<const SwapchainImage*> Swapchain::acquire(FrameId frame) {
  State& state = *state_;
  VkResult result = VK_ERROR_OUT_OF_DATE_KHR;
  for (int attempt = 0; attempt < kAcquireAttempts && result == VK_ERROR_OUT_OF_DATE_KHR; ++attempt) {
    if (const Status status = state.renew(); !status) return status;
    result = state.chain ? state.waitForImage(frame) : VK_TIMEOUT;
  }
  state.hidden = result == VK_TIMEOUT;
  if (result == VK_TIMEOUT || result == VK_ERROR_OUT_OF_DATE_KHR) return nullptr;
  if (result != VK_SUCCESS) return Status{result, "no swapchain image could be acquired"};
  if (state.queue.hasPresentFences() || state.chain->hasCycled()) state.trimRetired(0);
  return state.chain->image();
}

Status Swapchain::present(FrameId frame) {
  State& state = *state_;
  Chain* chain = state.chain.get();
  if (chain == nullptr || chain->image() == nullptr) {
    return state.presenter ? state.presenter->endHidden(frame) : Status{};
  }
  const VkPresentInfoKHR info = chain->release();
  const Status status = state.presenter ? state.presenter->present(frame, info, chain->acquireFence())
                                        : Status{state.queue.present(info), "vkQueuePresentKHR failed"};
  chain->notePresent(status.code);
  if (state.pacer == nullptr) state.requestAhead();
  return status || status.code == VK_ERROR_OUT_OF_DATE_KHR ? Status{} : status;
}

}  // namespace renderscale::vulkan

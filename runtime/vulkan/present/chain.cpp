#include "runtime/vulkan/present/chain.hpp"

#include <algorithm>

namespace renderscale::vulkan {

Chain::~Chain() {
  const Functions& vk = queue_.vk;
  VkDevice device = queue_.device.handle;
  // A hidden window may keep its images until the swapchain is destroyed. So wait for the fences before that and, if
  // they time out, again after it.
  const auto settle = [&] { return !awaitsImage(kDisplayTimeout) && presentsEnd(kDisplayTimeout); };
  const bool settled = settle();
  for (const SwapchainImage& image : images_) vk.vkDestroyImageView(device, image.view, nullptr);
  vk.vkDestroySwapchainKHR(device, handle_, nullptr);
  if (!settled) settle();
  // An idle queue doesn't prove that a present is done with its semaphore, so these are destroyed after the swapchain.
  for (const SwapchainImage& image : images_) vk.vkDestroySemaphore(device, image.rendered, nullptr);
  // So are the fences. No submission refers to them, and with the swapchain gone, nothing can signal them.
  for (VkFence fence : presentFences_) vk.vkDestroyFence(device, fence, nullptr);
  vk.vkDestroyFence(device, fence_, nullptr);
}

Status Chain::create(const VkSwapchainCreateInfoKHR& info) {
  VkSwapchainKHR created = VK_NULL_HANDLE;
  VkResult result = queue_.vk.vkCreateSwapchainKHR(queue_.device.handle, &info, nullptr, &created);
  if (result != VK_SUCCESS) return {result, "vkCreateSwapchainKHR failed"};
  handle_ = created;
  result = queue_.createFence(fence_);
  return result == VK_SUCCESS ? createImages(info) : Status{result, "vkCreateFence failed"};
}

Status Chain::createImages(const VkSwapchainCreateInfoKHR& info) {
  const Functions& vk = queue_.vk;
  VkDevice device = queue_.device.handle;
  uint32_t count = 0;
  VkResult result = vk.vkGetSwapchainImagesKHR(device, handle_, &count, nullptr);
  std::vector<VkImage> handles(count);
  if (result == VK_SUCCESS) result = vk.vkGetSwapchainImagesKHR(device, handle_, &count, handles.data());

  presented_.resize(count);
  for (uint32_t index = 0; index < count && result == VK_SUCCESS; ++index) {
    images_.push_back({.image = handles[index], .size = info.imageExtent, .format = info.imageFormat, .index = index});
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = handles[index],
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = info.imageFormat,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    result = vk.vkCreateImageView(device, &view, nullptr, &images_.back().view);
    if (result == VK_SUCCESS) result = vk.vkCreateSemaphore(device, &semaphore, nullptr, &images_.back().rendered);
  }
  return result == VK_SUCCESS ? Status{} : Status{result, "the swapchain's images could not be set up"};
}

VkResult Chain::request(Duration timeout) {
  if (stage_ != Stage::Idle) return VK_SUCCESS;
  VkResult result = queue_.reset(fence_);
  if (result != VK_SUCCESS) return result;
  result = queue_.vk.vkAcquireNextImageKHR(queue_.device.handle, handle_, static_cast<uint64_t>(timeout.count()),
                                           VK_NULL_HANDLE, fence_, &index_);
  if (result == VK_NOT_READY || result == VK_TIMEOUT) return VK_TIMEOUT;
  note(result);
  if (result < VK_SUCCESS) return result;
  stage_ = Stage::Fenced;
  return VK_SUCCESS;
}

bool Chain::awaitsImage(Duration timeout) const {
  return stage_ == Stage::Fenced && queue_.wait(fence_, timeout) == VK_TIMEOUT;
}

VkResult Chain::acquire(Duration timeout) {
  if (const VkResult result = request(timeout); result != VK_SUCCESS) return result;
  if (const VkResult result = queue_.wait(fence_, timeout); result != VK_SUCCESS) return result;
  stage_ = Stage::Ready;
  cycled_ = cycled_ || presented_[index_];
  return VK_SUCCESS;
}

VkPresentInfoKHR Chain::release() {
  stage_ = Stage::Idle;
  presented_[index_] = true;
  const void* next = nullptr;
#ifdef VK_EXT_swapchain_maintenance1
  presentFence_ = nextPresentFence();
  if (presentFence_ != VK_NULL_HANDLE) next = &fenceInfo_;
#endif
  return {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
          .pNext = next,
          .waitSemaphoreCount = 1,
          .pWaitSemaphores = &images_[index_].rendered,
          .swapchainCount = 1,
          .pSwapchains = &handle_,
          .pImageIndices = &index_};
}

VkFence Chain::nextPresentFence() {
  VkFence fence = VK_NULL_HANDLE;
  if (!queue_.hasPresentFences()) return fence;
  const bool spare = !presentFences_.empty() && queue_.wait(presentFences_.front(), {}) == VK_SUCCESS;
  if (spare && queue_.reset(presentFences_.front()) == VK_SUCCESS) {
    fence = presentFences_.front();
    presentFences_.pop_front();
  } else if (queue_.createFence(fence) != VK_SUCCESS) {
    return VK_NULL_HANDLE;
  }
  return presentFences_.emplace_back(fence);
}

bool Chain::presentsEnd(Duration timeout) const {
  return presentFences_.empty() || queue_.wait(presentFences_.back(), timeout) != VK_TIMEOUT;
}

void Chain::notePresent(VkResult result) {
  note(result);
  // A present signals its fence only if it was queued, which these results mean.
  const bool queued = result >= VK_SUCCESS || result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_ERROR_SURFACE_LOST_KHR;
  if (queued || presentFence_ == VK_NULL_HANDLE) return;
  queue_.vk.vkDestroyFence(queue_.device.handle, presentFence_, nullptr);
  presentFences_.pop_back();
}

void Chain::note(VkResult result) {
  // After any error, the state of the image and of its semaphore is uncertain, so only a new chain is safe.
  outOfDate_ = outOfDate_ || result < VK_SUCCESS;
  suboptimal_ = suboptimal_ || result == VK_SUBOPTIMAL_KHR;
  wasOptimal_ = wasOptimal_ || (!suboptimal_ && result == VK_SUCCESS && presented_[index_]);
}

void Chain::retire() {
  const bool fenced = queue_.reset(fence_) == VK_SUCCESS && queue_.signal(fence_) == VK_SUCCESS;
  if (!fenced) queue_.waitIdle();
  stage_ = fenced ? Stage::Retired : Stage::Idle;
}

bool Chain::drains(Duration timeout) const {
  if (stage_ == Stage::Retired && queue_.wait(fence_, timeout) == VK_TIMEOUT) return false;
  return presentsEnd(std::min(timeout, kDisplayTimeout));
}

}  // namespace renderscale::vulkan

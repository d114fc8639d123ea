#include <renderscale/c/vulkan_present.h>
#include <renderscale/vulkan/swapchain.hpp>

#include "capi/pacing.hpp"
#include "capi/vulkan/handles.hpp"

using namespace renderscale;
using namespace renderscale::capi;
using namespace renderscale::vulkan;

namespace renderscale::capi {

HANDLE_OF(renderscale_vk_presenter, Presenter)
HANDLE_OF(renderscale_vk_swapchain, Swapchain)

}  // namespace renderscale::capi

namespace {

PresentQueue unwrapQueue(const renderscale_vk_queue& queue) {
  return {queue.handle,       queue.presentWait,  withUser(queue.lock, queue.user), withUser(queue.unlock, queue.user),
          queue.presentWait2, queue.presentFences};
}

SwapchainOptions unwrapOptions(const renderscale_vk_swapchain_options& options) {
  constexpr SwapchainOptions kDefaults;
  return {.size = options.size,
          .presentMode = *orDefault(options.presentMode, &kDefaults.presentMode),
          .format = {orDefault(options.format.format, kDefaults.format.format), options.format.colorSpace},
          .usage = options.usage,
          .images = orDefault(options.images, kDefaults.images)};
}

}  // namespace

VkResult renderscale_vk_presenter_create(const renderscale_vk_device* device, const renderscale_vk_queue* queue,
                                         renderscale_pacer* pacer, renderscale_vk_presenter** presenter) try {
  REQUIRE_VALID(device, queue, pacer, presenter);
  return codeOf(__func__, Presenter::create(unwrap(*device), unwrapQueue(*queue), pacer->pacer),
                [&](Presenter& made) { *presenter = wrap(new Presenter(std::move(made))); });
}
CATCH_EXHAUSTION

void renderscale_vk_presenter_destroy(renderscale_vk_presenter* presenter) { delete unwrap(presenter); }

VkResult renderscale_vk_presenter_set_swapchain(renderscale_vk_presenter* presenter, VkSwapchainKHR swapchain,
                                                VkPresentModeKHR mode) try {
  REQUIRE_VALID(presenter);
  unwrap(presenter)->setSwapchain(swapchain, mode);
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_presenter_set_swapchain_with(renderscale_vk_presenter* presenter, VkSwapchainKHR swapchain,
                                                     VkPresentModeKHR mode,
                                                     const renderscale_vk_swapchain_traits* traits) try {
  REQUIRE_VALID(presenter, traits);
  unwrap(presenter)->setSwapchain(swapchain, mode, {traits->presentWait2, traits->imitatesFifo, traits->keepsIds});
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_presenter_submitted_part(renderscale_vk_presenter* presenter, renderscale_frame frame) try {
  REQUIRE_VALID(presenter);
  return codeOf(__func__, unwrap(presenter)->submittedPart(frame));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_presenter_present(renderscale_vk_presenter* presenter, renderscale_frame frame,
                                          const VkPresentInfoKHR* info, VkFence acquired) try {
  REQUIRE_VALID(presenter, info);
  return codeOf(__func__, unwrap(presenter)->present(frame, *info, acquired));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_presenter_end_hidden(renderscale_vk_presenter* presenter, renderscale_frame frame) try {
  REQUIRE_VALID(presenter);
  return codeOf(__func__, unwrap(presenter)->endHidden(frame));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_presenter_end_offscreen(renderscale_vk_presenter* presenter, renderscale_frame frame) try {
  REQUIRE_VALID(presenter);
  return codeOf(__func__, unwrap(presenter)->endOffscreen(frame));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_swapchain_create(const renderscale_vk_device* device, const renderscale_vk_queue* queue,
                                         VkSurfaceKHR surface, renderscale_pacer* pacer,
                                         const renderscale_vk_swapchain_options* options,
                                         renderscale_vk_swapchain** swapchain) try {
  REQUIRE_VALID(device, queue, options, swapchain);
  Pacer* const paced = pacer != nullptr ? &pacer->pacer : nullptr;
  return codeOf(__func__,
                Swapchain::create(unwrap(*device), unwrapQueue(*queue), surface, paced, unwrapOptions(*options)),
                [&](Swapchain& made) { *swapchain = wrap(new Swapchain(std::move(made))); });
}
CATCH_EXHAUSTION

void renderscale_vk_swapchain_destroy(renderscale_vk_swapchain* swapchain) { delete unwrap(swapchain); }

VkResult renderscale_vk_swapchain_set_options(renderscale_vk_swapchain* swapchain,
                                              const renderscale_vk_swapchain_options* options) try {
  REQUIRE_VALID(swapchain, options);
  unwrap(swapchain)->setOptions(unwrapOptions(*options));
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_swapchain_get_info(const renderscale_vk_swapchain* swapchain,
                                           renderscale_vk_swapchain_info* info) try {
  REQUIRE_VALID(swapchain, info);
  const SwapchainInfo& from = unwrap(swapchain)->info();
  fill(info, {.size = from.size,
              .presentMode = from.presentMode,
              .format = from.format,
              .images = from.images,
              .generation = from.generation});
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_swapchain_submitted_part(renderscale_vk_swapchain* swapchain, renderscale_frame frame) try {
  REQUIRE_VALID(swapchain);
  return codeOf(__func__, unwrap(swapchain)->submittedPart(frame));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_swapchain_acquire(renderscale_vk_swapchain* swapchain, renderscale_frame frame,
                                          renderscale_vk_swapchain_image* image) try {
  REQUIRE_VALID(swapchain, image);
  return codeOf(__func__, unwrap(swapchain)->acquire(frame), [&](const SwapchainImage* acquired) {
    const SwapchainImage from = acquired != nullptr ? *acquired : SwapchainImage();
    fill(image, {.image = from.image,
                 .view = from.view,
                 .rendered = from.rendered,
                 .size = from.size,
                 .format = from.format,
                 .index = from.index});
  });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_swapchain_present(renderscale_vk_swapchain* swapchain, renderscale_frame frame) try {
  REQUIRE_VALID(swapchain);
  return codeOf(__func__, unwrap(swapchain)->present(frame));
}
CATCH_EXHAUSTION

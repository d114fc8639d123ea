#include "capi/vulkan/handles.hpp"

using namespace renderscale;
using namespace renderscale::capi;
using namespace renderscale::vulkan;

namespace renderscale::capi {

TWIN_OF(renderscale_vk_allocation, Allocation)
TWIN_OF(renderscale_vk_table_set, TableSet)

}  // namespace renderscale::capi

namespace {

Allocator allocatorOf(const renderscale_vk_context_options& host) {
  Allocator allocator;
  void* const user = host.user;
  if (const auto bind = host.bindImage) {
    allocator.bindImage = [=](VkImage image, Allocation& out) { return bind(user, image, wrap(&out)); };
  }
  if (const auto bind = host.bindBuffer) {
    allocator.bindBuffer = [=](VkBuffer buffer, bool mapped, Allocation& out) {
      return bind(user, buffer, mapped, wrap(&out));
    };
  }
  if (const auto release = host.release) allocator.free = [=](Allocation old) { release(user, wrap(&old)); };
  return allocator;
}

}  // namespace

VkResult renderscale_vk_context_create(const renderscale_vk_device* device,
                                       const renderscale_vk_context_options* options,
                                       renderscale_vk_context** context) try {
  options = orDefaults(options);
  REQUIRE_VALID(device, options, context);
  return codeOf(__func__,
                Context::create(unwrap(*device), {.allocator = allocatorOf(*options),
                                                  .wideLines = options->wideLines,
                                                  .transfersAreUnconditional = options->transfersAreUnconditional,
                                                  .largePoints = !options->noLargePoints}),
                [&](Context& made) { *context = wrap(new Context(std::move(made))); });
}
CATCH_EXHAUSTION

void renderscale_vk_context_destroy(renderscale_vk_context* context) { delete unwrap(context); }

VkResult renderscale_vk_context_advance(renderscale_vk_context* context, uint64_t current,
                                        uint64_t firstUnfinished) try {
  REQUIRE_VALID(context);
  return codeOf(__func__, unwrap(context)->advance(current, firstUnfinished));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_context_retire(renderscale_vk_context* context, void (*destroy)(void* user), void* user) try {
  REQUIRE_VALID(context);
  unwrap(context)->retire(withUser(destroy, user));
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_context_table_set(renderscale_vk_context* context, const renderscale_report* const* shaders,
                                          size_t shaderCount, renderscale_vk_table_set* set) try {
  REQUIRE_VALID(context, set);
  REQUIRE(shadersFlaw(shaders, shaderCount) == nullptr, "shaders is null, or has a null report");
  return codeOf(__func__, unwrap(context)->tableSet(unwrap(shaders, shaderCount)),
                [&](TableSet found) { *set = wrap(found); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_context_policy_options(const renderscale_vk_context* context,
                                               renderscale_policy_options* options) try {
  REQUIRE_VALID(context, options);
  const PolicyOptions limits = unwrap(context)->policyOptions();
  options->maxSide = limits.maxSide;
  options->memoryBudget = limits.memoryBudget;
  options->maxGroups = wrap(limits.maxGroups);
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

float renderscale_vk_context_line_width(const renderscale_vk_context* context, renderscale_resolution target,
                                        float native) try {
  REQUIRE_VALID(context, target);
  return unwrap(context)->lineWidth(unwrap(target), native);
}
CATCH_EXHAUSTION

VkResult renderscale_vk_context_viewport(const renderscale_vk_context* context, renderscale_resolution target,
                                         VkViewport native, VkViewport* host) {
  REQUIRE_VALID(context, target, host);
  return codeOf(__func__, unwrap(context)->viewport(unwrap(target), native), [&](VkViewport made) { *host = made; });
}

VkResult renderscale_vk_texture_info(const VkImageCreateInfo* image, renderscale_texture_info* info) try {
  REQUIRE_VALID(image, info);
  fill(info, wrap(textureInfo(*image)));
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkViewport renderscale_vk_host_viewport(renderscale_resolution target, VkViewport native) {
  REQUIRE_VALID(target);
  return toHost(unwrap(target), native);
}

VkRect2D renderscale_vk_host_rect(renderscale_resolution target, VkRect2D native) {
  REQUIRE_VALID(target);
  return toHost(unwrap(target), native);
}

renderscale_resolution renderscale_vk_covering(renderscale_resolution target, renderscale_extent native) {
  REQUIRE_VALID(target);
  return wrap(covering(unwrap(target), unwrap(native)));
}

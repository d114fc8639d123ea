#include <renderscale/c/vulkan_present.h>
#include <renderscale/vulkan/output_filter.hpp>

#include "capi/vulkan/handles.hpp"

using namespace renderscale;
using namespace renderscale::capi;
using namespace renderscale::vulkan;

static_assert(RENDERSCALE_VK_FILTER_SHARP == static_cast<int>(Filter::Sharp));

namespace renderscale::capi {

HANDLE_OF(renderscale_vk_output, OutputFilter)

template <>
const char* flaw(const renderscale_vk_picture& picture) {
  return flaw(picture.resolution);
}

}  // namespace renderscale::capi

namespace {

Picture unwrapPicture(const renderscale_vk_picture& picture) {
  return {.view = picture.view,
          .resolution = unwrap(picture.resolution),
          .layout = orDefault(picture.layout, Picture().layout),
          .crop = picture.crop,
          .flipY = picture.flipY,
          .format = picture.format};
}

}  // namespace

VkResult renderscale_vk_output_create(renderscale_vk_context* context, const renderscale_vk_output_target* target,
                                      renderscale_vk_output** output) try {
  REQUIRE_VALID(context, target, output);
  return codeOf(__func__, OutputFilter::create(*unwrap(context), {target->renderPass, target->subpass, target->format}),
                [&](OutputFilter& made) { *output = wrap(new OutputFilter(std::move(made))); });
}
CATCH_EXHAUSTION

void renderscale_vk_output_destroy(renderscale_vk_output* output) { delete unwrap(output); }

VkResult renderscale_vk_output_draw(renderscale_vk_output* output, renderscale_vk_recorder* recorder,
                                    const renderscale_vk_picture* picture, VkRect2D where,
                                    renderscale_vk_filter filter) try {
  REQUIRE_VALID(output, recorder, picture);
  REQUIRE(filter <= RENDERSCALE_VK_FILTER_SHARP, "filter is no kind of filter");
  return codeOf(__func__,
                unwrap(output)->draw(recorder->recorder, unwrapPicture(*picture), where, static_cast<Filter>(filter)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_output_draw_with(renderscale_vk_output* output, renderscale_vk_recorder* recorder,
                                         const renderscale_vk_picture* picture, VkRect2D where,
                                         const renderscale_vk_filter_options* options) try {
  REQUIRE_VALID(output, recorder, picture, options);
  REQUIRE(options->filter <= RENDERSCALE_VK_FILTER_SHARP, "options has no kind of filter");
  return codeOf(__func__,
                unwrap(output)->draw(recorder->recorder, unwrapPicture(*picture), where,
                                     {static_cast<Filter>(options->filter), options->sharpness, options->linearLight}));
}
CATCH_EXHAUSTION

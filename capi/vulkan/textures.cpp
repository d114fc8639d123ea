#include <renderscale/vulkan/textures.hpp>

#include "capi/vulkan/handles.hpp"

using namespace renderscale;
using namespace renderscale::capi;
using namespace renderscale::vulkan;

VkResult renderscale_vk_textures_create(renderscale_vk_context* context, const renderscale_vk_textures_options* options,
                                        renderscale_vk_textures** textures) try {
  options = orDefaults(options);
  REQUIRE_VALID(context, options, textures);
  const renderscale_policy_options* policy = orDefaults(options->policy);
  REQUIRE_VALID(policy);
  TexturesOptions unwrapped{.policy = unwrap(*policy, unwrap(context)->policyOptions()),
                            .leaveRenderPass = withUser(options->leaveRenderPass, options->user)};
  if (options->handlesChanged != nullptr) {
    unwrapped.handlesChanged = [host = *options](TextureId id) { host.handlesChanged(host.user, wrap(id)); };
  }
  *textures = wrap(new Textures(*unwrap(context), std::move(unwrapped)));
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

void renderscale_vk_textures_destroy(renderscale_vk_textures* textures) { delete unwrap(textures); }

VkResult renderscale_vk_textures_set_scale(renderscale_vk_textures* textures, renderscale_scale scale) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->setScale(unwrap(scale)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_override_scale(renderscale_vk_textures* textures, renderscale_texture_id texture,
                                                const renderscale_scale* scale) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->overrideScale(unwrap(texture), unwrapOverride(scale)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_override_size(renderscale_vk_textures* textures, renderscale_texture_id texture,
                                               renderscale_extent host) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->overrideSize(unwrap(texture), unwrap(host)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_set_memory_budget(renderscale_vk_textures* textures, uint64_t bytes) try {
  REQUIRE_VALID(textures);
  unwrap(textures)->setMemoryBudget(bytes);
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_end_frame(renderscale_vk_textures* textures) try {
  REQUIRE_VALID(textures);
  unwrap(textures)->endFrame();
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

const renderscale_policy* renderscale_vk_textures_policy(const renderscale_vk_textures* textures) {
  REQUIRE_VALID(textures);
  return wrap(&unwrap(textures)->policy());
}

VkResult renderscale_vk_textures_create_texture(renderscale_vk_textures* textures, const VkImageCreateInfo* info,
                                                VkImageLayout layout, uint64_t tag,
                                                renderscale_texture_id* texture) try {
  REQUIRE_VALID(textures, info, texture);
  return codeOf(__func__, unwrap(textures)->create(*info, layout, tag), [&](TextureId id) { *texture = wrap(id); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_create_view(renderscale_vk_textures* textures, renderscale_texture_id parent,
                                             const VkImageViewCreateInfo* info, renderscale_texture_id* view) try {
  REQUIRE_VALID(textures, info, view);
  return codeOf(__func__, unwrap(textures)->createView(unwrap(parent), *info), [&](TextureId id) { *view = wrap(id); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_alias(renderscale_vk_textures* textures, renderscale_texture_id a,
                                       renderscale_texture_id b) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->alias(unwrap(a), unwrap(b)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_unalias(renderscale_vk_textures* textures, renderscale_texture_id a,
                                         renderscale_texture_id b) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->unalias(unwrap(a), unwrap(b)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_create_array(renderscale_vk_textures* textures, renderscale_array_id* array) try {
  REQUIRE_VALID(textures, array);
  *array = static_cast<renderscale_array_id>(unwrap(textures)->createArray());
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_set_element(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                             renderscale_array_id array, uint32_t index,
                                             renderscale_texture_id texture) try {
  REQUIRE_VALID(textures, recorder);
  return codeOf(__func__, unwrap(textures)->setElement(recorder->recorder, ArrayId{array}, index, unwrap(texture)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_destroy_array(renderscale_vk_textures* textures, renderscale_array_id array) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->destroyArray(ArrayId{array}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_make_view(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                           renderscale_texture_id texture, renderscale_texture_id parent,
                                           uint32_t level, uint32_t layer) try {
  REQUIRE_VALID(textures, recorder);
  return codeOf(__func__,
                unwrap(textures)->makeView(recorder->recorder, unwrap(texture), unwrap(parent), level, layer));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_destroy_texture(renderscale_vk_textures* textures,
                                                 renderscale_texture_id texture) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->destroy(unwrap(texture)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_set_layout(renderscale_vk_textures* textures, renderscale_texture_id texture,
                                            VkImageLayout layout) try {
  REQUIRE_VALID(textures);
  return codeOf(__func__, unwrap(textures)->setLayout(unwrap(texture), layout));
}
CATCH_EXHAUSTION

VkImageView renderscale_vk_textures_view(const renderscale_vk_textures* textures, renderscale_texture_id texture) {
  REQUIRE_VALID(textures);
  return unwrap(textures)->view(unwrap(texture));
}

VkResult renderscale_vk_textures_image(const renderscale_vk_textures* textures, renderscale_texture_id texture,
                                       renderscale_vk_image* image) try {
  REQUIRE_VALID(textures, image);
  const Image found = unwrap(textures)->image(unwrap(texture));
  fill(image, {.handle = found.handle,
               .format = found.format,
               .resolution = wrap(found.resolution),
               .layout = found.layout,
               .levels = found.levels,
               .layers = found.layers,
               .samples = static_cast<uint32_t>(found.samples),
               .depth = found.depth});
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_prepare(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                         const renderscale_pass* pass, renderscale_decision* decision) try {
  REQUIRE_VALID(textures, recorder, pass, decision);
  return codeOf(__func__, unwrap(textures)->prepare(recorder->recorder, unwrap(*pass)),
                [&](const Decision* made) { fill(decision, wrap(*made)); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_prepare_all(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                             const renderscale_pass* const* draws, size_t drawCount,
                                             renderscale_decision* const* decisions) try {
  REQUIRE_VALID(textures, recorder);
  const auto passes = unwrapAll(__func__, draws, drawCount, decisions);
  if (!passes) return Refusal();
  return codeOf(__func__, unwrap(textures)->prepareAll(recorder->recorder, *passes),
                [&](std::span<const Decision> made) {
                  fillAll({decisions, drawCount}, made);
                });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_touch_regions(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                               renderscale_texture_id texture, renderscale_touch how,
                                               const renderscale_rect* regions, size_t regionCount,
                                               renderscale_decision* decision) try {
  REQUIRE_VALID(textures, recorder, decision);
  REQUIRE(isTouch(how), "how is no kind of touch");
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__,
                unwrap(textures)->touch(recorder->recorder, unwrap(texture), static_cast<Touch>(how),
                                        {unwrap(regions), regionCount}),
                [&](const Decision* made) { fill(decision, wrap(*made)); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_touch(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                       renderscale_texture_id texture, renderscale_touch how,
                                       renderscale_decision* decision) try {
  REQUIRE_VALID(textures, recorder, decision);
  REQUIRE(isTouch(how), "how is no kind of touch");
  return codeOf(__func__, unwrap(textures)->touch(recorder->recorder, unwrap(texture), static_cast<Touch>(how)),
                [&](const Decision* made) { fill(decision, wrap(*made)); });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_cover(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                       renderscale_texture_id texture, renderscale_resolution target,
                                       VkImageView* view) try {
  REQUIRE_VALID(textures, recorder, target, view);
  return codeOf(__func__, unwrap(textures)->cover(recorder->recorder, unwrap(texture), unwrap(target)),
                [&](VkImageView made) { *view = made; });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_set_name(renderscale_vk_textures* textures, renderscale_texture_id texture,
                                          const char* name) try {
  REQUIRE_VALID(textures, name);
  return codeOf(__func__, unwrap(textures)->setName(unwrap(texture), name));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_copy(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                      renderscale_texture_id from, renderscale_texture_id to,
                                      const VkImageCopy* regions, size_t regionCount) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, unwrap(textures)->copy(recorder->recorder, unwrap(from), unwrap(to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_copy_samples(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                              renderscale_texture_id from, renderscale_texture_id to,
                                              const VkImageCopy* regions, size_t regionCount,
                                              renderscale_vk_samples samples) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  REQUIRE_SAMPLES(samples);
  return codeOf(__func__, unwrap(textures)->copy(recorder->recorder, unwrap(from), unwrap(to), {regions, regionCount},
                                                 static_cast<Samples>(samples)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_blit(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                      renderscale_texture_id from, renderscale_texture_id to,
                                      const VkImageBlit* regions, size_t regionCount, VkFilter filter) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__,
                unwrap(textures)->blit(recorder->recorder, unwrap(from), unwrap(to), {regions, regionCount}, filter));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_resolve(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                         renderscale_texture_id from, renderscale_texture_id to,
                                         const VkImageResolve* regions, size_t regionCount) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__,
                unwrap(textures)->resolve(recorder->recorder, unwrap(from), unwrap(to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_upload(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                        VkBuffer from, renderscale_texture_id to, const VkBufferImageCopy* regions,
                                        size_t regionCount) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, unwrap(textures)->upload(recorder->recorder, from, unwrap(to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_readback(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                          renderscale_texture_id from, VkBuffer to, const VkBufferImageCopy* regions,
                                          size_t regionCount, renderscale_touch how) try {
  REQUIRE_VALID(textures, recorder);
  REQUIRE_ARRAY(regions, regionCount);
  REQUIRE(isTouch(how), "how is no kind of touch");
  return codeOf(__func__, unwrap(textures)->readback(recorder->recorder, unwrap(from), to, {regions, regionCount},
                                                     static_cast<Touch>(how)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_textures_clear(renderscale_vk_textures* textures, renderscale_vk_recorder* recorder,
                                       renderscale_texture_id texture, const VkClearValue* value) try {
  REQUIRE_VALID(textures, recorder, value);
  return codeOf(__func__, unwrap(textures)->clear(recorder->recorder, unwrap(texture), *value));
}
CATCH_EXHAUSTION

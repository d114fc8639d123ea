// A program built against the first published headers, which are frozen beside it, runs with today's library.
//
// Each sized struct has rubbish in its padding and after its end, where later members would be. Reading that gives
// wrong results or a refusal, and writing to it is seen at the end.
#include "gpu.h"

enum { kRubbish = 0xA5, kRoom = 512, kMostStructs = 32 };

static struct {
  uint64_t bytes[kRoom / sizeof(uint64_t)];
  size_t size;
} structs[kMostStructs];
static size_t structCount;

static void* amongRubbish(size_t size, size_t withoutPadding) {
  CHECK(structCount < kMostStructs);
  structs[structCount].size = size;
  void* memory = structs[structCount++].bytes;
  memset(memory, kRubbish, kRoom);
  memset(memory, 0, withoutPadding);
  return memcpy(memory, &size, sizeof size);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define OLD(type, name, lastMember) \
  renderscale_##type* name =        \
      amongRubbish(sizeof *name, offsetof(renderscale_##type, lastMember) + sizeof(name->lastMember))
// NOLINTEND(bugprone-macro-parentheses)

static void nothingWasWrittenPastAStruct(void) {
  for (size_t i = 0; i < structCount; ++i) {
    CHECK(structs[i].bytes[0] == structs[i].size);
    for (size_t at = structs[i].size; at < kRoom; ++at) CHECK(((unsigned char*)structs[i].bytes)[at] == kRubbish);
  }
}

static renderscale_report* patchAndRebuildTheReport(void) {
  OLD(patch_options, options, unnormalizedBindingCount);
  OLD(patched, patched, report);
  OLD(report_info, info, accessCount);
  OLD(report_texture, texture, reason);
  OLD(report_access, access, phase);
  const Shader shader = loadShader("copy.frag.spv");
  renderscale_patcher* patcher = NULL;
  renderscale_report* report = NULL;
  options->explain = true;
  CHECK_OK(renderscale_patcher_create(&patcher));
  CHECK_OK(renderscale_patch(patcher, shader.words, shader.count, options, patched));
  CHECK(patched->wordCount > shader.count);
  CHECK_OK(renderscale_report_get_info(patched->report, info));
  CHECK_OK(renderscale_report_get_texture(patched->report, 0, texture));
  CHECK_OK(renderscale_report_get_access(patched->report, 0, access));
  CHECK(info->table.set == 3 && texture->slot == 1 && access->usage == RENDERSCALE_USAGE_FETCH);
  options->explain = false;
  CHECK(renderscale_cache_key(options) == renderscale_cache_key(NULL));
  CHECK_OK(renderscale_report_create(info, &report));
  CHECK_OK(renderscale_report_add_texture(report, texture));
  renderscale_patcher_destroy(patcher);
  return report;
}

static void thePolicyDecides(const renderscale_report* report) {
  OLD(policy_options, options, maxGroups);
  OLD(texture_info, info, tag);
  OLD(view_info, viewInfo, texels);
  OLD(pass, pass, groups);
  OLD(decision, decision, revision);
  OLD(texture_state, state, bytes);
  renderscale_policy* policy = NULL;
  renderscale_attachment target = {{0, 0}, false};
  renderscale_bound_texture sources[2] = {{.binding = 5}, {.binding = 0}};
  renderscale_table_entry table[2];
  info->size = (renderscale_extent){320, 180};
  CHECK_OK(renderscale_policy_create(options, &policy));
  CHECK_OK(renderscale_policy_set_scale(policy, (renderscale_scale){2, 2}));
  CHECK_OK(renderscale_policy_create_texture(policy, info, &target.texture));
  pass->attachments = &target;
  pass->attachmentCount = 1;
  CHECK_OK(renderscale_policy_prepare(policy, pass, decision));
  CHECK(decision->conversionCount == 1 && decision->conversions->to.width == 640);
  CHECK_OK(renderscale_policy_state(policy, target.texture, state));
  CHECK(state->scale.x == 2 && strcmp(renderscale_cause_name(state->cause), "requested") == 0);

  CHECK_OK(renderscale_policy_create_view(policy, target.texture, viewInfo, &sources[1].texture));
  CHECK_OK(renderscale_policy_create_texture(policy, info, &target.texture));
  pass->shaders = &report;
  pass->shaderCount = 1;
  pass->textures = sources;
  pass->textureCount = 2;
  CHECK_OK(renderscale_policy_prepare(policy, pass, decision));
  CHECK_OK(renderscale_fill_table(table, 2, renderscale_image_entry(decision->target), pass, decision));
  CHECK(memcmp(table, (renderscale_table_entry[]){{2, 2, 320, 180}, {2, 2, 320, 180}}, sizeof table) == 0);
  renderscale_policy_destroy(policy);
}

static void thePacerPaces(const Gpu* gpu) {
  OLD(pacer_options, options, user);
  OLD(display_state, display, hidden);
  OLD(pacer_status, status, refreshPeriod);
  OLD(vk_queue, queue, user);
  renderscale_pacer* pacer = NULL;
  renderscale_vk_presenter* presenter = NULL;
  options->mode = RENDERSCALE_PACING_WAIT_AT_PRESENT;
  queue->handle = gpu->queue;
  CHECK_OK(renderscale_pacer_create(options, NULL, &pacer));
  CHECK_OK(renderscale_pacer_set_display(pacer, display));
  CHECK_OK(renderscale_vk_presenter_create(&gpu->device, queue, pacer, &presenter));
  CHECK_OK(renderscale_vk_presenter_end_offscreen(presenter, renderscale_pacer_begin_frame(pacer)));
  CHECK_OK(renderscale_pacer_get_status(pacer, status));
  CHECK(status->mode == RENDERSCALE_PACING_WAIT_AT_PRESENT && status->signal == RENDERSCALE_SIGNAL_GPU_FENCE);
  renderscale_vk_presenter_destroy(presenter);
  renderscale_pacer_destroy(pacer);
}

static void aPictureIsScaledAndShown(const Gpu* gpu) {
  OLD(vk_context_options, contextOptions, user);
  OLD(vk_textures_options, texturesOptions, user);
  OLD(policy_options, policyOptions, maxGroups);
  OLD(pass, pass, groups);
  OLD(decision, decision, revision);
  OLD(vk_image, image, depth);
  OLD(vk_output_target, outputTarget, format);
  OLD(vk_picture, picture, flipY);
  const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = VK_FORMAT_R8G8B8A8_UNORM,
                                  .extent = {64, 40, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
  const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = info.extent};
  renderscale_vk_context* context = NULL;
  renderscale_vk_recorder* recorder = NULL;
  renderscale_vk_textures* textures = NULL;
  renderscale_vk_output* output = NULL;
  renderscale_attachment targets[2] = {{{0, 0}, false}};
  texturesOptions->policy = policyOptions;
  outputTarget->format = info.format;
  CHECK_OK(renderscale_vk_context_create(&gpu->device, contextOptions, &context));
  CHECK_OK(renderscale_vk_context_policy_options(context, policyOptions));
  CHECK_OK(renderscale_vk_recorder_create(context, &recorder));
  CHECK_OK(renderscale_vk_recorder_begin(recorder, gpu->commands));
  CHECK_OK(renderscale_vk_textures_create(context, texturesOptions, &textures));
  CHECK_OK(renderscale_vk_output_create(context, outputTarget, &output));
  CHECK_OK(renderscale_vk_textures_set_scale(textures, (renderscale_scale){2, 2}));
  for (int i = 0; i < 2; ++i) {
    CHECK_OK(renderscale_vk_textures_create_texture(textures, &info, VK_IMAGE_LAYOUT_GENERAL, 0, &targets[i].texture));
  }
  pass->attachments = targets;
  pass->attachmentCount = 2;
  CHECK_OK(renderscale_vk_textures_prepare(textures, recorder, pass, decision));
  CHECK(decision->target.host.width == 128);
  CHECK_OK(renderscale_vk_textures_clear(textures, recorder, targets[0].texture, &(VkClearValue){{{0, 1, 0, 0}}}));

  picture->view = renderscale_vk_textures_view(textures, targets[0].texture);
  picture->resolution = decision->target;
  beginRendering(gpu, renderscale_vk_textures_view(textures, targets[1].texture), (VkExtent2D){128, 80});
  CHECK_OK(renderscale_vk_output_draw(output, recorder, picture, (VkRect2D){{0, 0}, {128, 80}},
                                      RENDERSCALE_VK_FILTER_NEAREST));
  vkCmdEndRendering(gpu->commands);
  barrier(gpu);
  CHECK_OK(renderscale_vk_textures_image(textures, targets[1].texture, image));
  CHECK_OK(renderscale_vk_recorder_readback(recorder, image, gpu->buffer, &all, 1));
  submitAndWait(gpu);
  CHECK(gpu->mapped[0] == 0xFF00 && gpu->mapped[64 * 40 - 1] == 0xFF00);
  renderscale_vk_output_destroy(output);
  renderscale_vk_textures_destroy(textures);
  renderscale_vk_recorder_destroy(recorder);
  renderscale_vk_context_destroy(context);
}

int main(void) {
  const Gpu gpu = openGpu();
  renderscale_report* report = patchAndRebuildTheReport();
  thePolicyDecides(report);
  thePacerPaces(&gpu);
  aPictureIsScaledAndShown(&gpu);
  nothingWasWrittenPastAStruct();
  renderscale_report_destroy(report);
  closeGpu(&gpu);
}

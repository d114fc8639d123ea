// The Vulkan runtime from C, on a real device, at scale 2.
#include "gpu.h"

#define CHECK_MISUSE(call, words) CHECK_ERROR(call, RENDERSCALE_VK_MISUSE, words)

enum { kWidth = 64, kHeight = 40 };
static const VkImageSubresourceLayers kColor = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkExtent3D kSize = {kWidth, kHeight, 1};

static Gpu gpu;
static renderscale_vk_context* context;
static renderscale_vk_recorder* recorder;
static renderscale_vk_textures* textures;
static int liveAllocations;
static int renderPassesLeft;
static renderscale_texture_id lastChanged;

static void count(void* counter) { ++*(int*)counter; }
static void noteChange(void* user, renderscale_texture_id texture) {
  (void)user;
  lastChanged = texture;
}

static VkDeviceMemory allocateFor(void* live, VkMemoryRequirements needs, renderscale_vk_allocation* allocation) {
  VkDeviceMemory memory = allocate(&gpu, needs);
  allocation->handle = (uint64_t)memory;
  count(live);
  return memory;
}

static VkResult bindImage(void* live, VkImage image, renderscale_vk_allocation* allocation) {
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu.device.handle, image, &needs);
  return vkBindImageMemory(gpu.device.handle, image, allocateFor(live, needs, allocation), 0);
}

static VkResult bindBuffer(void* live, VkBuffer buffer, bool mapped, renderscale_vk_allocation* allocation) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device.handle, buffer, &needs);
  VkDeviceMemory memory = allocateFor(live, needs, allocation);
  if (mapped) CHECK_OK(vkMapMemory(gpu.device.handle, memory, 0, VK_WHOLE_SIZE, 0, &allocation->mapped));
  return vkBindBufferMemory(gpu.device.handle, buffer, memory, 0);
}

static void release(void* live, const renderscale_vk_allocation* allocation) {
  vkFreeMemory(gpu.device.handle, (VkDeviceMemory)allocation->handle, NULL);
  --*(int*)live;
}

static void endFrame(void) {
  static uint64_t frame;
  submitAndWait(&gpu);
  ++frame;
  CHECK_OK(renderscale_vk_textures_end_frame(textures));
  CHECK_OK(renderscale_vk_context_advance(context, frame, frame));
  CHECK_OK(renderscale_vk_recorder_begin(recorder, gpu.commands));
}

static VkImageCreateInfo imageInfo(VkSampleCountFlagBits samples) {
  const VkImageUsageFlags storage = samples == VK_SAMPLE_COUNT_1_BIT ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
  return (VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = VK_FORMAT_R8G8B8A8_UNORM,
                             .extent = kSize,
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = samples,
                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | storage};
}

static renderscale_texture_id createTexture(VkSampleCountFlagBits samples) {
  const VkImageCreateInfo info = imageInfo(samples);
  renderscale_texture_id id;
  CHECK_OK(renderscale_vk_textures_create_texture(textures, &info, VK_IMAGE_LAYOUT_GENERAL, 0, &id));
  return id;
}

/// One that has been prepared for drawing at this scale.
static renderscale_texture_id createTarget(float scale, VkSampleCountFlagBits samples) {
  const renderscale_attachment target = {createTexture(samples), false};
  const renderscale_pass pass = {sizeof pass, .attachments = &target, .attachmentCount = 1};
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_vk_textures_override_scale(textures, target.texture, &(renderscale_scale){scale, scale}));
  CHECK_OK(renderscale_vk_textures_prepare(textures, recorder, &pass, &decision));
  return target.texture;
}

static renderscale_vk_image imageOf(renderscale_texture_id texture) {
  renderscale_vk_image image = {.structSize = sizeof image};
  CHECK_OK(renderscale_vk_textures_image(textures, texture, &image));
  return image;
}

static uint32_t position(uint32_t x, uint32_t y) { return x | y << 8; }

/// Whether the buffer has a picture at this scale, each of whose texels holds its native position.
static bool holdsPositions(uint32_t scale) {
  for (uint32_t i = 0; i < kWidth * kHeight * scale * scale; ++i) {
    if (gpu.mapped[i] != position(i % (kWidth * scale) / scale, i / (kWidth * scale) / scale)) return false;
  }
  return true;
}

static void writePositions(void) {
  for (uint32_t i = 0; i < kWidth * kHeight; ++i) gpu.mapped[i] = position(i % kWidth, i / kWidth);
}

static void clearBuffer(void) {
  barrier(&gpu);
  vkCmdFillBuffer(gpu.commands, gpu.buffer, 0, kBufferBytes, 0);
  barrier(&gpu);
}

/// With Vulkan's own command, so that the buffer shows what the image really holds.
static void readHostTexels(renderscale_texture_id texture) {
  const renderscale_vk_image image = imageOf(texture);
  const VkBufferImageCopy all = {.imageSubresource = kColor,
                                 .imageExtent = {image.resolution.host.width, image.resolution.host.height, 1}};
  clearBuffer();
  vkCmdCopyImageToBuffer(gpu.commands, image.handle, image.layout, gpu.buffer, 1, &all);
  endFrame();
}

static void aPatchedKernelFillsTheScaledImage(bool indirect) {
  const renderscale_patch_options options = {sizeof options, RENDERSCALE_PLACE_AT_BINDING, .tableBinding = {1, 0}};
  Shader shader = loadShader("positions.comp.spv");
  renderscale_report* report = patchShader(&shader, &options);
  const renderscale_report* shaders[] = {report};
  renderscale_vk_table_set tables;
  CHECK_OK(renderscale_vk_context_table_set(context, shaders, 1, &tables));
  CHECK(tables.index == 1);

  const renderscale_bound_texture target = {.texture = createTexture(VK_SAMPLE_COUNT_1_BIT)};
  const renderscale_groups groups = {kWidth / 8, kHeight / 8, 1};
  const renderscale_pass pass = {sizeof pass,         .shaders = shaders, .shaderCount = 1,
                                 .textures = &target, .textureCount = 1,  .groups = {groups.x, groups.y}};
  renderscale_decision decision = {.structSize = sizeof decision};
  // A kernel with no scaled input would stay native.
  CHECK_OK(renderscale_vk_textures_override_scale(textures, target.texture, &(renderscale_scale){2, 2}));
  CHECK_OK(renderscale_vk_textures_prepare(textures, recorder, &pass, &decision));
  CHECK(decision.target.host.width == 2 * kWidth && lastChanged.index == target.texture.index && renderPassesLeft > 0);

  Kernel kernel = createKernel(&gpu, &shader, tables.layout, renderscale_vk_textures_view(textures, target.texture));
  const renderscale_vk_layout layout = {.handle = kernel.layout};
  if (indirect) {
    memcpy(gpu.mapped, &groups, sizeof groups);
    CHECK_OK(renderscale_vk_recorder_dispatch_indirect(
        recorder, layout, &pass, &decision, (renderscale_vk_buffer_slice){gpu.buffer, 0}, bindKernel, &kernel));
  } else {
    bindKernel(&kernel);
    CHECK_OK(renderscale_vk_recorder_dispatch(recorder, layout, &pass, &decision, groups));
  }
  const uint64_t revision = renderscale_vk_recorder_tables_revision(recorder);
  CHECK_OK(renderscale_vk_recorder_bind_tables(recorder, layout, &pass, &decision));
  CHECK(renderscale_vk_recorder_tables_revision(recorder) != revision);
  readHostTexels(target.texture);
  CHECK(holdsPositions(2));
  destroyKernel(&kernel);
  renderscale_report_destroy(report);
}

static void aPictureSurvivesEveryTransferBetweenTextures(void) {
  const VkBufferImageCopy all = {.imageSubresource = kColor, .imageExtent = kSize};
  const VkImageCopy copy = {kColor, .dstSubresource = kColor, .extent = kSize};
  const VkImageBlit blit = {kColor, {{0, 0, 0}, {kWidth, kHeight, 1}}, kColor, {{0, 0, 0}, {kWidth, kHeight, 1}}};
  renderscale_texture_id ids[3];
  for (int i = 0; i < 3; ++i) ids[i] = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  writePositions();
  CHECK_OK(renderscale_vk_textures_upload(textures, recorder, gpu.buffer, ids[0], &all, 1));
  CHECK_OK(renderscale_vk_textures_copy(textures, recorder, ids[0], ids[1], &copy, 1));
  CHECK_OK(renderscale_vk_textures_blit(textures, recorder, ids[1], ids[2], &blit, 1, VK_FILTER_NEAREST));
  clearBuffer();
  CHECK_OK(
      renderscale_vk_textures_readback(textures, recorder, ids[2], gpu.buffer, &all, 1, RENDERSCALE_TOUCH_READBACK));
  endFrame();
  CHECK(holdsPositions(1));

  // The same with the recorder, as if the images were the host's own.
  renderscale_vk_image images[4];
  for (int i = 0; i < 4; ++i) images[i] = imageOf(createTarget(i == 0 ? 1 : 2, VK_SAMPLE_COUNT_1_BIT));
  barrier(&gpu);
  CHECK_OK(renderscale_vk_recorder_upload(recorder, gpu.buffer, &images[0], &all, 1));
  barrier(&gpu);
  CHECK_OK(renderscale_vk_recorder_convert(recorder, &images[0], &images[1]));
  barrier(&gpu);
  CHECK_OK(renderscale_vk_recorder_copy(recorder, &images[1], &images[2], &copy, 1));
  barrier(&gpu);
  CHECK_OK(renderscale_vk_recorder_blit(recorder, &images[2], &images[3], &blit, 1, VK_FILTER_NEAREST));
  clearBuffer();
  CHECK_OK(renderscale_vk_recorder_readback(recorder, &images[3], gpu.buffer, &all, 1));
  endFrame();
  CHECK(holdsPositions(1));
}

static void aPictureGoesThroughSamplesAndBack(void) {
  const VkBufferImageCopy all = {.imageSubresource = kColor, .imageExtent = kSize};
  const VkImageCopy copy = {kColor, .dstSubresource = kColor, .extent = kSize};
  const renderscale_texture_id from = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const renderscale_texture_id samples = createTarget(2, VK_SAMPLE_COUNT_4_BIT);
  const renderscale_texture_id to = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const renderscale_vk_image images[] = {imageOf(samples), imageOf(to)};
  const VkImageCopy quarter = {kColor, .dstSubresource = kColor, .extent = {kWidth / 2, kHeight / 2, 1}};
  writePositions();
  CHECK_OK(renderscale_vk_textures_set_name(textures, samples, "samples"));
  CHECK_OK(renderscale_vk_textures_upload(textures, recorder, gpu.buffer, from, &all, 1));
  CHECK_MISUSE(renderscale_vk_textures_copy_samples(textures, recorder, from, samples, &copy, 1, 2), "no way to copy");
  CHECK_OK(renderscale_vk_textures_copy_samples(textures, recorder, from, samples, &copy, 1,
                                                RENDERSCALE_VK_SAMPLES_SIDE_BY_SIDE));
  CHECK_OK(renderscale_vk_recorder_copy_samples(recorder, &images[0], &images[1], &quarter, 1,
                                                RENDERSCALE_VK_SAMPLES_SIDE_BY_SIDE));
  readHostTexels(to);
  CHECK(holdsPositions(2));

  VkImageView view = VK_NULL_HANDLE;
  CHECK_OK(renderscale_vk_textures_cover(textures, recorder, to, images[1].resolution, &view));
  CHECK(view == renderscale_vk_textures_view(textures, to));
  CHECK(renderscale_vk_covering(images[1].resolution, (renderscale_extent){4, 3}).host.height == 6);
  CHECK_MISUSE(renderscale_vk_recorder_copy_occlusion_results(recorder, images[1].resolution,
                                                              &(renderscale_vk_query_results){0}),
               "pool");
}

static void aClearedTargetResolves(void) {
  const VkImageResolve all = {kColor, .dstSubresource = kColor, .extent = kSize};
  const renderscale_texture_id samples = createTarget(2, VK_SAMPLE_COUNT_4_BIT);
  const renderscale_texture_id first = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const renderscale_texture_id second = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  CHECK_OK(renderscale_vk_textures_clear(textures, recorder, samples, &(VkClearValue){{{0, 1, 0, 0}}}));
  CHECK_OK(renderscale_vk_textures_resolve(textures, recorder, samples, first, &all, 1));
  readHostTexels(first);
  CHECK(gpu.mapped[4 * kWidth * kHeight - 1] == 0xff00);

  const renderscale_vk_image from = imageOf(samples);
  const renderscale_vk_image to = imageOf(second);
  const VkClearAttachment red = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 0, 0, 0}}}};
  beginRendering(&gpu, renderscale_vk_textures_view(textures, samples), (VkExtent2D){2 * kWidth, 2 * kHeight});
  CHECK_OK(renderscale_vk_recorder_clear_attachments(recorder, from.resolution, &red, 1,
                                                     &(VkClearRect){{{0, 0}, {3, 1}}, 0, 1}, 1));
  vkCmdEndRendering(gpu.commands);
  barrier(&gpu);
  CHECK_OK(renderscale_vk_recorder_resolve(recorder, &from, &to, &all, 1));
  readHostTexels(second);
  CHECK(gpu.mapped[5] == 0xff && gpu.mapped[6] == 0xff00);
}

static void theOutputFilterFitsAPictureToAWindow(void) {
  const renderscale_texture_id screen = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const renderscale_texture_id window = createTarget(1, VK_SAMPLE_COUNT_1_BIT);
  const VkBufferImageCopy all = {.imageSubresource = kColor, .imageExtent = kSize};
  renderscale_decision decision = {.structSize = sizeof decision};
  writePositions();
  CHECK_OK(renderscale_vk_textures_upload(textures, recorder, gpu.buffer, screen, &all, 1));
  CHECK_OK(renderscale_vk_textures_touch(textures, recorder, screen, RENDERSCALE_TOUCH_GPU_READ, &decision));

  const renderscale_vk_output_target target = {sizeof target, .format = VK_FORMAT_R8G8B8A8_UNORM};
  const renderscale_vk_picture picture = {sizeof picture, renderscale_vk_textures_view(textures, screen),
                                          decision.target, .flipY = true};
  const VkRect2D whole = {{0, 0}, {kWidth, kHeight}};
  renderscale_vk_output* output = NULL;
  CHECK_OK(renderscale_vk_output_create(context, &target, &output));
  beginRendering(&gpu, renderscale_vk_textures_view(textures, window), whole.extent);
  CHECK_MISUSE(renderscale_vk_output_draw(output, recorder, &picture, whole, 5), "no kind of filter");
  renderscale_vk_filter_options sharp = {sizeof sharp, RENDERSCALE_VK_FILTER_SHARP, 2, true};
  CHECK_MISUSE(renderscale_vk_output_draw_with(output, recorder, &picture, whole, &sharp), "sharpness");
  sharp.sharpness = 1;
  CHECK_OK(renderscale_vk_output_draw_with(output, recorder, &picture, whole, &sharp));
  CHECK_OK(renderscale_vk_output_draw(output, recorder, &picture, whole, RENDERSCALE_VK_FILTER_AREA));
  vkCmdEndRendering(gpu.commands);
  readHostTexels(window);
  CHECK((gpu.mapped[9] & 0xffff) == position(9, kHeight - 1));
  renderscale_vk_output_destroy(output);
}

static void aHostCanWriteItsOwnDescriptors(void) {
  const renderscale_resolution target = {{kWidth, kHeight}, {2 * kWidth, 3 * kHeight}};
  const renderscale_table_entry entry = renderscale_image_entry(target);
  VkDescriptorBufferInfo table;
  CHECK_OK(renderscale_vk_recorder_write_table(recorder, &entry, 1, &table));
  CHECK(table.range >= sizeof entry);

  // Entry 0, which gets the native counts, is in the buffer's second 16 bytes.
  const renderscale_vk_buffer_slice native = {gpu.buffer, 0};
  const renderscale_vk_buffer_slice entries = {gpu.buffer, 16};
  renderscale_vk_buffer_slice host;
  renderscale_table_entry completed;
  memcpy(gpu.mapped, &(renderscale_groups){5, 7, 1}, sizeof(renderscale_groups));
  CHECK_OK(
      renderscale_vk_recorder_scale_indirect(recorder, RENDERSCALE_DISPATCH_SCALED, target, native, entries, &host));
  endFrame();
  memcpy(&completed, gpu.mapped + 4, sizeof completed);
  CHECK(host.buffer != gpu.buffer && completed.nativeWidth == 5 && completed.nativeHeight == 7);

  CHECK(renderscale_vk_host_viewport(target, (VkViewport){0, 0, 4, 4, 0, 1}).height == 12);
  CHECK(renderscale_vk_host_rect(target, (VkRect2D){{1, 1}, {4, 4}}).offset.y == 3);
  CHECK(renderscale_vk_context_line_width(context, target, 1) == 1);  // wide lines are off
}

static void texturesCanBeViewedJoinedAndDestroyed(void) {
  const renderscale_texture_id parent = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const renderscale_texture_id other = createTarget(2, VK_SAMPLE_COUNT_1_BIT);
  const VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = VK_FORMAT_R8G8B8A8_UNORM,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  renderscale_texture_id view;
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_vk_textures_create_view(textures, parent, &info, &view));
  CHECK_OK(renderscale_vk_textures_alias(textures, parent, other));
  CHECK_OK(renderscale_vk_textures_make_view(textures, recorder, other, parent, 0, 0));
  CHECK(imageOf(other).handle == imageOf(view).handle);
  CHECK_OK(renderscale_vk_textures_override_size(textures, parent, (renderscale_extent){kWidth / 2, kHeight / 2}));
  CHECK_OK(renderscale_vk_textures_touch(textures, recorder, view, RENDERSCALE_TOUCH_GPU_READ, &decision));
  CHECK(decision.target.host.width == kWidth / 2);
  CHECK_OK(renderscale_vk_textures_set_layout(textures, parent, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL));
  CHECK(imageOf(parent).layout == VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);

  int retired = 0;
  CHECK_OK(renderscale_vk_textures_destroy_texture(textures, parent));
  CHECK_MISUSE(renderscale_vk_textures_destroy_texture(textures, view), "renderscale_vk_textures_destroy_texture: ");
  CHECK_OK(renderscale_vk_context_retire(context, count, &retired));
  CHECK(retired == 0);
  endFrame();
  CHECK(retired == 1);
}

static void aWholePassReadsAnArray(void) {
  const renderscale_attachment target = {createTexture(VK_SAMPLE_COUNT_1_BIT), false};
  const renderscale_texture_id element = createTarget(3, VK_SAMPLE_COUNT_1_BIT);
  CHECK_OK(renderscale_vk_textures_alias(textures, target.texture, element));
  CHECK_OK(renderscale_vk_textures_unalias(textures, target.texture, element));
  renderscale_bound_array array = {0, 0, 0};
  CHECK_OK(renderscale_vk_textures_create_array(textures, &array.array));
  CHECK_OK(renderscale_vk_textures_set_element(textures, recorder, array.array, 9, element));
  const renderscale_pass pass = {sizeof pass, &target, 1, .arrays = &array, .arrayCount = 1};
  const renderscale_pass* draw = &pass;
  renderscale_decision decision = {.structSize = sizeof decision};
  renderscale_decision* out = &decision;
  CHECK_OK(renderscale_vk_textures_prepare_all(textures, recorder, &draw, 1, &out));
  CHECK(decision.elementCount == 1 && decision.elements->index == 9 &&
        decision.elements->resolution.host.width == 3 * kWidth);
  CHECK_OK(renderscale_vk_textures_destroy_array(textures, array.array));

  VkViewport viewport = {0, 0, kWidth, kHeight, 0, 1};
  CHECK_OK(renderscale_vk_context_viewport(context, decision.target, viewport, &viewport));
  CHECK(viewport.width == 2 * kWidth);
  viewport.width = 1e6F;
  CHECK_MISUSE(renderscale_vk_context_viewport(context, decision.target, viewport, &viewport), "too large");
  const renderscale_rect texel = {0, 0, 1, 1};
  CHECK_OK(renderscale_vk_textures_touch_regions(textures, recorder, target.texture, RENDERSCALE_TOUCH_READBACK, &texel,
                                                 1, &decision));
  CHECK(decision.target.host.width == 2 * kWidth);
}

static void thePolicyGetsTheDevicesLimits(void) {
  const VkImageCreateInfo image = imageInfo(VK_SAMPLE_COUNT_4_BIT);
  renderscale_texture_info info = {.structSize = sizeof info};
  renderscale_policy_options options = {.structSize = sizeof options};
  CHECK_OK(renderscale_vk_texture_info(&image, &info));
  CHECK(info.size.height == kHeight && info.samples == 4 && info.texels == RENDERSCALE_TEXELS_COLOR);
  CHECK_OK(renderscale_vk_context_policy_options(context, &options));
  CHECK(options.maxSide >= 4096 && options.memoryBudget > 0);
  CHECK(renderscale_policy_scale(renderscale_vk_textures_policy(textures)).x == 2);
  CHECK_OK(renderscale_vk_textures_set_memory_budget(textures, 0));
  CHECK(imageOf(createTarget(2, VK_SAMPLE_COUNT_1_BIT)).resolution.host.width == kWidth);
  endFrame();
}

static void misuseIsNamed(void) {
  renderscale_vk_context* other = NULL;
  const renderscale_vk_context_options half = {sizeof half, .release = release};
  renderscale_vk_image image = {.structSize = sizeof image};
  CHECK_MISUSE(renderscale_vk_context_create(&gpu.device, &half, &other), "all three functions");
  CHECK_MISUSE(renderscale_vk_context_create(NULL, NULL, &other), "device is null");
  CHECK_MISUSE(renderscale_vk_recorder_convert(recorder, &image, &image), "from has a side of 0");
  image.samples = 3;
  CHECK_MISUSE(renderscale_vk_recorder_convert(recorder, &image, &image), "count of samples");
  CHECK_MISUSE(renderscale_vk_textures_copy(textures, recorder, lastChanged, lastChanged, NULL, 1), "regions is null");
  CHECK(other == NULL);
}

int main(void) {
  const renderscale_vk_context_options options = {sizeof options, .bindImage = bindImage, .bindBuffer = bindBuffer,
                                                  .release = release, .user = &liveAllocations};
  const renderscale_vk_textures_options callbacks = {sizeof callbacks, NULL, count, noteChange, &renderPassesLeft};
  gpu = openGpu();
  CHECK_OK(renderscale_vk_context_create(&gpu.device, &options, &context));
  CHECK_OK(renderscale_vk_recorder_create(context, &recorder));
  CHECK_OK(renderscale_vk_textures_create(context, &callbacks, &textures));
  CHECK_OK(renderscale_vk_textures_set_scale(textures, (renderscale_scale){2, 2}));
  CHECK_OK(renderscale_vk_recorder_begin(recorder, gpu.commands));

  aPatchedKernelFillsTheScaledImage(/*indirect=*/false);
  aPatchedKernelFillsTheScaledImage(/*indirect=*/true);
  aPictureSurvivesEveryTransferBetweenTextures();
  aPictureGoesThroughSamplesAndBack();
  aClearedTargetResolves();
  theOutputFilterFitsAPictureToAWindow();
  aHostCanWriteItsOwnDescriptors();
  texturesCanBeViewedJoinedAndDestroyed();
  aWholePassReadsAnArray();
  thePolicyGetsTheDevicesLimits();
  misuseIsNamed();

  CHECK(liveAllocations > 0);
  renderscale_vk_textures_destroy(textures);
  renderscale_vk_recorder_destroy(recorder);
  renderscale_vk_context_destroy(context);
  CHECK(liveAllocations == 0);
  closeGpu(&gpu);
}

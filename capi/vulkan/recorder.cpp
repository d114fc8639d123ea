#include "capi/vulkan/handles.hpp"

using namespace renderscale;
using namespace renderscale::capi;
using namespace renderscale::vulkan;

namespace renderscale::capi {

TWIN_OF(renderscale_vk_buffer_slice, BufferSlice)
TWIN_OF(renderscale_vk_query_results, QueryResults)

template <>
const char* flaw(const renderscale_vk_image& image) {
  if (image.samples > VK_SAMPLE_COUNT_64_BIT || std::popcount(image.samples) > 1)
    return "has an impossible count of samples";
  return flaw(image.resolution);
}

}  // namespace renderscale::capi

namespace {

Image unwrapImage(const renderscale_vk_image& image) {
  constexpr Image kDefaults;
  return {.handle = image.handle,
          .format = image.format,
          .resolution = unwrap(image.resolution),
          .layout = orDefault(image.layout, kDefaults.layout),
          .levels = orDefault(image.levels, kDefaults.levels),
          .layers = orDefault(image.layers, kDefaults.layers),
          .samples = orDefault(static_cast<VkSampleCountFlagBits>(image.samples), kDefaults.samples),
          .depth = image.depth};
}

PipelineLayout unwrapLayout(renderscale_vk_layout layout) {
  return {layout.handle, orDefault(layout.pushConstantStages, PipelineLayout().pushConstantStages)};
}

}  // namespace

VkResult renderscale_vk_recorder_create(renderscale_vk_context* context, renderscale_vk_recorder** recorder) try {
  REQUIRE_VALID(context, recorder);
  *recorder = new renderscale_vk_recorder{Recorder(*unwrap(context))};
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

void renderscale_vk_recorder_destroy(renderscale_vk_recorder* recorder) { delete recorder; }

VkResult renderscale_vk_recorder_begin(renderscale_vk_recorder* recorder, VkCommandBuffer commands) try {
  REQUIRE_VALID(recorder, commands);
  recorder->recorder.begin(commands);
  return VK_SUCCESS;
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_convert(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                         const renderscale_vk_image* to) try {
  REQUIRE_VALID(recorder, from, to);
  return codeOf(__func__, recorder->recorder.convert(unwrapImage(*from), unwrapImage(*to)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_copy(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                      const renderscale_vk_image* to, const VkImageCopy* regions,
                                      size_t regionCount) try {
  REQUIRE_VALID(recorder, from, to);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, recorder->recorder.copy(unwrapImage(*from), unwrapImage(*to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_copy_samples(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                              const renderscale_vk_image* to, const VkImageCopy* regions,
                                              size_t regionCount, renderscale_vk_samples samples) try {
  REQUIRE_VALID(recorder, from, to);
  REQUIRE_ARRAY(regions, regionCount);
  REQUIRE_SAMPLES(samples);
  return codeOf(__func__, recorder->recorder.copy(unwrapImage(*from), unwrapImage(*to), {regions, regionCount},
                                                  static_cast<Samples>(samples)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_copy_occlusion_results(renderscale_vk_recorder* recorder,
                                                        renderscale_resolution target,
                                                        const renderscale_vk_query_results* results) try {
  REQUIRE_VALID(recorder, target, results);
  return codeOf(__func__, recorder->recorder.copyOcclusionResults(unwrap(target), unwrap(*results)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_blit(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                      const renderscale_vk_image* to, const VkImageBlit* regions, size_t regionCount,
                                      VkFilter filter) try {
  REQUIRE_VALID(recorder, from, to);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__,
                recorder->recorder.blit(unwrapImage(*from), unwrapImage(*to), {regions, regionCount}, filter));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_resolve(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                         const renderscale_vk_image* to, const VkImageResolve* regions,
                                         size_t regionCount) try {
  REQUIRE_VALID(recorder, from, to);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, recorder->recorder.resolve(unwrapImage(*from), unwrapImage(*to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_upload(renderscale_vk_recorder* recorder, VkBuffer from,
                                        const renderscale_vk_image* to, const VkBufferImageCopy* regions,
                                        size_t regionCount) try {
  REQUIRE_VALID(recorder, to);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, recorder->recorder.upload(from, unwrapImage(*to), {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_readback(renderscale_vk_recorder* recorder, const renderscale_vk_image* from,
                                          VkBuffer to, const VkBufferImageCopy* regions, size_t regionCount) try {
  REQUIRE_VALID(recorder, from);
  REQUIRE_ARRAY(regions, regionCount);
  return codeOf(__func__, recorder->recorder.readback(unwrapImage(*from), to, {regions, regionCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_clear_attachments(renderscale_vk_recorder* recorder, renderscale_resolution target,
                                                   const VkClearAttachment* attachments, size_t attachmentCount,
                                                   const VkClearRect* rects, size_t rectCount) try {
  REQUIRE_VALID(recorder, target);
  REQUIRE_ARRAY(attachments, attachmentCount);
  REQUIRE_ARRAY(rects, rectCount);
  return codeOf(__func__, recorder->recorder.clearAttachments(unwrap(target), {attachments, attachmentCount},
                                                              {rects, rectCount}));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_bind_tables(renderscale_vk_recorder* recorder, renderscale_vk_layout layout,
                                             const renderscale_pass* pass, const renderscale_decision* decision) try {
  REQUIRE_VALID(recorder, pass, decision);
  return codeOf(__func__, recorder->recorder.bindTables(unwrapLayout(layout), unwrap(*pass),
                                                        assign(recorder->decision, *decision)));
}
CATCH_EXHAUSTION

uint64_t renderscale_vk_recorder_tables_revision(const renderscale_vk_recorder* recorder) {
  REQUIRE_VALID(recorder);
  return recorder->recorder.tablesRevision();
}

VkResult renderscale_vk_recorder_dispatch(renderscale_vk_recorder* recorder, renderscale_vk_layout layout,
                                          const renderscale_pass* pass, const renderscale_decision* decision,
                                          renderscale_groups native) try {
  REQUIRE_VALID(recorder, pass, decision);
  return codeOf(__func__, recorder->recorder.dispatch(unwrapLayout(layout), unwrap(*pass),
                                                      assign(recorder->decision, *decision), unwrap(native)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_dispatch_indirect(renderscale_vk_recorder* recorder, renderscale_vk_layout layout,
                                                   const renderscale_pass* pass, const renderscale_decision* decision,
                                                   renderscale_vk_buffer_slice native, void (*bindKernel)(void* user),
                                                   void* user) try {
  REQUIRE_VALID(recorder, pass, decision);
  REQUIRE(bindKernel != nullptr, "bindKernel is null");
  return codeOf(__func__, recorder->recorder.dispatchIndirect(unwrapLayout(layout), unwrap(*pass),
                                                              assign(recorder->decision, *decision), unwrap(native),
                                                              withUser(bindKernel, user)));
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_write_table(renderscale_vk_recorder* recorder, const renderscale_table_entry* table,
                                             size_t entryCount, VkDescriptorBufferInfo* copy) try {
  REQUIRE_VALID(recorder, copy);
  REQUIRE_ARRAY(table, entryCount);
  return codeOf(__func__, recorder->recorder.writeTable({unwrap(table), entryCount}),
                [&](VkDescriptorBufferInfo written) { *copy = written; });
}
CATCH_EXHAUSTION

VkResult renderscale_vk_recorder_scale_indirect(renderscale_vk_recorder* recorder, renderscale_dispatch rule,
                                                renderscale_resolution target, renderscale_vk_buffer_slice native,
                                                renderscale_vk_buffer_slice table,
                                                renderscale_vk_buffer_slice* host) try {
  REQUIRE_VALID(recorder, target, host);
  REQUIRE(isDispatch(rule), "rule is no kind of dispatch");
  return codeOf(
      __func__,
      recorder->recorder.scaleIndirect(static_cast<Dispatch>(rule), unwrap(target), unwrap(native), unwrap(table)),
      [&](BufferSlice scaled) { *host = wrap(scaled); });
}
CATCH_EXHAUSTION

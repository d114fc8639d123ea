// Scaled images, and Vulkan commands in native units. Nothing here submits. The headers in vulkan/ say which layouts,
// usage flags and barriers each command needs, and which state it overwrites.
#pragma once

#include <vulkan/vulkan_core.h>

#include <renderscale/c/policy.h>

/// What the Vulkan parts return for a bad argument, or another broken rule. Every negative code sets the last error.
#define RENDERSCALE_VK_MISUSE VK_ERROR_VALIDATION_FAILED_EXT

/// The host's own objects, of Vulkan 1.1 or later. They must outlive whatever is made from them.
typedef struct renderscale_vk_device {
  PFN_vkGetInstanceProcAddr getInstanceProcAddr;  ///< the library links no loader
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice handle;
} renderscale_vk_device;

// The context: the device, memory, and the count of frames by which old objects are destroyed.

typedef struct renderscale_vk_allocation {
  uint64_t handle;  ///< the allocator's own, such as a VmaAllocation
  void* mapped;     ///< for a mapped buffer
} renderscale_vk_allocation;

typedef struct renderscale_vk_context_options {
  size_t structSize;
  bool wideLines;  ///< whether the host has enabled this feature
  /// The host's allocator: all three functions or none. They allocate and bind, on any thread that uses the library.
  /// Mapped memory must be host-coherent. By default, small images share blocks of memory.
  VkResult (*bindImage)(void* user, VkImage image, renderscale_vk_allocation* allocation);
  VkResult (*bindBuffer)(void* user, VkBuffer buffer, bool mapped, renderscale_vk_allocation* allocation);
  void (*release)(void* user, const renderscale_vk_allocation* allocation);
  void* user;
  /// A promise to end conditional rendering before every transfer and conversion, which can then use shaders.
  bool transfersAreUnconditional;
  bool noLargePoints;  ///< the host has not enabled that feature, so points keep their size in host pixels
} renderscale_vk_context_options;

/// The descriptor set that holds nothing but a pipeline's scale tables.
typedef struct renderscale_vk_table_set {
  uint32_t index;                ///< its place in the pipeline layout
  VkDescriptorSetLayout layout;  ///< the context's; null if the shaders need no such set
} renderscale_vk_table_set;

/// Thread-safe. All that is recorded through it must go to one queue. Destroy it last, when that queue is idle.
typedef struct renderscale_vk_context renderscale_vk_context;

/// The options may be null.
RENDERSCALE_C_API VkResult renderscale_vk_context_create(const renderscale_vk_device* device,
                                                         const renderscale_vk_context_options* options,
                                                         renderscale_vk_context** context);
RENDERSCALE_C_API void renderscale_vk_context_destroy(renderscale_vk_context* context);
/// Call it every frame, between command buffers, with the host's own count of frames or submissions.
RENDERSCALE_C_API VkResult renderscale_vk_context_advance(renderscale_vk_context* context, uint64_t current,
                                                          uint64_t firstUnfinished);
/// Calls the function once the current frame has finished: for the host's own old images and framebuffers.
RENDERSCALE_C_API VkResult renderscale_vk_context_retire(renderscale_vk_context* context, void (*destroy)(void* user),
                                                         void* user);
/// For the layout of a pipeline whose tables a recorder is to bind.
RENDERSCALE_C_API VkResult renderscale_vk_context_table_set(renderscale_vk_context* context,
                                                            const renderscale_report* const* shaders,
                                                            size_t shaderCount, renderscale_vk_table_set* set);
/// Sets maxSide and maxGroups to the device's limits, and memoryBudget to half of its free memory.
RENDERSCALE_C_API VkResult renderscale_vk_context_policy_options(const renderscale_vk_context* context,
                                                                 renderscale_policy_options* options);
/// For vkCmdSetLineWidth, within what the device allows.
RENDERSCALE_C_API float renderscale_vk_context_line_width(const renderscale_vk_context* context,
                                                          renderscale_resolution target, float native);
/// As renderscale_vk_host_viewport(), but a misuse if the result is past the device's limits.
RENDERSCALE_C_API VkResult renderscale_vk_context_viewport(const renderscale_vk_context* context,
                                                           renderscale_resolution target, VkViewport native,
                                                           VkViewport* host);

/// What the policy needs to know of an image with this native size.
RENDERSCALE_C_API VkResult renderscale_vk_texture_info(const VkImageCreateInfo* image, renderscale_texture_info* info);
RENDERSCALE_C_API VkViewport renderscale_vk_host_viewport(renderscale_resolution target, VkViewport native);
/// For scissors and render areas. Below scale 1, a small one can become empty.
RENDERSCALE_C_API VkRect2D renderscale_vk_host_rect(renderscale_resolution target, VkRect2D native);
/// For the image of a fragment shading rate or density attachment: its two sizes, if it is to cover this target.
RENDERSCALE_C_API renderscale_resolution renderscale_vk_covering(renderscale_resolution target,
                                                                 renderscale_extent native);

// The recorder: commands on the host's own images, into its own command buffer.

typedef struct renderscale_vk_image {
  size_t structSize;
  VkImage handle;
  VkFormat format;
  renderscale_resolution resolution;  ///< of level 0
  VkImageLayout layout;               ///< the one that it is in; GENERAL by default
  uint32_t levels, layers, samples;   ///< 1 by default
  uint32_t depth;                     ///< of a 3D image; 0 for any other
} renderscale_vk_image;

typedef struct renderscale_vk_buffer_slice {
  VkBuffer buffer;
  VkDeviceSize offset;
} renderscale_vk_buffer_slice;

typedef struct renderscale_vk_layout {
  VkPipelineLayout handle;
  VkShaderStageFlags pushConstantStages;  ///< of the range that holds the table, if one does; 0 stands for ALL
} renderscale_vk_layout;

/// What a copy does between images whose counts of samples differ.
typedef uint32_t renderscale_vk_samples;
enum {
  RENDERSCALE_VK_SAMPLES_FIRST,        ///< texel for texel: it reads sample 0, and writes all samples alike
  RENDERSCALE_VK_SAMPLES_SIDE_BY_SIDE  ///< 2, 4, 8 or 16 samples are 2x1, 2x2, 4x2 or 4x4 texels, row by row
};

/// The arguments of vkCmdCopyQueryPoolResults.
typedef struct renderscale_vk_query_results {
  VkQueryPool pool;
  uint32_t first, count;
  renderscale_vk_buffer_slice to;
  VkDeviceSize stride;
  VkQueryResultFlags flags;
} renderscale_vk_query_results;

/// Keep one for each thread that records.
typedef struct renderscale_vk_recorder renderscale_vk_recorder;

RENDERSCALE_C_API VkResult renderscale_vk_recorder_create(renderscale_vk_context* context,
                                                          renderscale_vk_recorder** recorder);
RENDERSCALE_C_API void renderscale_vk_recorder_destroy(renderscale_vk_recorder* recorder);
/// Call it after vkBeginCommandBuffer, and again if the host's own binds have disturbed the tables.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_begin(renderscale_vk_recorder* recorder, VkCommandBuffer commands);

/// Copies all levels and layers between two sizes of one texture.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_convert(renderscale_vk_recorder* recorder,
                                                           const renderscale_vk_image* from,
                                                           const renderscale_vk_image* to);
/// This and the next five stand in for the Vulkan commands that they are named after. Buffers hold native texels.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_copy(renderscale_vk_recorder* recorder,
                                                        const renderscale_vk_image* from,
                                                        const renderscale_vk_image* to, const VkImageCopy* regions,
                                                        size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_recorder_blit(renderscale_vk_recorder* recorder,
                                                        const renderscale_vk_image* from,
                                                        const renderscale_vk_image* to, const VkImageBlit* regions,
                                                        size_t regionCount, VkFilter filter);
RENDERSCALE_C_API VkResult renderscale_vk_recorder_resolve(renderscale_vk_recorder* recorder,
                                                           const renderscale_vk_image* from,
                                                           const renderscale_vk_image* to,
                                                           const VkImageResolve* regions, size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_recorder_upload(renderscale_vk_recorder* recorder, VkBuffer from,
                                                          const renderscale_vk_image* to,
                                                          const VkBufferImageCopy* regions, size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_recorder_readback(renderscale_vk_recorder* recorder,
                                                            const renderscale_vk_image* from, VkBuffer to,
                                                            const VkBufferImageCopy* regions, size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_recorder_clear_attachments(renderscale_vk_recorder* recorder,
                                                                     renderscale_resolution target,
                                                                     const VkClearAttachment* attachments,
                                                                     size_t attachmentCount, const VkClearRect* rects,
                                                                     size_t rectCount);
/// A copy that says what becomes of samples. The plain one takes RENDERSCALE_VK_SAMPLES_FIRST.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_copy_samples(renderscale_vk_recorder* recorder,
                                                                const renderscale_vk_image* from,
                                                                const renderscale_vk_image* to,
                                                                const VkImageCopy* regions, size_t regionCount,
                                                                renderscale_vk_samples samples);
/// In native samples, for queries that were drawn at this resolution.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_copy_occlusion_results(renderscale_vk_recorder* recorder,
                                                                          renderscale_resolution target,
                                                                          const renderscale_vk_query_results* results);

/// Binds the table set, or writes the table's push constants. Call it for pipelines with no table too.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_bind_tables(renderscale_vk_recorder* recorder,
                                                               renderscale_vk_layout layout,
                                                               const renderscale_pass* pass,
                                                               const renderscale_decision* decision);
/// While this stays the same, so do the bound tables.
RENDERSCALE_C_API uint64_t renderscale_vk_recorder_tables_revision(const renderscale_vk_recorder* recorder);
/// Binds the table and launches the groups that the kernel's report asks for.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_dispatch(renderscale_vk_recorder* recorder,
                                                            renderscale_vk_layout layout, const renderscale_pass* pass,
                                                            const renderscale_decision* decision,
                                                            renderscale_groups native);
/// Scales the arguments, calls `bindKernel` for the host to bind its pipeline, sets and push constants, and dispatches.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_dispatch_indirect(renderscale_vk_recorder* recorder,
                                                                     renderscale_vk_layout layout,
                                                                     const renderscale_pass* pass,
                                                                     const renderscale_decision* decision,
                                                                     renderscale_vk_buffer_slice native,
                                                                     void (*bindKernel)(void* user), void* user);

/// For hosts that write descriptors themselves: a copy of the table, which lasts until the current frame has finished.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_write_table(renderscale_vk_recorder* recorder,
                                                               const renderscale_table_entry* table, size_t entryCount,
                                                               VkDescriptorBufferInfo* copy);
/// Likewise: gives the host's arguments for native ones, and completes entry 0 of a table.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_scale_indirect(
    renderscale_vk_recorder* recorder, renderscale_dispatch rule, renderscale_resolution target,
    renderscale_vk_buffer_slice native, renderscale_vk_buffer_slice table, renderscale_vk_buffer_slice* host);

// Textures: images that the library owns and resizes by itself.

typedef struct renderscale_vk_textures_options {
  size_t structSize;
  /// May be null. Here its defaults are those of renderscale_vk_context_policy_options().
  const renderscale_policy_options* policy;
  /// Called before anything is recorded, for the host to end its render pass.
  void (*leaveRenderPass)(void* user);
  /// Called for each texture and view that has new handles. It may call only functions that take const textures.
  void (*handlesChanged)(void* user, renderscale_texture_id texture);
  void* user;
} renderscale_vk_textures_options;

/// For one thread at a time. Commands must reach the queue in the order of the calls that recorded them.
typedef struct renderscale_vk_textures renderscale_vk_textures;

/// The options may be null.
RENDERSCALE_C_API VkResult renderscale_vk_textures_create(renderscale_vk_context* context,
                                                          const renderscale_vk_textures_options* options,
                                                          renderscale_vk_textures** textures);
RENDERSCALE_C_API void renderscale_vk_textures_destroy(renderscale_vk_textures* textures);

RENDERSCALE_C_API VkResult renderscale_vk_textures_set_scale(renderscale_vk_textures* textures,
                                                             renderscale_scale scale);
/// A null scale ends the override.
RENDERSCALE_C_API VkResult renderscale_vk_textures_override_scale(renderscale_vk_textures* textures,
                                                                  renderscale_texture_id texture,
                                                                  const renderscale_scale* scale);
RENDERSCALE_C_API VkResult renderscale_vk_textures_override_size(renderscale_vk_textures* textures,
                                                                 renderscale_texture_id texture,
                                                                 renderscale_extent host);
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_memory_budget(renderscale_vk_textures* textures, uint64_t bytes);
/// Once for each of the guest's frames.
RENDERSCALE_C_API VkResult renderscale_vk_textures_end_frame(renderscale_vk_textures* textures);
/// For renderscale_policy_state(), renderscale_policy_holds() and the like.
RENDERSCALE_C_API const renderscale_policy* renderscale_vk_textures_policy(const renderscale_vk_textures* textures);

/// The image is allocated at its first use, and kept in `layout`. What the info points to is copied.
RENDERSCALE_C_API VkResult renderscale_vk_textures_create_texture(renderscale_vk_textures* textures,
                                                                  const VkImageCreateInfo* info, VkImageLayout layout,
                                                                  uint64_t tag, renderscale_texture_id* texture);
/// The info's image is ignored, and its range counts from the parent's.
RENDERSCALE_C_API VkResult renderscale_vk_textures_create_view(renderscale_vk_textures* textures,
                                                               renderscale_texture_id parent,
                                                               const VkImageViewCreateInfo* info,
                                                               renderscale_texture_id* view);
RENDERSCALE_C_API VkResult renderscale_vk_textures_alias(renderscale_vk_textures* textures, renderscale_texture_id a,
                                                         renderscale_texture_id b);
RENDERSCALE_C_API VkResult renderscale_vk_textures_unalias(renderscale_vk_textures* textures, renderscale_texture_id a,
                                                           renderscale_texture_id b);
RENDERSCALE_C_API VkResult renderscale_vk_textures_create_array(renderscale_vk_textures* textures,
                                                                renderscale_array_id* array);
/// Allocates the texture's image, so that its view can go into the element's descriptor.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_element(renderscale_vk_textures* textures,
                                                               renderscale_vk_recorder* recorder,
                                                               renderscale_array_id array, uint32_t index,
                                                               renderscale_texture_id texture);
RENDERSCALE_C_API VkResult renderscale_vk_textures_destroy_array(renderscale_vk_textures* textures,
                                                                 renderscale_array_id array);
/// Moves a texture's content into the parent, at that level and layer, and makes it a view of that.
RENDERSCALE_C_API VkResult renderscale_vk_textures_make_view(renderscale_vk_textures* textures,
                                                             renderscale_vk_recorder* recorder,
                                                             renderscale_texture_id texture,
                                                             renderscale_texture_id parent, uint32_t level,
                                                             uint32_t layer);
/// A texture takes its views along. The handles last until the current frame has finished.
RENDERSCALE_C_API VkResult renderscale_vk_textures_destroy_texture(renderscale_vk_textures* textures,
                                                                   renderscale_texture_id texture);
/// For hosts that move images between layouts: all of the texture's image is now in this one.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_layout(renderscale_vk_textures* textures,
                                                              renderscale_texture_id texture, VkImageLayout layout);
/// Null before the first use. Ask after preparing a pass, which may replace images.
RENDERSCALE_C_API VkImageView renderscale_vk_textures_view(const renderscale_vk_textures* textures,
                                                           renderscale_texture_id texture);
/// Of a view, the whole image that it looks into. Its handle is null where there is none.
RENDERSCALE_C_API VkResult renderscale_vk_textures_image(const renderscale_vk_textures* textures,
                                                         renderscale_texture_id texture, renderscale_vk_image* image);

/// Before a draw or dispatch. It records the decision's conversions.
RENDERSCALE_C_API VkResult renderscale_vk_textures_prepare(renderscale_vk_textures* textures,
                                                           renderscale_vk_recorder* recorder,
                                                           const renderscale_pass* pass,
                                                           renderscale_decision* decision);
/// For all draws of one render pass, with a decision for each.
RENDERSCALE_C_API VkResult renderscale_vk_textures_prepare_all(renderscale_vk_textures* textures,
                                                               renderscale_vk_recorder* recorder,
                                                               const renderscale_pass* const* draws, size_t drawCount,
                                                               renderscale_decision* const* decisions);
/// Before the host reads or writes the image with commands of its own.
RENDERSCALE_C_API VkResult renderscale_vk_textures_touch(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, renderscale_touch how,
                                                         renderscale_decision* decision);
RENDERSCALE_C_API VkResult renderscale_vk_textures_touch_regions(renderscale_vk_textures* textures,
                                                                 renderscale_vk_recorder* recorder,
                                                                 renderscale_texture_id texture, renderscale_touch how,
                                                                 const renderscale_rect* regions, size_t regionCount,
                                                                 renderscale_decision* decision);
/// For a fragment shading rate or density attachment: a view of its content at a size that covers the pass's target.
RENDERSCALE_C_API VkResult renderscale_vk_textures_cover(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, renderscale_resolution target,
                                                         VkImageView* view);
/// For debuggers, if VK_EXT_debug_utils is enabled.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_name(renderscale_vk_textures* textures,
                                                            renderscale_texture_id texture, const char* name);

/// These transfers are the recorder's, with barriers before and after. Levels and layers count from the view's.
RENDERSCALE_C_API VkResult renderscale_vk_textures_copy(renderscale_vk_textures* textures,
                                                        renderscale_vk_recorder* recorder, renderscale_texture_id from,
                                                        renderscale_texture_id to, const VkImageCopy* regions,
                                                        size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_textures_copy_samples(renderscale_vk_textures* textures,
                                                                renderscale_vk_recorder* recorder,
                                                                renderscale_texture_id from, renderscale_texture_id to,
                                                                const VkImageCopy* regions, size_t regionCount,
                                                                renderscale_vk_samples samples);
RENDERSCALE_C_API VkResult renderscale_vk_textures_blit(renderscale_vk_textures* textures,
                                                        renderscale_vk_recorder* recorder, renderscale_texture_id from,
                                                        renderscale_texture_id to, const VkImageBlit* regions,
                                                        size_t regionCount, VkFilter filter);
RENDERSCALE_C_API VkResult renderscale_vk_textures_resolve(renderscale_vk_textures* textures,
                                                           renderscale_vk_recorder* recorder,
                                                           renderscale_texture_id from, renderscale_texture_id to,
                                                           const VkImageResolve* regions, size_t regionCount);
RENDERSCALE_C_API VkResult renderscale_vk_textures_upload(renderscale_vk_textures* textures,
                                                          renderscale_vk_recorder* recorder, VkBuffer from,
                                                          renderscale_texture_id to, const VkBufferImageCopy* regions,
                                                          size_t regionCount);
/// `how` is one of the two kinds of readback.
RENDERSCALE_C_API VkResult renderscale_vk_textures_readback(renderscale_vk_textures* textures,
                                                            renderscale_vk_recorder* recorder,
                                                            renderscale_texture_id from, VkBuffer to,
                                                            const VkBufferImageCopy* regions, size_t regionCount,
                                                            renderscale_touch how);
/// All that the texture or view shows, with a value in its image's format.
RENDERSCALE_C_API VkResult renderscale_vk_textures_clear(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, const VkClearValue* value);

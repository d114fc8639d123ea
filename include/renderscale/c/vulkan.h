// Scaled images, and Vulkan commands in native units. Nothing here submits. The headers in vulkan/ say which layouts,
// usage flags and barriers each command needs, and which state it overwrites.
#pragma once

#include <vulkan/vulkan_core.h>

#include <renderscale/c/policy.h>

/// What the Vulkan parts return for a bad argument, or another broken rule. Every negative code sets the last error.
#define RENDERSCALE_VK_MISUSE VK_ERROR_VALIDATION_FAILED_EXT

/// Your own objects, of Vulkan 1.1 or later. They must outlive everything that is created from them.
typedef struct renderscale_vk_device {
  PFN_vkGetInstanceProcAddr getInstanceProcAddr;  ///< the library links no loader
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice handle;
} renderscale_vk_device;

// The context: the device, a memory allocator, and a frame counter that tells when old objects can be destroyed.

typedef struct renderscale_vk_allocation {
  uint64_t handle;  ///< the allocator's own, such as a VmaAllocation
  void* mapped;     ///< the address of a mapped buffer
} renderscale_vk_allocation;

typedef struct renderscale_vk_context_options {
  size_t structSize;
  bool wideLines;  ///< whether you have enabled this device feature
  /// Your own allocator: give all three functions or none. They allocate and bind, and may be called on any thread that
  /// uses the library. Mapped memory must be host-coherent. Without an allocator, small images share blocks of memory.
  VkResult (*bindImage)(void* user, VkImage image, renderscale_vk_allocation* allocation);
  VkResult (*bindBuffer)(void* user, VkBuffer buffer, bool mapped, renderscale_vk_allocation* allocation);
  void (*release)(void* user, const renderscale_vk_allocation* allocation);
  void* user;
  /// Set it to promise that you end conditional rendering before every transfer and conversion, which can then use
  /// shaders.
  bool transfersAreUnconditional;
  bool noLargePoints;  ///< set it if you have not enabled largePoints; points then don't grow with the scale
} renderscale_vk_context_options;

/// The descriptor set that holds nothing but a pipeline's scale tables.
typedef struct renderscale_vk_table_set {
  uint32_t index;                ///< its place in the pipeline layout
  VkDescriptorSetLayout layout;  ///< owned by the context; null if the shaders need no such set
} renderscale_vk_table_set;

/// A context is thread-safe. Everything that is recorded through it must go to one queue. Destroy it last, when that
/// queue is idle.
typedef struct renderscale_vk_context renderscale_vk_context;

/// The options may be null.
RENDERSCALE_C_API VkResult renderscale_vk_context_create(const renderscale_vk_device* device,
                                                         const renderscale_vk_context_options* options,
                                                         renderscale_vk_context** context);
RENDERSCALE_C_API void renderscale_vk_context_destroy(renderscale_vk_context* context);
/// Call it every frame, between command buffers, with your count of frames or submissions.
RENDERSCALE_C_API VkResult renderscale_vk_context_advance(renderscale_vk_context* context, uint64_t current,
                                                          uint64_t firstUnfinished);
/// Calls the function once the GPU has finished the current frame. Use it to destroy your old images and framebuffers.
RENDERSCALE_C_API VkResult renderscale_vk_context_retire(renderscale_vk_context* context, void (*destroy)(void* user),
                                                         void* user);
/// Gives the set that a pipeline's layout needs, so that a recorder can bind the scale tables of these shaders.
RENDERSCALE_C_API VkResult renderscale_vk_context_table_set(renderscale_vk_context* context,
                                                            const renderscale_report* const* shaders,
                                                            size_t shaderCount, renderscale_vk_table_set* set);
/// Sets maxSide and maxGroups to the device's limits, and memoryBudget to half of its free memory.
RENDERSCALE_C_API VkResult renderscale_vk_context_policy_options(const renderscale_vk_context* context,
                                                                 renderscale_policy_options* options);
/// The value for vkCmdSetLineWidth, clamped to what the device allows.
RENDERSCALE_C_API float renderscale_vk_context_line_width(const renderscale_vk_context* context,
                                                          renderscale_resolution target, float native);
/// Like renderscale_vk_host_viewport(), but it is a misuse if the result exceeds the device's limits.
RENDERSCALE_C_API VkResult renderscale_vk_context_viewport(const renderscale_vk_context* context,
                                                           renderscale_resolution target, VkViewport native,
                                                           VkViewport* host);

/// Describes an image for the policy. The size in the info is the native size.
RENDERSCALE_C_API VkResult renderscale_vk_texture_info(const VkImageCreateInfo* image, renderscale_texture_info* info);
RENDERSCALE_C_API VkViewport renderscale_vk_host_viewport(renderscale_resolution target, VkViewport native);
/// Converts a scissor or a render area to host units. Below scale 1, a small rectangle can become empty.
RENDERSCALE_C_API VkRect2D renderscale_vk_host_rect(renderscale_resolution target, VkRect2D native);
/// The size that a fragment shading rate or density attachment needs in order to cover this target.
RENDERSCALE_C_API renderscale_resolution renderscale_vk_covering(renderscale_resolution target,
                                                                 renderscale_extent native);

// The recorder: commands on your own images, into your own command buffer.

typedef struct renderscale_vk_image {
  size_t structSize;
  VkImage handle;
  VkFormat format;
  renderscale_resolution resolution;  ///< the sizes of level 0
  VkImageLayout layout;               ///< the layout that it is in now; GENERAL by default
  uint32_t levels, layers, samples;   ///< 1 by default
  uint32_t depth;                     ///< the depth of a 3D image; 0 for any other
} renderscale_vk_image;

typedef struct renderscale_vk_buffer_slice {
  VkBuffer buffer;
  VkDeviceSize offset;
} renderscale_vk_buffer_slice;

typedef struct renderscale_vk_layout {
  VkPipelineLayout handle;
  VkShaderStageFlags pushConstantStages;  ///< the stages of the range that holds the table, if one does; 0 means ALL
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

/// Keep one recorder for each thread that records.
typedef struct renderscale_vk_recorder renderscale_vk_recorder;

RENDERSCALE_C_API VkResult renderscale_vk_recorder_create(renderscale_vk_context* context,
                                                          renderscale_vk_recorder** recorder);
RENDERSCALE_C_API void renderscale_vk_recorder_destroy(renderscale_vk_recorder* recorder);
/// Call it after vkBeginCommandBuffer. Call it again if your own binds have disturbed the scale tables.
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
/// A copy in which you choose what happens to samples. The plain copy uses RENDERSCALE_VK_SAMPLES_FIRST.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_copy_samples(renderscale_vk_recorder* recorder,
                                                                const renderscale_vk_image* from,
                                                                const renderscale_vk_image* to,
                                                                const VkImageCopy* regions, size_t regionCount,
                                                                renderscale_vk_samples samples);
/// Like vkCmdCopyQueryPoolResults, but writes native counts for queries that were drawn at this resolution.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_copy_occlusion_results(renderscale_vk_recorder* recorder,
                                                                          renderscale_resolution target,
                                                                          const renderscale_vk_query_results* results);

/// Binds the table set, or writes the table's push constants. Call it for pipelines with no table too.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_bind_tables(renderscale_vk_recorder* recorder,
                                                               renderscale_vk_layout layout,
                                                               const renderscale_pass* pass,
                                                               const renderscale_decision* decision);
/// A number that changes whenever the bound tables do.
RENDERSCALE_C_API uint64_t renderscale_vk_recorder_tables_revision(const renderscale_vk_recorder* recorder);
/// Binds the table and launches the groups that the kernel's report asks for.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_dispatch(renderscale_vk_recorder* recorder,
                                                            renderscale_vk_layout layout, const renderscale_pass* pass,
                                                            const renderscale_decision* decision,
                                                            renderscale_groups native);
/// Scales the counts on the GPU, calls `bindKernel` for you to bind the pipeline, its sets and its push constants, and
/// then dispatches.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_dispatch_indirect(renderscale_vk_recorder* recorder,
                                                                     renderscale_vk_layout layout,
                                                                     const renderscale_pass* pass,
                                                                     const renderscale_decision* decision,
                                                                     renderscale_vk_buffer_slice native,
                                                                     void (*bindKernel)(void* user), void* user);

/// For emulators that write their descriptors themselves: copies the table into a buffer, where it lasts until the
/// current frame has finished.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_write_table(renderscale_vk_recorder* recorder,
                                                               const renderscale_table_entry* table, size_t entryCount,
                                                               VkDescriptorBufferInfo* copy);
/// For the same emulators: scales the counts of an indirect dispatch on the GPU, and writes the native counts into
/// entry 0 of a table.
RENDERSCALE_C_API VkResult renderscale_vk_recorder_scale_indirect(
    renderscale_vk_recorder* recorder, renderscale_dispatch rule, renderscale_resolution target,
    renderscale_vk_buffer_slice native, renderscale_vk_buffer_slice table, renderscale_vk_buffer_slice* host);

// Textures: images that the library owns and resizes by itself.

typedef struct renderscale_vk_textures_options {
  size_t structSize;
  /// It may be null. Its defaults here are those of renderscale_vk_context_policy_options().
  const renderscale_policy_options* policy;
  /// Called before the library records anything, so that you can end your render pass.
  void (*leaveRenderPass)(void* user);
  /// Called for each texture and view that has new handles. It may call only functions that take const textures.
  void (*handlesChanged)(void* user, renderscale_texture_id texture);
  void* user;
} renderscale_vk_textures_options;

/// Use it from one thread at a time. Commands must reach the queue in the order of the calls that recorded them.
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
/// Call it once for each of the guest's frames.
RENDERSCALE_C_API VkResult renderscale_vk_textures_end_frame(renderscale_vk_textures* textures);
/// The policy behind these textures, for renderscale_policy_state(), renderscale_policy_holds() and the like.
RENDERSCALE_C_API const renderscale_policy* renderscale_vk_textures_policy(const renderscale_vk_textures* textures);

/// The image is allocated at its first use, and kept in `layout`. What the info points to is copied.
RENDERSCALE_C_API VkResult renderscale_vk_textures_create_texture(renderscale_vk_textures* textures,
                                                                  const VkImageCreateInfo* info, VkImageLayout layout,
                                                                  uint64_t tag, renderscale_texture_id* texture);
/// The image in the info is ignored. The range counts from the parent's first level and layer.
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
/// This also allocates the texture's image, so that you can write its view into the element's descriptor.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_element(renderscale_vk_textures* textures,
                                                               renderscale_vk_recorder* recorder,
                                                               renderscale_array_id array, uint32_t index,
                                                               renderscale_texture_id texture);
RENDERSCALE_C_API VkResult renderscale_vk_textures_destroy_array(renderscale_vk_textures* textures,
                                                                 renderscale_array_id array);
/// Copies a texture's content into that level and layer of the parent, and makes the texture a view of it.
RENDERSCALE_C_API VkResult renderscale_vk_textures_make_view(renderscale_vk_textures* textures,
                                                             renderscale_vk_recorder* recorder,
                                                             renderscale_texture_id texture,
                                                             renderscale_texture_id parent, uint32_t level,
                                                             uint32_t layer);
/// Destroying a texture destroys its views too. The handles last until the current frame has finished.
RENDERSCALE_C_API VkResult renderscale_vk_textures_destroy_texture(renderscale_vk_textures* textures,
                                                                   renderscale_texture_id texture);
/// If you move images between layouts, call this to say that the texture's whole image is now in this layout.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_layout(renderscale_vk_textures* textures,
                                                              renderscale_texture_id texture, VkImageLayout layout);
/// The handle is null before the first use. Ask for it after preparing a pass, since that may replace images.
RENDERSCALE_C_API VkImageView renderscale_vk_textures_view(const renderscale_vk_textures* textures,
                                                           renderscale_texture_id texture);
/// The texture's current image. For a view, it is the whole image that the view looks into. Its handle is null if there
/// is no image.
RENDERSCALE_C_API VkResult renderscale_vk_textures_image(const renderscale_vk_textures* textures,
                                                         renderscale_texture_id texture, renderscale_vk_image* image);

/// Call it before a draw or dispatch. It records the decision's conversions.
RENDERSCALE_C_API VkResult renderscale_vk_textures_prepare(renderscale_vk_textures* textures,
                                                           renderscale_vk_recorder* recorder,
                                                           const renderscale_pass* pass,
                                                           renderscale_decision* decision);
/// Decides all draws of one render pass together, and gives a decision for each.
RENDERSCALE_C_API VkResult renderscale_vk_textures_prepare_all(renderscale_vk_textures* textures,
                                                               renderscale_vk_recorder* recorder,
                                                               const renderscale_pass* const* draws, size_t drawCount,
                                                               renderscale_decision* const* decisions);
/// Call it before you read or write the image with commands of your own.
RENDERSCALE_C_API VkResult renderscale_vk_textures_touch(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, renderscale_touch how,
                                                         renderscale_decision* decision);
RENDERSCALE_C_API VkResult renderscale_vk_textures_touch_regions(renderscale_vk_textures* textures,
                                                                 renderscale_vk_recorder* recorder,
                                                                 renderscale_texture_id texture, renderscale_touch how,
                                                                 const renderscale_rect* regions, size_t regionCount,
                                                                 renderscale_decision* decision);
/// Gives a view of a fragment shading rate or density attachment, resized to cover the pass's target.
RENDERSCALE_C_API VkResult renderscale_vk_textures_cover(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, renderscale_resolution target,
                                                         VkImageView* view);
/// Names the texture for debuggers, if VK_EXT_debug_utils is enabled.
RENDERSCALE_C_API VkResult renderscale_vk_textures_set_name(renderscale_vk_textures* textures,
                                                            renderscale_texture_id texture, const char* name);

/// These transfers work as the recorder's do, but record their own barriers before and after. For a view, levels and
/// layers count from the view's first.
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
/// Clears everything that the texture or view shows. The value is in the format of the image, not of the view.
RENDERSCALE_C_API VkResult renderscale_vk_textures_clear(renderscale_vk_textures* textures,
                                                         renderscale_vk_recorder* recorder,
                                                         renderscale_texture_id texture, const VkClearValue* value);

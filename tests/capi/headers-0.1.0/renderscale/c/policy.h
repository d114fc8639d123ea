// Decides which textures are scaled, for any graphics API. It owns no image and records no command. See policy.hpp.
#pragma once

#include <renderscale/c/scale.h>

/// Names a texture or a view. A generation of 0 names none, and neither does the id of one that was destroyed.
typedef struct renderscale_texture_id {
  uint32_t index;  ///< small and reused, so it can index the host's own array
  uint32_t generation;
} renderscale_texture_id;

typedef uint32_t renderscale_shape;
enum {
  RENDERSCALE_SHAPE_FLAT,  ///< 2D, also with layers or samples
  RENDERSCALE_SHAPE_OTHER  ///< 1D, 3D, cube, or anything else whose size is fixed
};

typedef uint32_t renderscale_texels;
enum {
  RENDERSCALE_TEXELS_DEFAULT,  ///< colour; for a view, the parent's
  RENDERSCALE_TEXELS_COLOR,
  RENDERSCALE_TEXELS_INTEGER,
  RENDERSCALE_TEXELS_DEPTH_STENCIL,
  RENDERSCALE_TEXELS_COMPRESSED
};

typedef struct renderscale_texture_info {
  size_t structSize;
  renderscale_extent size;           ///< native; it has no default
  uint32_t levels, layers, samples;  ///< 1 by default
  uint32_t bytesPerTexel;            ///< of one sample, for the memory budget; 4 by default
  renderscale_shape shape;
  renderscale_texels texels;
  uint64_t tag;  ///< the host's own, such as a guest address, for its eligibility rule
} renderscale_texture_info;

typedef struct renderscale_view_info {
  size_t structSize;
  uint32_t level;  ///< the parent's level that is the view's first
  renderscale_shape shape;
  renderscale_texels texels;
} renderscale_view_info;

typedef uint32_t renderscale_eligibility;
enum {
  RENDERSCALE_ELIGIBILITY_NEVER,
  RENDERSCALE_ELIGIBILITY_DATA,    ///< scaled only where it shares a pass with a picture
  RENDERSCALE_ELIGIBILITY_PICTURE  ///< scaled once it is drawn to
};

RENDERSCALE_C_API renderscale_eligibility renderscale_default_eligibility(const renderscale_texture_info* info);

typedef struct renderscale_policy_options {
  size_t structSize;
  /// Asked once for each texture and view. An answer that is out of range counts as never.
  renderscale_eligibility (*eligibility)(void* user, const renderscale_texture_info* info);
  void* user;
  /// The device's longest side of an image, framebuffer or viewport; 16384 by default.
  uint32_t maxSide;
  /// How long a cause must be gone before a texture recovers; 60 by default.
  uint32_t recoveryFrames;
  /// The bytes that scaling may add to the native sizes of all textures; no limit by default.
  uint64_t memoryBudget;
  /// The most groups that the device launches in x and in y; 65535 by default.
  renderscale_extent maxGroups;
} renderscale_policy_options;

/// Why a texture has its scale. The numbers may change with the version, so tell causes apart by their names.
typedef uint32_t renderscale_cause;

/// A stable name, such as "readback". Null for what is no cause.
RENDERSCALE_C_API const char* renderscale_cause_name(renderscale_cause cause);
/// The same in words, for people.
RENDERSCALE_C_API const char* renderscale_cause_describe(renderscale_cause cause);

typedef struct renderscale_texture_state {
  size_t structSize;
  renderscale_resolution resolution;
  renderscale_scale scale;  ///< as chosen, before sizes were rounded
  renderscale_cause cause;
  renderscale_reason shaderReason;  ///< where the cause is "shader"
  uint64_t bytes;                   ///< an estimate, at host size; 0 for a view
} renderscale_texture_state;

typedef struct renderscale_attachment {
  renderscale_texture_id texture;
  bool readOnly;  ///< such as a depth buffer that is only tested; it then keeps its detail in a native pass
} renderscale_attachment;

/// A sampled texture or a storage image, at the place where the shaders' reports name it.
typedef struct renderscale_bound_texture {
  renderscale_texture_id texture;
  uint32_t set;
  uint32_t binding;
  uint32_t element;  ///< in a descriptor array
} renderscale_bound_texture;

/// What one draw or dispatch works on.
typedef struct renderscale_pass {
  size_t structSize;
  const renderscale_attachment* attachments;
  size_t attachmentCount;
  const renderscale_report* const* shaders;
  size_t shaderCount;
  const renderscale_bound_texture* textures;
  size_t textureCount;
  renderscale_extent viewport;  ///< native; it matters only where it is larger than the attachments
  renderscale_extent groups;    ///< required for a dispatch, native; for an indirect one, the most that it may have
} renderscale_pass;

/// The host replaces the texture's image by one of another size, with the content resampled. Its views follow.
typedef struct renderscale_conversion {
  renderscale_texture_id texture;
  renderscale_extent native, from, to;
  bool temporary;  ///< the old size may soon be wanted again, so the old image is worth keeping
  bool unchanged;  ///< an image kept from the texture's last conversion is still right
} renderscale_conversion;

/// The arrays last until the next call on what decided. To keep them longer, point to copies of your own.
typedef struct renderscale_decision {
  size_t structSize;
  const renderscale_conversion* conversions;  ///< to do first
  size_t conversionCount;
  renderscale_resolution target;           ///< of the pass, or of the texture that is accessed or copied to
  const renderscale_resolution* textures;  ///< one for each of the pass's
  size_t textureCount;
  uint64_t revision;  ///< for renderscale_policy_holds()
} renderscale_decision;

/// What happens to a texture outside passes and copies.
typedef uint32_t renderscale_touch;
enum {
  RENDERSCALE_TOUCH_GPU_READ,         ///< such as presenting it
  RENDERSCALE_TOUCH_GPU_WRITE,        ///< such as clearing it
  RENDERSCALE_TOUCH_UPLOAD,           ///< it stays scaled, unless uploads keep coming or its scale is below 1
  RENDERSCALE_TOUCH_READBACK,         ///< it returns to native first
  RENDERSCALE_TOUCH_PICTURE_READBACK  ///< for a screenshot, not for the guest's logic: it stays scaled
};

/// For one thread at a time.
typedef struct renderscale_policy renderscale_policy;

/// The options may be null.
RENDERSCALE_C_API renderscale_result renderscale_policy_create(const renderscale_policy_options* options,
                                                               renderscale_policy** policy);
RENDERSCALE_C_API void renderscale_policy_destroy(renderscale_policy* policy);

// Settings and structure. A texture follows them when it is next used.

RENDERSCALE_C_API renderscale_result renderscale_policy_set_scale(renderscale_policy* policy, renderscale_scale scale);
/// For per-game fixes. A null scale ends the override.
RENDERSCALE_C_API renderscale_result renderscale_policy_override_scale(renderscale_policy* policy,
                                                                       renderscale_texture_id texture,
                                                                       const renderscale_scale* scale);
RENDERSCALE_C_API renderscale_result renderscale_policy_override_size(renderscale_policy* policy,
                                                                      renderscale_texture_id texture,
                                                                      renderscale_extent host);
RENDERSCALE_C_API renderscale_result renderscale_policy_set_memory_budget(renderscale_policy* policy, uint64_t bytes);

/// A texture starts native.
RENDERSCALE_C_API renderscale_result renderscale_policy_create_texture(renderscale_policy* policy,
                                                                       const renderscale_texture_info* info,
                                                                       renderscale_texture_id* texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_create_view(renderscale_policy* policy,
                                                                    renderscale_texture_id parent,
                                                                    const renderscale_view_info* info,
                                                                    renderscale_texture_id* view);
/// Separate images over the same guest memory share one scale from now on.
RENDERSCALE_C_API renderscale_result renderscale_policy_alias(renderscale_policy* policy, renderscale_texture_id a,
                                                              renderscale_texture_id b);
/// A texture becomes a view of the parent's level of the same size. Before this, alias and copy them.
RENDERSCALE_C_API renderscale_result renderscale_policy_make_view(renderscale_policy* policy,
                                                                  renderscale_texture_id texture,
                                                                  renderscale_texture_id parent, uint32_t level);
/// A texture takes its views along.
RENDERSCALE_C_API renderscale_result renderscale_policy_destroy_texture(renderscale_policy* policy,
                                                                        renderscale_texture_id texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_end_frame(renderscale_policy* policy);

// Uses. Each counts its conversions as done. Ids that name nothing count as native textures.

RENDERSCALE_C_API renderscale_result renderscale_policy_prepare(renderscale_policy* policy,
                                                                const renderscale_pass* pass,
                                                                renderscale_decision* decision);
/// Also for blits and resolves. The two may still differ in scale afterwards.
RENDERSCALE_C_API renderscale_result renderscale_policy_copy(renderscale_policy* policy, renderscale_texture_id source,
                                                             renderscale_texture_id destination,
                                                             renderscale_decision* decision);
RENDERSCALE_C_API renderscale_result renderscale_policy_touch(renderscale_policy* policy,
                                                              renderscale_texture_id texture, renderscale_touch how,
                                                              renderscale_decision* decision);
/// Takes back the last use, because memory ran out. True if the same call will now give a lower scale.
RENDERSCALE_C_API bool renderscale_policy_refuse(renderscale_policy* policy);

/// While true, the pass of the decision with this revision would get the same scales and no conversions.
RENDERSCALE_C_API bool renderscale_policy_holds(const renderscale_policy* policy, uint64_t revision);
RENDERSCALE_C_API renderscale_scale renderscale_policy_scale(const renderscale_policy* policy);
RENDERSCALE_C_API renderscale_result renderscale_policy_state(const renderscale_policy* policy,
                                                              renderscale_texture_id texture,
                                                              renderscale_texture_state* state);
/// What counts against the memory budget.
RENDERSCALE_C_API uint64_t renderscale_policy_added_bytes(const renderscale_policy* policy);

/// Writes all of `table`, which may be mapped memory, with `target` as entry 0. Give the pass only the shaders that
/// read this table: one, unless the host chose their slots.
RENDERSCALE_C_API renderscale_result renderscale_fill_table(renderscale_table_entry* table, size_t entryCount,
                                                            renderscale_table_entry target,
                                                            const renderscale_pass* pass,
                                                            const renderscale_decision* decision);

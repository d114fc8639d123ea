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
  uint64_t tag;     ///< the host's own, such as a guest address, for its eligibility rule
  uint32_t format;  ///< for rule files: the number of the VkFormat that is most like it, whatever the host's API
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
  /// Gets a line for people when a texture has a new scale or cause, and for what `strict` finds.
  void (*log)(void* user, const char* line);
  bool strict;         ///< checks that each pass lists every texture that its shaders use
  bool leavesEffects;  ///< blurs, filters written by hand and lookups get no native textures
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
  renderscale_reason shaderReason;       ///< where the cause is "shader"
  uint64_t bytes;                        ///< an estimate, at host size; 0 for a view
  uint64_t conversions;                  ///< of its image, so far
  uint64_t blamedPass;                   ///< the tag of the pass behind the cause
  renderscale_texture_id blamedTexture;  ///< another target that needs this scale
  uint32_t blamedShader;                 ///< among that pass's, counted from 1; 0 for none
  bool lent;  ///< it is away from its own scale, whose image is still right and worth keeping
} renderscale_texture_state;

/// Counts since the policy was made.
typedef struct renderscale_statistics {
  size_t structSize;
  uint64_t conversions;
  uint64_t loans;  ///< those that lent a texture to a reader, or took it back untouched
} renderscale_statistics;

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

/// What the host knows of a bound texture's sampler, as bits.
typedef uint32_t renderscale_sampler;
enum { RENDERSCALE_SAMPLER_LINEAR = 1, RENDERSCALE_SAMPLER_UNNORMALIZED = 2 };

/// Names an array of textures that lasts from pass to pass, such as a bindless descriptor array. 0 names none.
typedef uint64_t renderscale_array_id;

typedef struct renderscale_bound_array {
  renderscale_array_id array;
  uint32_t set;
  uint32_t binding;
} renderscale_bound_array;

/// What one draw or dispatch works on.
typedef struct renderscale_pass {
  size_t structSize;
  const renderscale_attachment* attachments;
  size_t attachmentCount;
  const renderscale_report* const* shaders;
  size_t shaderCount;
  const renderscale_bound_texture* textures;
  size_t textureCount;
  renderscale_extent viewport;  ///< its native size, if that is not the attachments'
  renderscale_extent groups;    ///< required for a dispatch, native; for an indirect one, the most that it may have
  const renderscale_sampler* samplers;    ///< null, or one for each of the textures
  const renderscale_bound_array* arrays;  ///< the shaders may read any of their elements
  size_t arrayCount;
  uint64_t tag;                        ///< the host's own, such as a pipeline's hash, for blame and the log
  renderscale_viewport exactViewport;  ///< the guest's own, in place of `viewport`, unless its width is 0
  bool linesOrPoints;                  ///< their vertices are not moved onto the viewport's edge
} renderscale_pass;

/// The host replaces the texture's image by one of another size, with the content resampled. Its views follow.
typedef struct renderscale_conversion {
  renderscale_texture_id texture;
  renderscale_extent native, from, to;
  bool temporary;  ///< the old size may soon be wanted again, so the old image is worth keeping
  bool unchanged;  ///< an image kept from the texture's last conversion is still right
  bool filtered;   ///< it is lent to a blur, so a linear filter may resample it
} renderscale_conversion;

/// An element of one of a pass's arrays that is not plainly native.
typedef struct renderscale_element {
  uint32_t array;  ///< among the pass's
  uint32_t index;
  renderscale_resolution resolution;
  bool blurred;
} renderscale_element;

/// The arrays last until the next call on what decided. To keep them longer, point to copies of your own.
typedef struct renderscale_decision {
  size_t structSize;
  const renderscale_conversion* conversions;  ///< to do first
  size_t conversionCount;
  renderscale_resolution target;           ///< of the pass, or of the texture that is accessed or copied to
  const renderscale_resolution* textures;  ///< one for each of the pass's
  size_t textureCount;
  uint64_t revision;  ///< for renderscale_policy_holds()
  /// A bit for each of the pass's first 256 textures: a blur left it native, and the pass must magnify it smoothly.
  uint64_t blurred[4];
  const renderscale_element* elements;
  size_t elementCount;
  uint64_t elementsVersion;  ///< decisions with the same one have the same elements
  uint32_t unlisted;         ///< in strict mode, the shaders' variables that the pass has nothing for
} renderscale_decision;

/// What happens to a texture outside passes and copies.
typedef uint32_t renderscale_touch;
enum {
  RENDERSCALE_TOUCH_GPU_READ,         ///< such as presenting it
  RENDERSCALE_TOUCH_GPU_WRITE,        ///< such as clearing it
  RENDERSCALE_TOUCH_UPLOAD,           ///< it stays scaled, unless large uploads keep coming or its scale is below 1
  RENDERSCALE_TOUCH_READBACK,         ///< for the guest's logic: data goes native, and a scene under many large ones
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
/// Separate images over the same guest memory share one scale, until one is destroyed or they are parted.
RENDERSCALE_C_API renderscale_result renderscale_policy_alias(renderscale_policy* policy, renderscale_texture_id a,
                                                              renderscale_texture_id b);
RENDERSCALE_C_API renderscale_result renderscale_policy_unalias(renderscale_policy* policy, renderscale_texture_id a,
                                                                renderscale_texture_id b);
/// A texture becomes a view of the parent's level of the same size. Before this, alias and copy them.
RENDERSCALE_C_API renderscale_result renderscale_policy_make_view(renderscale_policy* policy,
                                                                  renderscale_texture_id texture,
                                                                  renderscale_texture_id parent, uint32_t level);
/// A texture takes its views along.
RENDERSCALE_C_API renderscale_result renderscale_policy_destroy_texture(renderscale_policy* policy,
                                                                        renderscale_texture_id texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_end_frame(renderscale_policy* policy);

/// A draw that binds an array costs the same whatever its length. Shaders may only read it.
RENDERSCALE_C_API renderscale_result renderscale_policy_create_array(renderscale_policy* policy,
                                                                     renderscale_array_id* array);
/// An id of zeros empties the element, as destroying its texture does.
RENDERSCALE_C_API renderscale_result renderscale_policy_set_element(renderscale_policy* policy,
                                                                    renderscale_array_id array, uint32_t index,
                                                                    renderscale_texture_id texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_destroy_array(renderscale_policy* policy,
                                                                      renderscale_array_id array);

// Uses. Each counts its conversions as done. Ids that name nothing count as native textures.

RENDERSCALE_C_API renderscale_result renderscale_policy_prepare(renderscale_policy* policy,
                                                                const renderscale_pass* pass,
                                                                renderscale_decision* decision);
/// Decides all draws of one render pass together. There is a decision for each, and the first has all conversions.
RENDERSCALE_C_API renderscale_result renderscale_policy_prepare_all(renderscale_policy* policy,
                                                                    const renderscale_pass* const* draws,
                                                                    size_t drawCount,
                                                                    renderscale_decision* const* decisions);
/// Also for blits and resolves. The two may still differ in scale afterwards.
RENDERSCALE_C_API renderscale_result renderscale_policy_copy(renderscale_policy* policy, renderscale_texture_id source,
                                                             renderscale_texture_id destination,
                                                             renderscale_decision* decision);
/// All of it is touched, and a readback finds it native.
RENDERSCALE_C_API renderscale_result renderscale_policy_touch(renderscale_policy* policy,
                                                              renderscale_texture_id texture, renderscale_touch how,
                                                              renderscale_decision* decision);
/// With native rectangles, small transfers cost no scale, and the host must be ready to read back from a scaled image.
RENDERSCALE_C_API renderscale_result
renderscale_policy_touch_regions(renderscale_policy* policy, renderscale_texture_id texture, renderscale_touch how,
                                 const renderscale_rect* regions, size_t regionCount, renderscale_decision* decision);
/// Takes back the last use, because memory ran out. True if the same call will now give a lower scale.
RENDERSCALE_C_API bool renderscale_policy_refuse(renderscale_policy* policy);

/// While true, the pass of the decision with this revision would get the same scales and no conversions.
RENDERSCALE_C_API bool renderscale_policy_holds(const renderscale_policy* policy, uint64_t revision);
RENDERSCALE_C_API renderscale_scale renderscale_policy_scale(const renderscale_policy* policy);
RENDERSCALE_C_API renderscale_result renderscale_policy_state(const renderscale_policy* policy,
                                                              renderscale_texture_id texture,
                                                              renderscale_texture_state* state);
RENDERSCALE_C_API renderscale_result renderscale_policy_info(const renderscale_policy* policy,
                                                             renderscale_texture_id texture,
                                                             renderscale_texture_info* info);
/// Writes as many of the live textures and views as there is room for, and sets `count` to how many there are.
RENDERSCALE_C_API renderscale_result renderscale_policy_textures(const renderscale_policy* policy,
                                                                 renderscale_texture_id* textures, size_t room,
                                                                 size_t* count);
RENDERSCALE_C_API renderscale_result renderscale_policy_statistics(const renderscale_policy* policy,
                                                                   renderscale_statistics* statistics);
/// What counts against the memory budget.
RENDERSCALE_C_API uint64_t renderscale_policy_added_bytes(const renderscale_policy* policy);

/// For any draw's entry 0.
RENDERSCALE_C_API renderscale_table_entry renderscale_draw_entry(renderscale_resolution target,
                                                                 const renderscale_pass* pass);
/// Writes all of `table`, which may be mapped memory, with `target` as entry 0. Give the pass only the shaders that
/// read this table: one, unless the host chose their slots.
RENDERSCALE_C_API renderscale_result renderscale_fill_table(renderscale_table_entry* table, size_t entryCount,
                                                            renderscale_table_entry target,
                                                            const renderscale_pass* pass,
                                                            const renderscale_decision* decision);

// The policy decides which textures are scaled. It owns no image and records no command, so it works with any graphics
// API. See policy.hpp.
#pragma once

#include <renderscale/c/scale.h>

/// Names a texture or a view. An id whose generation is 0 names nothing, and neither does that of a destroyed texture.
typedef struct renderscale_texture_id {
  uint32_t index;  ///< small and reused, so you can index an array of your own with it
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
  uint32_t bytesPerTexel;            ///< the size of one sample, for the memory budget; 4 by default
  renderscale_shape shape;
  renderscale_texels texels;
  uint64_t tag;     ///< any value of yours, such as a guest address, for the eligibility function and the log
  uint32_t format;  ///< the number of the most similar VkFormat, whatever API you use; only rule files need it
} renderscale_texture_info;

typedef struct renderscale_view_info {
  size_t structSize;
  uint32_t level;  ///< the level of the parent at which the view starts
  renderscale_shape shape;
  renderscale_texels texels;
} renderscale_view_info;

typedef uint32_t renderscale_eligibility;
enum {
  RENDERSCALE_ELIGIBILITY_NEVER,
  RENDERSCALE_ELIGIBILITY_DATA,    ///< scaled only if it is a target of the same pass as a picture
  RENDERSCALE_ELIGIBILITY_PICTURE  ///< scaled once it is drawn to
};

RENDERSCALE_C_API renderscale_eligibility renderscale_default_eligibility(const renderscale_texture_info* info);

typedef struct renderscale_policy_options {
  size_t structSize;
  /// It is called once for each new texture and view. An answer that is out of range counts as never.
  renderscale_eligibility (*eligibility)(void* user, const renderscale_texture_info* info);
  void* user;
  /// The longest side of an image, framebuffer or viewport that the device allows; 16384 by default.
  uint32_t maxSide;
  /// For how many frames a cause must be absent before a texture gets its scale again; 60 by default.
  uint32_t recoveryFrames;
  /// How many bytes all textures together may take beyond their native sizes; no limit by default.
  uint64_t memoryBudget;
  /// The most groups that the device launches in x and in y; 65535 by default.
  renderscale_extent maxGroups;
  /// It is called with a line of text whenever a texture gets a new scale or cause, and for what `strict` finds.
  void (*log)(void* user, const char* line);
  bool strict;         ///< checks that each pass lists every texture that its shaders use
  bool leavesEffects;  ///< don't give native textures to blurs, filters written by hand and lookups
} renderscale_policy_options;

/// Why a texture has its scale. The numbers may change with the version, so tell causes apart by their names.
typedef uint32_t renderscale_cause;

/// A stable name, such as "readback". It is null for a value that is not a cause.
RENDERSCALE_C_API const char* renderscale_cause_name(renderscale_cause cause);
/// A short description, for showing to people.
RENDERSCALE_C_API const char* renderscale_cause_describe(renderscale_cause cause);

typedef struct renderscale_texture_state {
  size_t structSize;
  renderscale_resolution resolution;
  renderscale_scale scale;  ///< the chosen scale, before the size was rounded
  renderscale_cause cause;
  renderscale_reason shaderReason;       ///< the shader's reason, if the cause is "shader"
  uint64_t bytes;                        ///< an estimate, at host size; 0 for a view
  uint64_t conversions;                  ///< how often its image has been converted
  uint64_t blamedPass;                   ///< the tag of the pass behind the cause
  renderscale_texture_id blamedTexture;  ///< another target that needs this scale
  uint32_t blamedShader;                 ///< the shader's place in that pass, counted from 1; 0 for none
  bool lent;  ///< a reader has borrowed it at another size, and the image at its own scale is still up to date
} renderscale_texture_state;

/// Counts since the policy was made.
typedef struct renderscale_statistics {
  size_t structSize;
  uint64_t conversions;
  uint64_t loans;  ///< the conversions that lent a texture to a reader, or took it back unchanged
} renderscale_statistics;

typedef struct renderscale_attachment {
  renderscale_texture_id texture;
  /// Set this if the pass doesn't write the attachment, as with a depth buffer that is only tested. A native pass then
  /// borrows it, and it keeps its detail for other passes.
  bool readOnly;
} renderscale_attachment;

/// A sampled texture or a storage image, with the set and binding at which the shaders read it.
typedef struct renderscale_bound_texture {
  renderscale_texture_id texture;
  uint32_t set;
  uint32_t binding;
  uint32_t element;  ///< in a descriptor array
} renderscale_bound_texture;

/// What you know about a bound texture's sampler, as bits.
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
  renderscale_extent viewport;  ///< the viewport's native size, if it differs from that of the attachments
  renderscale_extent groups;    ///< a dispatch must give the guest's counts or, if indirect, the most they can be
  const renderscale_sampler* samplers;    ///< null, or one for each of the textures
  const renderscale_bound_array* arrays;  ///< the shaders may read any of their elements
  size_t arrayCount;
  uint64_t tag;                        ///< any value of yours, such as a pipeline's hash, for blame and the log
  renderscale_viewport exactViewport;  ///< the guest's viewport; if its width is not 0, it replaces `viewport`
  bool linesOrPoints;                  ///< set it for such draws, whose vertices must not move onto the viewport's edge
  bool clears;                         ///< set it for a clear, so that a target which is then blurred stays native
} renderscale_pass;

/// An order: replace the texture's image with one of another size, resample the content into it, and recreate the
/// texture's views. The three flags are hints that are safe to ignore.
typedef struct renderscale_conversion {
  renderscale_texture_id texture;
  renderscale_extent native, from, to;
  bool temporary;  ///< the old size may soon be wanted again, so the old image is worth keeping
  bool unchanged;  ///< if you kept the image from the texture's last conversion, it is still up to date
  bool filtered;   ///< it is lent to a blur, so resample it with a linear filter if you can
} renderscale_conversion;

/// An element of one of a pass's arrays that is scaled or blurred. Elements that are not listed are native.
typedef struct renderscale_element {
  uint32_t array;  ///< an index into the pass's arrays
  uint32_t index;
  renderscale_resolution resolution;
  bool blurred;
} renderscale_element;

/// The arrays last until the next call on the object that made the decision. To keep a decision longer, copy its arrays
/// and point it to the copies.
typedef struct renderscale_decision {
  size_t structSize;
  const renderscale_conversion* conversions;  ///< carry these out first, in order
  size_t conversionCount;
  renderscale_resolution target;           ///< the size of the pass, or of the texture that is touched or copied to
  const renderscale_resolution* textures;  ///< the size of each of the pass's textures
  size_t textureCount;
  uint64_t revision;  ///< for renderscale_policy_holds()
  /// A bit for each of the pass's first 256 textures. It is set if the texture stayed native because it holds a blur,
  /// so that this pass must magnify it smoothly.
  uint64_t blurred[4];
  const renderscale_element* elements;
  size_t elementCount;
  uint64_t elementsVersion;  ///< two decisions with the same version have the same elements
  uint32_t unlisted;         ///< in strict mode, how many image variables have no texture in the pass
} renderscale_decision;

/// A use of a texture that is neither a pass nor a copy. Touch in policy.hpp says what each does to the scale.
typedef uint32_t renderscale_touch;
enum {
  RENDERSCALE_TOUCH_GPU_READ,         ///< the GPU reads it in order to present it
  RENDERSCALE_TOUCH_GPU_WRITE,        ///< the GPU writes it, for example with a clear
  RENDERSCALE_TOUCH_UPLOAD,           ///< the guest's CPU writes it
  RENDERSCALE_TOUCH_READBACK,         ///< the guest's CPU reads it and acts on the values
  RENDERSCALE_TOUCH_PICTURE_READBACK  ///< the CPU reads it only as a picture, such as a screenshot
};

/// Use a policy from one thread at a time.
typedef struct renderscale_policy renderscale_policy;

/// The options may be null.
RENDERSCALE_C_API renderscale_result renderscale_policy_create(const renderscale_policy_options* options,
                                                               renderscale_policy** policy);
RENDERSCALE_C_API void renderscale_policy_destroy(renderscale_policy* policy);

// Settings and structure. These calls convert nothing: a texture changes its size when it is next used.

RENDERSCALE_C_API renderscale_result renderscale_policy_set_scale(renderscale_policy* policy, renderscale_scale scale);
/// Gives one texture a scale of its own. A null scale takes that back.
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
/// Says that two separate images stand for the same guest memory. They share one scale until one of them is destroyed
/// or they are unaliased.
RENDERSCALE_C_API renderscale_result renderscale_policy_alias(renderscale_policy* policy, renderscale_texture_id a,
                                                              renderscale_texture_id b);
RENDERSCALE_C_API renderscale_result renderscale_policy_unalias(renderscale_policy* policy, renderscale_texture_id a,
                                                                renderscale_texture_id b);
/// Turns a texture into a view of one of the parent's levels, which must have the same size. Before this, alias the two
/// and copy the content.
RENDERSCALE_C_API renderscale_result renderscale_policy_make_view(renderscale_policy* policy,
                                                                  renderscale_texture_id texture,
                                                                  renderscale_texture_id parent, uint32_t level);
/// Destroying a texture destroys its views too.
RENDERSCALE_C_API renderscale_result renderscale_policy_destroy_texture(renderscale_policy* policy,
                                                                        renderscale_texture_id texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_end_frame(renderscale_policy* policy);

/// A draw that binds an array costs the same whatever its length. Shaders may only read it.
RENDERSCALE_C_API renderscale_result renderscale_policy_create_array(renderscale_policy* policy,
                                                                     renderscale_array_id* array);
/// An id of zeros empties the element. Destroying the element's texture does so too.
RENDERSCALE_C_API renderscale_result renderscale_policy_set_element(renderscale_policy* policy,
                                                                    renderscale_array_id array, uint32_t index,
                                                                    renderscale_texture_id texture);
RENDERSCALE_C_API renderscale_result renderscale_policy_destroy_array(renderscale_policy* policy,
                                                                      renderscale_array_id array);

// Uses. Each returns conversions, and from then on the policy assumes that you have carried them out. An id that names
// nothing counts as a native texture.

RENDERSCALE_C_API renderscale_result renderscale_policy_prepare(renderscale_policy* policy,
                                                                const renderscale_pass* pass,
                                                                renderscale_decision* decision);
/// Decides all draws of one render pass together. It gives a decision for each draw, and the first decision has all the
/// conversions.
RENDERSCALE_C_API renderscale_result renderscale_policy_prepare_all(renderscale_policy* policy,
                                                                    const renderscale_pass* const* draws,
                                                                    size_t drawCount,
                                                                    renderscale_decision* const* decisions);
/// Call it before a copy, a blit or a resolve. The two textures may still differ in scale afterwards.
RENDERSCALE_C_API renderscale_result renderscale_policy_copy(renderscale_policy* policy, renderscale_texture_id source,
                                                             renderscale_texture_id destination,
                                                             renderscale_decision* decision);
/// Call it before any other use. The whole texture counts as touched, and a readback makes it native first.
RENDERSCALE_C_API renderscale_result renderscale_policy_touch(renderscale_policy* policy,
                                                              renderscale_texture_id texture, renderscale_touch how,
                                                              renderscale_decision* decision);
/// The same with the native rectangles that are touched. A small transfer then leaves the texture scaled, so you must
/// be able to read back from a scaled image.
RENDERSCALE_C_API renderscale_result
renderscale_policy_touch_regions(renderscale_policy* policy, renderscale_texture_id texture, renderscale_touch how,
                                 const renderscale_rect* regions, size_t regionCount, renderscale_decision* decision);
/// Undoes the last use, if you can't allocate its images. Returns true if repeating the use will give a lower scale.
RENDERSCALE_C_API bool renderscale_policy_refuse(renderscale_policy* policy);

/// Whether the pass whose decision has this revision would get the same decision again, with no conversions.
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
/// The bytes that scaling adds at present, which is what the memory budget limits.
RENDERSCALE_C_API uint64_t renderscale_policy_added_bytes(const renderscale_policy* policy);

/// Entry 0 of any draw.
RENDERSCALE_C_API renderscale_table_entry renderscale_draw_entry(renderscale_resolution target,
                                                                 const renderscale_pass* pass);
/// Writes the whole table, which may be in mapped memory, with `target` as entry 0. The pass must list only the shaders
/// that read this table: normally one, or several if you chose their slots so that they share it.
RENDERSCALE_C_API renderscale_result renderscale_fill_table(renderscale_table_entry* table, size_t entryCount,
                                                            renderscale_table_entry target,
                                                            const renderscale_pass* pass,
                                                            const renderscale_decision* decision);

// The patcher. It rewrites a SPIR-V shader so that it keeps working in native coordinates at any scale. See patch.hpp.
#pragma once

#include <renderscale/c/report.h>

typedef struct renderscale_binding {
  uint32_t set;
  uint32_t binding;
} renderscale_binding;

/// Says which entry of the scale table describes a texture, or the first element of an array of textures. Entry 0 is
/// reserved for the render target.
typedef struct renderscale_slot {
  renderscale_binding binding;
  uint32_t slot;
} renderscale_slot;

typedef uint32_t renderscale_placement;
enum {
  RENDERSCALE_PLACE_DEFAULT,           ///< a buffer of its own in set 3, at the stage's binding or the next free one
  RENDERSCALE_PLACE_AT_BINDING,        ///< a buffer of its own at tableBinding
  RENDERSCALE_PLACE_IN_BUFFER,         ///< at tableOffset in your own buffer at tableBinding
  RENDERSCALE_PLACE_IN_PUSH_CONSTANTS  ///< at tableOffset in the push constants
};

/// The value of one specialization constant, as its 32 bits; a boolean is 0 or 1.
typedef struct renderscale_specialization {
  uint32_t id;
  uint32_t value;
} renderscale_specialization;

/// What a pipeline may draw, as bits.
typedef uint32_t renderscale_primitives;
enum { RENDERSCALE_DRAWS_POINTS = 1 << 0, RENDERSCALE_DRAWS_LINES = 1 << 1, RENDERSCALE_DRAWS_TRIANGLES = 1 << 2 };

typedef struct renderscale_patch_options {
  size_t structSize;
  renderscale_placement table;
  renderscale_binding tableBinding;
  uint32_t tableOffset;  ///< in bytes, a multiple of 16
  /// Slots that you choose, so that several stages can share one table. Textures that are not listed get the slots
  /// after the highest listed one.
  const renderscale_slot* slots;
  size_t slotCount;
  /// How many table entries to reserve for each descriptor array of unknown length; 65536 by default.
  uint32_t unsizedArrayEntries;
  /// Rewrites to leave out, for example because the emulator's own code already does their job.
  renderscale_features disabled;
  /// Keeps patched code from asking which mip level a sample reads. Set it for OpenGL ES, which has no such query.
  bool noLevelQueries;
  /// Lists each fetch, load and store in the report. It doesn't change the patched module.
  bool explain;
  /// Textures that the shader already addresses in host texels.
  const renderscale_binding* exemptBindings;
  size_t exemptBindingCount;
  /// Result ids of image instructions and gl_FragCoord loads that already work in host pixels.
  const uint32_t* exemptInstructions;
  size_t exemptInstructionCount;
  /// Textures or samplers that are sampled with unnormalized coordinates.
  const renderscale_binding* unnormalizedBindings;
  size_t unnormalizedBindingCount;
  /// Values that the pipeline will give to specialization constants. The patched shader is right only with these.
  const renderscale_specialization* specialization;
  size_t specializationCount;
  /// What the pipeline may draw; anything by default.
  renderscale_primitives primitives;
} renderscale_patch_options;

/// It points into the patcher and the input, so it is valid only while the input lives and until the patcher's next
/// call.
typedef struct renderscale_patched {
  size_t structSize;
  const uint32_t* words;  ///< the input itself if nothing changed
  size_t wordCount;
  const renderscale_report* report;
} renderscale_patched;

/// Keep one patcher for each thread. It reuses its memory, so after the first few modules it rarely allocates.
typedef struct renderscale_patcher renderscale_patcher;

RENDERSCALE_C_API renderscale_result renderscale_patcher_create(renderscale_patcher** patcher);
RENDERSCALE_C_API void renderscale_patcher_destroy(renderscale_patcher* patcher);

/// The words need not be valid, and may be in either byte order. The options may be null.
RENDERSCALE_C_API renderscale_result renderscale_patch(renderscale_patcher* patcher, const uint32_t* words,
                                                       size_t wordCount, const renderscale_patch_options* options,
                                                       renderscale_patched* patched);

/// A number that changes whenever the patcher's version or the options could change the output. Mix it into the keys of
/// a shader cache. The options may be null.
RENDERSCALE_C_API uint64_t renderscale_cache_key(const renderscale_patch_options* options);

/// A stable name, such as "image_atomics". It is null for a value that is not a reason.
RENDERSCALE_C_API const char* renderscale_reason_name(renderscale_reason reason);
/// A short description, for showing to people.
RENDERSCALE_C_API const char* renderscale_reason_describe(renderscale_reason reason);

/// The library's version, as "MAJOR.MINOR.PATCH".
RENDERSCALE_C_API const char* renderscale_version(void);

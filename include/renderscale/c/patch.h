// Rewrites a SPIR-V shader so that it sees native coordinates at any render scale. See patch.hpp.
#pragma once

#include <renderscale/c/report.h>

typedef struct renderscale_binding {
  uint32_t set;
  uint32_t binding;
} renderscale_binding;

/// The table entry of a texture, or of an array's first element. Entry 0 is the render target's.
typedef struct renderscale_slot {
  renderscale_binding binding;
  uint32_t slot;
} renderscale_slot;

typedef uint32_t renderscale_placement;
enum {
  RENDERSCALE_PLACE_DEFAULT,           ///< a buffer of its own in set 3, at the stage's binding or the next free one
  RENDERSCALE_PLACE_AT_BINDING,        ///< a buffer of its own at tableBinding
  RENDERSCALE_PLACE_IN_BUFFER,         ///< at tableOffset in the host's buffer at tableBinding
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
  /// The host's own slots, so that stages can share a table. Other textures go after the highest.
  const renderscale_slot* slots;
  size_t slotCount;
  /// The entries set aside for each descriptor array of unknown length; 65536 by default.
  uint32_t unsizedArrayEntries;
  /// Rewrites to leave out, because the host does them itself.
  renderscale_features disabled;
  /// Keeps sampling offsets from asking for a texture's level, which OpenGL ES can't.
  bool noLevelQueries;
  /// Lists each access in the report. The patched words stay the same.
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

/// Borrows from the patcher and from the input until the patcher's next call.
typedef struct renderscale_patched {
  size_t structSize;
  const uint32_t* words;  ///< the input itself if nothing changed
  size_t wordCount;
  const renderscale_report* report;
} renderscale_patched;

/// Keep one for each thread: it reuses its memory, and stops allocating once it is warm.
typedef struct renderscale_patcher renderscale_patcher;

RENDERSCALE_C_API renderscale_result renderscale_patcher_create(renderscale_patcher** patcher);
RENDERSCALE_C_API void renderscale_patcher_destroy(renderscale_patcher* patcher);

/// The words need not be valid, and may be in either byte order. The options may be null.
RENDERSCALE_C_API renderscale_result renderscale_patch(renderscale_patcher* patcher, const uint32_t* words,
                                                       size_t wordCount, const renderscale_patch_options* options,
                                                       renderscale_patched* patched);

/// Changes whenever the patcher or the options, which may be null, could change the output. Mix it into cache keys.
RENDERSCALE_C_API uint64_t renderscale_cache_key(const renderscale_patch_options* options);

/// A stable name, such as "image_atomics". Null for what is no reason.
RENDERSCALE_C_API const char* renderscale_reason_name(renderscale_reason reason);
/// The same in words, for people.
RENDERSCALE_C_API const char* renderscale_reason_describe(renderscale_reason reason);

/// The library's version, such as "0.1.0".
RENDERSCALE_C_API const char* renderscale_version(void);

// What the patcher found in a module, and what the emulator must do to run the patched module. See report.hpp.
#pragma once

#include <renderscale/c/base.h>
#include <renderscale/lists.h>

/// The rewrites of lists.h as bits, such as RENDERSCALE_FEATURE_FRAG_COORD.
typedef uint32_t renderscale_features;
#define RENDERSCALE_CONSTANT(number, cpp, c, ...) RENDERSCALE_FEATURE_##c = 1 << (number),
enum { RENDERSCALE_FEATURES(RENDERSCALE_CONSTANT) };
#undef RENDERSCALE_CONSTANT

/// What a shader does with a texture, as bits such as RENDERSCALE_USAGE_SAMPLE.
typedef uint32_t renderscale_usage;
#define RENDERSCALE_CONSTANT(number, cpp, c, ...) RENDERSCALE_USAGE_##c = 1 << (number),
enum { RENDERSCALE_USAGES(RENDERSCALE_CONSTANT) };
#undef RENDERSCALE_CONSTANT

/// How many groups to launch; renderscale_host_groups() works it out.
typedef uint32_t renderscale_dispatch;
enum { RENDERSCALE_DISPATCH_NATIVE, RENDERSCALE_DISPATCH_SCALED, RENDERSCALE_DISPATCH_REPLICATED };

/// Why a texture or a pass must stay native, or why a kernel got its dispatch. 0 means that there is no reason. The
/// other numbers may change with the version, so tell reasons apart by their names.
typedef uint32_t renderscale_reason;

typedef uint32_t renderscale_table_kind;
enum { RENDERSCALE_TABLE_UNIFORM, RENDERSCALE_TABLE_STORAGE, RENDERSCALE_TABLE_PUSH_CONSTANT };

/// Where the patched shader reads its scales.
typedef struct renderscale_table {
  renderscale_table_kind kind;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;   ///< of entry 0, in bytes
  uint32_t entries;  ///< 0 if the shader has no table
  uint32_t stages;   ///< the stages that may read it, as VkShaderStageFlags; 0 counts as all
} renderscale_table;

typedef struct renderscale_report_info {
  size_t structSize;
  bool changed;
  renderscale_features features;  ///< the rewrites that were applied
  renderscale_dispatch dispatch;
  renderscale_reason dispatchReason;  ///< set for every compute shader
  renderscale_reason reason;          ///< why the whole pass must stay native
  renderscale_table table;
  size_t textureCount;
  size_t accessCount;  ///< 0 unless the patcher was asked to explain
  uint32_t sets;       ///< bit n is set if the original has a descriptor of any kind in set n
} renderscale_report_info;

/// One image variable of the shader.
typedef struct renderscale_report_texture {
  size_t structSize;
  const char* name;  ///< owned by the report; it may be empty, and is not always valid UTF-8
  uint32_t set;
  uint32_t binding;
  uint32_t count;  ///< descriptors; 0 for an array of unknown length
  uint32_t slot;   ///< element i reads entry slot + i; 0 if the shader needs no entry
  renderscale_usage usage;
  renderscale_reason reason;  ///< why the texture must stay native
} renderscale_report_texture;

/// The rules by which a coordinate got its phase, as bits such as RENDERSCALE_PHASE_CENTRE.
typedef uint32_t renderscale_phase;
#define RENDERSCALE_CONSTANT(number, cpp, c, ...) RENDERSCALE_PHASE_##c = 1 << (number),
enum { RENDERSCALE_PHASE_STEPS(RENDERSCALE_CONSTANT) };
#undef RENDERSCALE_CONSTANT

#define RENDERSCALE_SEVERAL_TEXTURES UINT32_MAX

/// One rewritten fetch, image load or store.
typedef struct renderscale_report_access {
  size_t structSize;
  renderscale_usage usage;
  uint32_t id;       ///< its result id; 0 for a store
  uint32_t offset;   ///< in words, in the input
  uint32_t texture;  ///< an index into the report's textures, or RENDERSCALE_SEVERAL_TEXTURES
  const char* file;  ///< owned by the report; empty if the module doesn't say
  uint32_t line;
  renderscale_phase phase[2];  ///< for x and y
} renderscale_report_access;

typedef struct renderscale_report renderscale_report;

RENDERSCALE_C_API renderscale_result renderscale_report_get_info(const renderscale_report* report,
                                                                 renderscale_report_info* info);
RENDERSCALE_C_API renderscale_result renderscale_report_get_texture(const renderscale_report* report, size_t index,
                                                                    renderscale_report_texture* texture);
RENDERSCALE_C_API renderscale_result renderscale_report_get_access(const renderscale_report* report, size_t index,
                                                                   renderscale_report_access* access);

/// Copies a report, so that you can keep it past the patcher's next call.
RENDERSCALE_C_API renderscale_result renderscale_report_copy(const renderscale_report* report,
                                                             renderscale_report** copy);
/// Rebuilds a report, for example from a shader cache. The counts in the info are ignored: add each texture afterwards.
/// If you have not kept a reason's number, give 1. As the reason of the pass, 1 stands for the strictest reason,
/// "unknown_image", which keeps all of the pass's textures native.
RENDERSCALE_C_API renderscale_result renderscale_report_create(const renderscale_report_info* info,
                                                               renderscale_report** report);
/// The name may be null. Names that the report gave out earlier are no longer valid after this call.
RENDERSCALE_C_API renderscale_result renderscale_report_add_texture(renderscale_report* report,
                                                                    const renderscale_report_texture* texture);
/// Destroy only a report that you have copied or created.
RENDERSCALE_C_API void renderscale_report_destroy(renderscale_report* report);

// Fixes for one game, from a TOML file that players can share. See game_rules.hpp.
#pragma once

#include <renderscale/c/policy.h>

/// The 64-bit FNV-1a hash of a shader's bytes. It is the same in every version of the library.
RENDERSCALE_C_API uint64_t renderscale_shader_hash(const void* shader, size_t byteCount);

/// Use it from one thread at a time, and with the textures of only one policy.
typedef struct renderscale_rules renderscale_rules;

/// It starts with no rules.
RENDERSCALE_C_API renderscale_result renderscale_rules_create(renderscale_rules** rules);
RENDERSCALE_C_API void renderscale_rules_destroy(renderscale_rules* rules);

/// Replaces all rules. The path is UTF-8. A bad file changes nothing and gives RENDERSCALE_ERROR_MALFORMED, and the
/// last error is then "file:line: error: ...".
RENDERSCALE_C_API renderscale_result renderscale_rules_load(renderscale_rules* rules, const char* path);
/// The same for text that you have already read. The name appears in error messages.
RENDERSCALE_C_API renderscale_result renderscale_rules_read(renderscale_rules* rules, const char* text, size_t length,
                                                            const char* name);

/// Returns the rewrites to disable in the patcher's options. It starts from those that you would disable anyway, and
/// applies the rules for the shader with this hash.
RENDERSCALE_C_API renderscale_features renderscale_rules_disabled(const renderscale_rules* rules, uint64_t shader,
                                                                  renderscale_features byHost);
/// Overrides the scale of each texture of the pass that a rule matches. `shaders` are the hashes of the pass's shaders.
/// For a texture that no pass lists, make up a pass that lists only that texture.
RENDERSCALE_C_API renderscale_result renderscale_rules_apply(renderscale_rules* rules, renderscale_policy* policy,
                                                             const renderscale_pass* pass, const uint64_t* shaders,
                                                             size_t shaderCount);
/// The same for the textures of vulkan.h, if that part is built too.
struct renderscale_vk_textures;
RENDERSCALE_C_API renderscale_result renderscale_rules_apply_vk(renderscale_rules* rules,
                                                                struct renderscale_vk_textures* textures,
                                                                const renderscale_pass* pass, const uint64_t* shaders,
                                                                size_t shaderCount);
/// The amount to add to the mip bias of each sampler that reads the texture. The rules must have been applied to it.
RENDERSCALE_C_API float renderscale_rules_mip_bias(const renderscale_rules* rules, renderscale_texture_id texture);

#include "capi/rules.hpp"

#include "capi/vulkan/handles.hpp"

using namespace renderscale::capi;

renderscale_result renderscale_rules_apply_vk(renderscale_rules* rules, renderscale_vk_textures* textures,
                                              const renderscale_pass* pass, const uint64_t* shaders,
                                              size_t shaderCount) try {
  REQUIRE_VALID(rules, textures, pass);
  REQUIRE_ARRAY(shaders, shaderCount);
  unwrap(rules)->apply(*unwrap(textures), unwrap(*pass), {shaders, shaderCount});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

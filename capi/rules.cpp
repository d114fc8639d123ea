#include "capi/rules.hpp"

using namespace renderscale;
using namespace renderscale::capi;

namespace {

renderscale_result resultOfReading(const std::optional<std::string>& error) {
  if (error) setLastError(*error);
  return error ? RENDERSCALE_ERROR_MALFORMED : RENDERSCALE_OK;
}

}  // namespace

uint64_t renderscale_shader_hash(const void* shader, size_t byteCount) {
  const auto* bytes = static_cast<const std::byte*>(shader);
  REQUIRE_ARRAY(bytes, byteCount);
  return shaderHash({bytes, byteCount});
}

renderscale_result renderscale_rules_create(renderscale_rules** rules) try {
  REQUIRE_VALID(rules);
  *rules = wrap(new GameRules);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

void renderscale_rules_destroy(renderscale_rules* rules) { delete unwrap(rules); }

renderscale_result renderscale_rules_load(renderscale_rules* rules, const char* path) try {
  REQUIRE_VALID(rules, path);
  return resultOfReading(unwrap(rules)->load(reinterpret_cast<const char8_t*>(path)));
}
CATCH_EXHAUSTION

renderscale_result renderscale_rules_read(renderscale_rules* rules, const char* text, size_t length,
                                          const char* name) try {
  REQUIRE_VALID(rules, name);
  REQUIRE_ARRAY(text, length);
  return resultOfReading(unwrap(rules)->read({text, length}, name));
}
CATCH_EXHAUSTION

renderscale_features renderscale_rules_disabled(const renderscale_rules* rules, uint64_t shader,
                                                renderscale_features byHost) {
  REQUIRE_VALID(rules);
  REQUIRE(areAmong(kAllFeatures, byHost), "byHost has an unknown feature");
  return unwrap(rules)->disabled(shader, Flags<Feature>::fromBits(byHost)).bits();
}

renderscale_result renderscale_rules_apply(renderscale_rules* rules, renderscale_policy* policy,
                                           const renderscale_pass* pass, const uint64_t* shaders,
                                           size_t shaderCount) try {
  REQUIRE_VALID(rules, policy, pass);
  REQUIRE_ARRAY(shaders, shaderCount);
  unwrap(rules)->apply(*unwrap(policy), unwrap(*pass), {shaders, shaderCount});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

float renderscale_rules_mip_bias(const renderscale_rules* rules, renderscale_texture_id texture) {
  REQUIRE_VALID(rules);
  return unwrap(rules)->mipBias(unwrap(texture));
}

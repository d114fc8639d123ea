// Rule files, from C.
#include "gpu.h"

static const uint64_t kLookupShader = 0x5f1c09d2a47be830;

static void aBadFileChangesNothing(renderscale_rules* rules) {
  const char bad[] = "version = 1\n[[shader]]\ndisable = 'gathers'";
  CHECK(renderscale_rules_read(rules, bad, strlen(bad), "bad.toml") == RENDERSCALE_ERROR_MALFORMED);
  CHECK(strstr(renderscale_last_error(), "bad.toml:3: error: 'gathers'") == renderscale_last_error());
  CHECK(renderscale_rules_disabled(rules, 0x77aa03c1d95e4b62, 0) == RENDERSCALE_FEATURE_GATHER);
  CHECK_REFUSED(renderscale_rules_load(rules, NULL), "path is null");
}

static void theyApplyToAPolicy(renderscale_rules* rules) {
  const renderscale_texture_info info = {sizeof info, .size = {64, 64}, .format = VK_FORMAT_BC3_UNORM_BLOCK};
  renderscale_policy* policy = NULL;
  renderscale_attachment target = {{0, 0}, false};
  const renderscale_pass pass = {sizeof pass, .attachments = &target, .attachmentCount = 1};
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_policy_create(NULL, &policy));
  CHECK_OK(renderscale_policy_set_scale(policy, (renderscale_scale){3, 3}));
  CHECK_OK(renderscale_policy_create_texture(policy, &info, &target.texture));
  CHECK_OK(renderscale_rules_apply(rules, policy, &pass, &kLookupShader, 1));
  CHECK_OK(renderscale_policy_prepare(policy, &pass, &decision));
  CHECK(decision.target.host.width == 64 && renderscale_rules_mip_bias(rules, target.texture) == 0.5F);
  renderscale_policy_destroy(policy);
}

static void theyApplyToTextures(renderscale_rules* rules) {
  const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = VK_FORMAT_D32_SFLOAT,
                                  .extent = {1024, 1024, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT};
  const Gpu gpu = openGpu();
  renderscale_vk_context* context = NULL;
  renderscale_vk_recorder* recorder = NULL;
  renderscale_vk_textures* textures = NULL;
  renderscale_attachment target = {{0, 0}, false};
  const renderscale_pass pass = {sizeof pass, .attachments = &target, .attachmentCount = 1};
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_vk_context_create(&gpu.device, NULL, &context));
  CHECK_OK(renderscale_vk_recorder_create(context, &recorder));
  CHECK_OK(renderscale_vk_recorder_begin(recorder, gpu.commands));
  CHECK_OK(renderscale_vk_textures_create(context, NULL, &textures));
  CHECK_OK(renderscale_vk_textures_create_texture(textures, &info, VK_IMAGE_LAYOUT_GENERAL, 0, &target.texture));
  CHECK_OK(renderscale_rules_apply_vk(rules, textures, &pass, NULL, 0));
  CHECK_OK(renderscale_vk_textures_prepare(textures, recorder, &pass, &decision));
  CHECK(decision.target.host.width == 2048);
  submitAndWait(&gpu);
  renderscale_vk_textures_destroy(textures);
  renderscale_vk_recorder_destroy(recorder);
  renderscale_vk_context_destroy(context);
  closeGpu(&gpu);
}

static void withTheExample(void (*test)(renderscale_rules*)) {
  renderscale_rules* rules = NULL;
  CHECK_OK(renderscale_rules_create(&rules));
  CHECK_OK(renderscale_rules_load(rules, EXAMPLE));
  test(rules);
  renderscale_rules_destroy(rules);
}

int main(void) {
  CHECK(renderscale_shader_hash("a", 1) == 0xaf63dc4c8601ec8c);
  withTheExample(aBadFileChangesNothing);
  withTheExample(theyApplyToAPolicy);
  withTheExample(theyApplyToTextures);
}

// The policy, the scale table and the conversion of units, from C.
#include "check.h"

static renderscale_policy* policyAtScale2(const renderscale_policy_options* options) {
  renderscale_policy* policy = NULL;
  CHECK_OK(renderscale_policy_create(options, &policy));
  CHECK_OK(renderscale_policy_set_scale(policy, (renderscale_scale){2, 2}));
  return policy;
}

static renderscale_texture_id create(renderscale_policy* policy, uint64_t tag) {
  const renderscale_texture_info info = {sizeof info, .size = {320, 180}, .tag = tag};
  renderscale_texture_id id;
  CHECK_OK(renderscale_policy_create_texture(policy, &info, &id));
  return id;
}

static renderscale_decision drawTo(renderscale_policy* policy, renderscale_texture_id texture) {
  const renderscale_attachment attachment = {texture, false};
  const renderscale_pass pass = {sizeof pass, .attachments = &attachment, .attachmentCount = 1};
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_policy_prepare(policy, &pass, &decision));
  return decision;
}

static renderscale_texture_state stateOf(const renderscale_policy* policy, renderscale_texture_id texture) {
  renderscale_texture_state state = {.structSize = sizeof state};
  CHECK_OK(renderscale_policy_state(policy, texture, &state));
  return state;
}

static bool hasCause(const renderscale_policy* policy, renderscale_texture_id texture, const char* name) {
  return strcmp(renderscale_cause_name(stateOf(policy, texture).cause), name) == 0;
}

static void aTextureScalesWhenDrawnToAndReturnsWhenReadBack(void) {
  renderscale_policy* policy = policyAtScale2(NULL);
  const renderscale_texture_id color = create(policy, 0);
  renderscale_decision decision = drawTo(policy, color);
  CHECK(decision.target.native.height == 180 && decision.target.host.height == 360 && decision.conversionCount == 1);
  CHECK(decision.conversions->texture.index == color.index && decision.conversions->from.width == 320 &&
        decision.conversions->to.width == 640);
  CHECK(renderscale_policy_scale(policy).y == 2 && renderscale_policy_added_bytes(policy) == 3 * 320 * 180 * 4);
  CHECK(stateOf(policy, color).scale.x == 2 && stateOf(policy, color).bytes == 640 * 360 * 4);

  decision = drawTo(policy, color);
  CHECK(renderscale_policy_holds(policy, decision.revision));
  CHECK_OK(renderscale_policy_end_frame(policy));
  CHECK(!renderscale_policy_holds(policy, decision.revision));

  CHECK_OK(renderscale_policy_copy(policy, color, create(policy, 0), &decision));
  CHECK(decision.target.host.width == 640 && decision.conversions->texture.index != color.index);
  CHECK_OK(renderscale_policy_touch(policy, color, RENDERSCALE_TOUCH_READBACK, &decision));
  CHECK(decision.target.host.width == 320 && hasCause(policy, color, "readback"));
  CHECK(strstr(renderscale_cause_describe(stateOf(policy, color).cause), "reads it back") != NULL);
  renderscale_policy_destroy(policy);
}

static void aTableFollowsTheReport(void) {
  renderscale_policy* policy = policyAtScale2(NULL);
  renderscale_report* report = reportOf("copy.frag.spv", NULL);
  const renderscale_report* shader = report;
  const renderscale_attachment target = {create(policy, 0), false};
  const renderscale_bound_texture source = {.texture = create(policy, 0)};
  CHECK_OK(renderscale_policy_override_scale(policy, source.texture, &(renderscale_scale){3, 4}));
  drawTo(policy, source.texture);

  const renderscale_pass pass = {sizeof pass, &target, 1, &shader, 1, .textures = &source, .textureCount = 1};
  renderscale_decision decision = {.structSize = sizeof decision};
  renderscale_table_entry table[2];
  CHECK_OK(renderscale_policy_prepare(policy, &pass, &decision));
  CHECK_OK(renderscale_fill_table(table, 2, renderscale_image_entry(decision.target), &pass, &decision));
  CHECK(memcmp(table, (renderscale_table_entry[]){{2, 2, 320, 180}, {3, 4, 320, 180}}, sizeof table) == 0);

  shader = NULL;
  CHECK_REFUSED(renderscale_policy_prepare(policy, &pass, &decision), "pass has a null report");
  renderscale_report_destroy(report);
  renderscale_policy_destroy(policy);
}

static void viewsAndAliasesShareAScale(void) {
  renderscale_policy* policy = policyAtScale2(NULL);
  const renderscale_texture_info info = {sizeof info, .size = {640, 360}, .levels = 2};
  renderscale_view_info viewInfo = {sizeof viewInfo, .level = 1};
  renderscale_texture_id parent;
  renderscale_texture_id view;
  CHECK_OK(renderscale_policy_create_texture(policy, &info, &parent));
  CHECK_OK(renderscale_policy_create_view(policy, parent, &viewInfo, &view));
  const renderscale_texture_id other = create(policy, 0);
  CHECK_OK(renderscale_policy_alias(policy, other, parent));
  CHECK_OK(renderscale_policy_make_view(policy, other, parent, 1));
  CHECK_OK(renderscale_policy_override_size(policy, parent, (renderscale_extent){1920, 1080}));
  CHECK(drawTo(policy, view).target.host.width == 960 && stateOf(policy, other).resolution.host.width == 960);
  CHECK_OK(renderscale_policy_override_scale(policy, parent, NULL));
  CHECK(drawTo(policy, view).target.host.width == 640);

  viewInfo.level = 2;
  CHECK_REFUSED(renderscale_policy_create_view(policy, parent, &viewInfo, &view), "lacks that level");
  viewInfo.texels = 5;
  CHECK_REFUSED(renderscale_policy_create_view(policy, parent, &viewInfo, &view), "unknown kind of texels");
  CHECK_OK(renderscale_policy_destroy_texture(policy, parent));
  CHECK_REFUSED(renderscale_policy_destroy_texture(policy, view), "names no texture");
  renderscale_policy_destroy(policy);
}

static renderscale_eligibility allButOneTag(void* user, const renderscale_texture_info* info) {
  return info->tag == *(uint64_t*)user ? RENDERSCALE_ELIGIBILITY_NEVER : renderscale_default_eligibility(info);
}

static void optionsAndLimitsApply(void) {
  uint64_t banned = 7;
  const renderscale_policy_options options = {sizeof options, allButOneTag, &banned, .maxSide = 480};
  renderscale_policy* policy = policyAtScale2(&options);
  CHECK(drawTo(policy, create(policy, banned)).target.host.width == 320);
  CHECK(drawTo(policy, create(policy, 0)).target.host.width == 480);
  CHECK(renderscale_policy_refuse(policy) && renderscale_policy_added_bytes(policy) == 0);
  renderscale_policy_destroy(policy);

  const renderscale_policy_options fewGroups = {sizeof fewGroups, .maxGroups = {0, 100}};
  policy = policyAtScale2(&fewGroups);
  const renderscale_attachment target = {create(policy, 0), false};
  const renderscale_pass pass = {sizeof pass, &target, 1, .groups = {1, 51}};
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_policy_prepare(policy, &pass, &decision));
  CHECK(decision.target.host.width == 320);
  renderscale_policy_destroy(policy);

  policy = policyAtScale2(NULL);
  CHECK_OK(renderscale_policy_set_memory_budget(policy, 0));
  CHECK(drawTo(policy, create(policy, 0)).target.host.width == 320);
  renderscale_policy_destroy(policy);

  renderscale_texture_info info = {sizeof info, .size = {320, 180}};
  CHECK(renderscale_default_eligibility(&info) == RENDERSCALE_ELIGIBILITY_PICTURE);
  info.texels = RENDERSCALE_TEXELS_INTEGER;
  CHECK(renderscale_default_eligibility(&info) == RENDERSCALE_ELIGIBILITY_DATA);
  info.shape = RENDERSCALE_SHAPE_OTHER;
  CHECK(renderscale_default_eligibility(&info) == RENDERSCALE_ELIGIBILITY_NEVER);
}

static void badArgumentsAreRefused(void) {
  renderscale_policy* policy = policyAtScale2(NULL);
  renderscale_texture_info info = {.structSize = sizeof info};
  renderscale_texture_id id = create(policy, 0);
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_REFUSED(renderscale_policy_set_scale(policy, (renderscale_scale){0, 2}), "out of range");
  CHECK_REFUSED(renderscale_policy_create_texture(policy, &info, &id), "a side of 0");
  info.shape = 256;
  CHECK_REFUSED(renderscale_policy_create_texture(policy, &info, &id), "unknown shape");
  CHECK_REFUSED(renderscale_policy_touch(policy, id, 5, &decision), "no kind of touch");
  CHECK_ERROR(renderscale_policy_holds(NULL, 0), false, "renderscale_policy_holds: policy is null");
  CHECK(renderscale_cause_name(200) == NULL);
  renderscale_policy_destroy(policy);
}

static void unitsConvert(void) {
  const renderscale_resolution target = {{100, 100}, {150, 600}};
  const renderscale_rect rect = renderscale_host_rect(target, (renderscale_rect){2, 1, 4, 3});
  CHECK(rect.x == 3 && rect.y == 6 && rect.width == 6 && rect.height == 18);
  const renderscale_viewport flipped = renderscale_host_viewport(target, (renderscale_viewport){2, 100, 50, -100});
  CHECK(flipped.x == 3 && flipped.y == 600 && flipped.width == 75 && flipped.height == -600);
  const renderscale_groups native = {4, 3, 2};
  const renderscale_groups groups = renderscale_host_groups(target, RENDERSCALE_DISPATCH_REPLICATED, native);
  CHECK(groups.x == 8 && groups.y == 18 && groups.z == 2);
  CHECK(renderscale_dispatch_entry(target, native).nativeHeight == 3);
  CHECK(renderscale_at_level(target, 1).host.width == 75);
  CHECK(renderscale_host_line_width(target, 2) == 6 && renderscale_host_depth_bias_slope(target, 2) == 12);
  CHECK(renderscale_native_samples(target, 90) == 10);
  CHECK(renderscale_letterbox((renderscale_extent){4, 3}, (renderscale_extent){160, 90}).x == 20);
  CHECK(renderscale_whole_fit((renderscale_extent){4, 4}, (renderscale_extent){160, 90}).width == 88);

  CHECK_ERROR(renderscale_host_groups(target, 3, native).x, 0, "no kind of dispatch");
  CHECK_ERROR(renderscale_host_rect((renderscale_resolution){{0, 1}, {1, 1}}, rect).width, 0, "target has a side of 0");
}

int main(void) {
  aTextureScalesWhenDrawnToAndReturnsWhenReadBack();
  aTableFollowsTheReport();
  viewsAndAliasesShareAScale();
  optionsAndLimitsApply();
  badArgumentsAreRefused();
  unitsConvert();
}

// What a C host can say about a pass, and learn about its textures.
#include "check.h"

static renderscale_policy* policy;
static char lastLine[256];

static void keepLine(void* room, const char* line) { snprintf(room, sizeof lastLine, "%s", line); }

static renderscale_texture_id create(void) {
  const renderscale_texture_info info = {sizeof info, .size = {320, 180}, .tag = 9};
  renderscale_texture_id id;
  CHECK_OK(renderscale_policy_create_texture(policy, &info, &id));
  return id;
}

static renderscale_decision prepare(const renderscale_pass* pass) {
  renderscale_decision decision = {.structSize = sizeof decision};
  CHECK_OK(renderscale_policy_prepare(policy, pass, &decision));
  return decision;
}

static renderscale_texture_id createDrawn(void) {
  const renderscale_attachment target = {create(), false};
  prepare(&(renderscale_pass){sizeof(renderscale_pass), .attachments = &target, .attachmentCount = 1});
  return target.texture;
}

/// Of a shader with an array of unknown length at binding 0.
static renderscale_report* reportWith(renderscale_reason reason, renderscale_usage usage) {
  const renderscale_report_info info = {sizeof info, .reason = reason, .sets = 5};
  const renderscale_report_texture texture = {sizeof texture, .name = "source", .slot = 1, .usage = usage};
  renderscale_report* report = NULL;
  CHECK_OK(renderscale_report_create(&info, &report));
  CHECK_OK(renderscale_report_add_texture(report, &texture));
  return report;
}

static void factsAndMarksReachTheTable(void) {
  renderscale_report* blur = reportWith(0, RENDERSCALE_USAGE_BLUR | RENDERSCALE_USAGE_ONLY_BLUR);
  renderscale_report* copy = reportWith(0, RENDERSCALE_USAGE_SAMPLE | RENDERSCALE_USAGE_COPY);
  const renderscale_report* shader = blur;
  renderscale_attachment target = {create(), false};
  const renderscale_bound_texture bound[] = {
      {createDrawn(), 0, 0, 0}, {target.texture, 0, 0, 1}, {createDrawn(), 0, 0, 2}};
  renderscale_pass pass = {sizeof pass, &target, 1, &shader, 1, .textures = bound, .textureCount = 1};
  CHECK(prepare(&pass).target.host.width == 320);

  renderscale_bound_array array = {0, 0, 0};
  CHECK_OK(renderscale_policy_create_array(policy, &array.array));
  CHECK_OK(renderscale_policy_set_element(policy, array.array, 3, bound[0].texture));
  const renderscale_sampler samplers[] = {RENDERSCALE_SAMPLER_LINEAR, 0, RENDERSCALE_SAMPLER_UNNORMALIZED};
  shader = copy;
  target.texture = create();
  pass.textureCount = 3;
  pass.samplers = samplers;
  pass.arrays = &array;
  pass.arrayCount = 1;
  pass.exactViewport = (renderscale_viewport){0.25F, 0, 100, 50};
  const renderscale_decision decision = prepare(&pass);
  renderscale_table_entry table[5];
  CHECK_OK(renderscale_fill_table(table, 5, renderscale_draw_entry(decision.target, &pass), &pass, &decision));
  const renderscale_table_entry expected[] = {
      {2, 2, 100.25F, 50}, {2, 2, 320 + 1.F / 128, 180}, {1, 1, 1.F / 128, 0}, {1, 1, 0, 0}, {2, 2, 320, 180}};
  for (int i = 0; i < 5; ++i) {
    CHECK(table[i].scaleX == expected[i].scaleX && table[i].nativeWidth == expected[i].nativeWidth &&
          table[i].nativeHeight == expected[i].nativeHeight);
  }
  pass.linesOrPoints = true;
  CHECK(renderscale_draw_entry(decision.target, &pass).nativeWidth == 0);

  CHECK_OK(renderscale_policy_destroy_array(policy, array.array));
  CHECK_REFUSED(renderscale_policy_set_element(policy, array.array, 0, target.texture), "no array");
  renderscale_report_destroy(blur);
  renderscale_report_destroy(copy);
}

static void aWholePassWithTheReasonOneKeepsItsTexturesNative(void) {
  renderscale_report* report = reportWith(1, RENDERSCALE_USAGE_SAMPLE);
  renderscale_report_info info = {.structSize = sizeof info};
  CHECK_OK(renderscale_report_get_info(report, &info));
  CHECK(info.sets == 5);
  const renderscale_report* shader = report;
  const renderscale_attachment target = {createDrawn(), false};
  const renderscale_bound_texture bound[] = {{createDrawn(), 0, 7, 0}, {createDrawn(), 0, 7, 0}};
  const renderscale_pass first = {sizeof first, &target, 1, .textures = bound, .textureCount = 1};
  const renderscale_pass second = {sizeof second, &target, 1, &shader, 1, bound + 1, 1, .tag = 77};
  const renderscale_pass* draws[] = {&first, &second};
  renderscale_decision made[] = {{.structSize = sizeof made[0]}, {.structSize = sizeof made[0]}};
  renderscale_decision* decisions[] = {&made[0], &made[1]};
  CHECK_OK(renderscale_policy_prepare_all(policy, draws, 2, decisions));
  CHECK(made[0].conversionCount == 2 && made[0].target.host.width == 320 && made[0].textures->host.width == 640);
  CHECK(made[1].conversionCount == 0 && made[1].textures->host.width == 320);
  CHECK(made[1].unlisted == 1 && strstr(lastLine, "no texture for 'source'") != NULL);

  renderscale_texture_state state = {.structSize = sizeof state};
  CHECK_OK(renderscale_policy_state(policy, bound[1].texture, &state));
  CHECK(state.blamedPass == 77 && state.blamedShader == 1 && state.conversions == 2 && !state.lent);
  draws[1] = NULL;
  CHECK_REFUSED(renderscale_policy_prepare_all(policy, draws, 2, decisions), "a draw is null");
  decisions[0] = NULL;
  CHECK_REFUSED(renderscale_policy_prepare_all(policy, draws, 1, decisions), "a decision is null");
  renderscale_report_destroy(report);
}

static void texturesAreListedAndCounted(void) {
  const renderscale_texture_id a = createDrawn();
  const renderscale_texture_id b = create();
  CHECK_OK(renderscale_policy_alias(policy, a, b));
  CHECK_OK(renderscale_policy_unalias(policy, a, b));
  CHECK_REFUSED(renderscale_policy_unalias(policy, a, b), "no two aliases");
  renderscale_decision decision = {.structSize = sizeof decision};
  const renderscale_rect texel = {0, 0, 1, 1};
  CHECK_OK(renderscale_policy_touch_regions(policy, a, RENDERSCALE_TOUCH_READBACK, &texel, 1, &decision));
  CHECK(decision.conversionCount == 0 && decision.target.host.width == 640);

  renderscale_texture_id listed[2] = {{0, 0}, {0, 0}};
  size_t count = 0;
  CHECK_OK(renderscale_policy_textures(policy, listed, 1, &count));
  CHECK(count == 2 && listed[0].generation == a.generation && listed[1].generation == 0);
  renderscale_texture_info info = {.structSize = sizeof info};
  renderscale_statistics statistics = {.structSize = sizeof statistics};
  CHECK_OK(renderscale_policy_info(policy, b, &info));
  CHECK_OK(renderscale_policy_statistics(policy, &statistics));
  CHECK(info.tag == 9 && statistics.conversions == 1 && statistics.loans == 0);
}

int main(void) {
  const renderscale_policy_options options = {sizeof options, .user = lastLine, .log = keepLine, .strict = true};
  CHECK_OK(renderscale_policy_create(&options, &policy));
  CHECK_OK(renderscale_policy_set_scale(policy, (renderscale_scale){2, 2}));
  texturesAreListedAndCounted();
  factsAndMarksReachTheTable();
  aWholePassWithTheReasonOneKeepsItsTexturesNative();
  renderscale_policy_destroy(policy);
}

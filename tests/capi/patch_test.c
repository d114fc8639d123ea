// The patcher and its reports from C, and the rules on arguments that all parts share.
#include "check.h"

typedef struct Findings {
  renderscale_report_info info;
  renderscale_report_texture texture;  ///< the first
} Findings;

static Findings findingsOf(const renderscale_report* report) {
  Findings found = {{.structSize = sizeof found.info}, {.structSize = sizeof found.texture}};
  CHECK_OK(renderscale_report_get_info(report, &found.info));
  CHECK_OK(renderscale_report_get_texture(report, 0, &found.texture));
  return found;
}

/// The texture's name doesn't last.
static Findings patchCopyWith(renderscale_patch_options options) {
  options.structSize = sizeof options;
  renderscale_report* report = reportOf("copy.frag.spv", &options);
  const Findings found = findingsOf(report);
  renderscale_report_destroy(report);
  return found;
}

static bool isTable(renderscale_table table, renderscale_table expected) {
  return memcmp(&table, &expected, sizeof table) == 0;
}

static void checkIsReportOfCopy(const renderscale_report* report) {
  const Findings found = findingsOf(report);
  CHECK(found.info.changed && found.info.reason == 0 && found.info.textureCount == 1);
  CHECK(found.info.features == (RENDERSCALE_FEATURE_FRAG_COORD | RENDERSCALE_FEATURE_TEXEL_FETCH));
  CHECK(isTable(found.info.table, (renderscale_table){RENDERSCALE_TABLE_UNIFORM, 3, 4, 0, 2, 0x10}));
  CHECK(strcmp(found.texture.name, "source") == 0);
  CHECK(found.texture.count == 1 && found.texture.slot == 1 && found.texture.usage == RENDERSCALE_USAGE_FETCH);
}

static void aReportOutlivesItsPatcherAndCanBeRebuilt(void) {
  renderscale_report* report = reportOf("copy.frag.spv", NULL);
  checkIsReportOfCopy(report);

  Findings found = findingsOf(report);
  renderscale_report* rebuilt = NULL;
  CHECK_OK(renderscale_report_create(&found.info, &rebuilt));
  CHECK_OK(renderscale_report_add_texture(rebuilt, &found.texture));
  checkIsReportOfCopy(rebuilt);

  CHECK_REFUSED(renderscale_report_get_texture(report, 1, &found.texture), "past the last");
  found.texture.reason = 257;
  CHECK_REFUSED(renderscale_report_add_texture(rebuilt, &found.texture), "unknown reason");
  found.info.dispatch = 3;
  CHECK_REFUSED(renderscale_report_create(&found.info, &rebuilt), "unknown dispatch");
  renderscale_report_destroy(rebuilt);
  renderscale_report_destroy(report);
}

static void reasonsHaveNames(void) {
  renderscale_report* report = reportOf("histogram.frag.spv", NULL);
  const renderscale_reason reason = findingsOf(report).info.reason;
  CHECK(strcmp(renderscale_reason_name(reason), "image_atomics") == 0);
  CHECK(strstr(renderscale_reason_describe(reason), "native texels") != NULL);
  CHECK(renderscale_reason_name(0) == NULL && renderscale_reason_describe(200) == NULL);
  renderscale_report_destroy(report);
}

static void optionsReachThePatcher(void) {
  typedef renderscale_patch_options Options;
  const renderscale_binding source = {0, 0};
  const renderscale_slot slot = {source, 5};
  CHECK(isTable(patchCopyWith((Options){.table = RENDERSCALE_PLACE_AT_BINDING, .tableBinding = {1, 7}}).info.table,
                (renderscale_table){RENDERSCALE_TABLE_UNIFORM, 1, 7, 0, 2, INT32_MAX}));
  CHECK(
      isTable(patchCopyWith((Options){.table = RENDERSCALE_PLACE_IN_BUFFER, .tableBinding = {1, 7}, .tableOffset = 32})
                  .info.table,
              (renderscale_table){RENDERSCALE_TABLE_UNIFORM, 1, 7, 32, 2, INT32_MAX}));
  CHECK(isTable(patchCopyWith((Options){.table = RENDERSCALE_PLACE_IN_PUSH_CONSTANTS, .tableOffset = 16}).info.table,
                (renderscale_table){RENDERSCALE_TABLE_PUSH_CONSTANT, 0, 0, 16, 2, INT32_MAX}));
  CHECK(patchCopyWith((Options){.slots = &slot, .slotCount = 1}).texture.slot == 5);
  CHECK(patchCopyWith((Options){.exemptBindings = &source, .exemptBindingCount = 1}).texture.slot == 0);
  CHECK(patchCopyWith((Options){.disabled = RENDERSCALE_FEATURE_TEXEL_FETCH}).info.features ==
        RENDERSCALE_FEATURE_FRAG_COORD);

  const size_t size = sizeof(Options);
  const uint64_t key = renderscale_cache_key(NULL);
  CHECK(key == renderscale_cache_key(&(Options){size, .unsizedArrayEntries = 65536}));
  CHECK(key != renderscale_cache_key(&(Options){size, .unsizedArrayEntries = 16}));
  CHECK(key != renderscale_cache_key(&(Options){size, .noLevelQueries = true}));
  CHECK(key != renderscale_cache_key(&(Options){size, .unnormalizedBindings = &source, .unnormalizedBindingCount = 1}));
}

static void anExplainedAccessCanBeExempted(void) {
  renderscale_patch_options options = {sizeof options, .explain = true};
  renderscale_report* report = reportOf("copy.frag.spv", &options);
  renderscale_report_access access = {.structSize = sizeof access};
  CHECK(findingsOf(report).info.accessCount == 1);
  CHECK_OK(renderscale_report_get_access(report, 0, &access));
  CHECK(access.usage == RENDERSCALE_USAGE_FETCH && access.texture == 0 &&
        (access.phase[0] & RENDERSCALE_PHASE_POSITION));
  CHECK_REFUSED(renderscale_report_get_access(report, 1, &access), "past the last");
  renderscale_report_destroy(report);

  options.exemptInstructions = &access.id;
  options.exemptInstructionCount = 1;
  CHECK(patchCopyWith(options).info.accessCount == 0);
}

static void errorsHaveACodeAndWords(renderscale_patcher* patcher) {
  Shader shader = loadShader("copy.frag.spv");
  renderscale_patched out = {.structSize = sizeof out};
  renderscale_patch_options options = {sizeof options, .table = RENDERSCALE_PLACE_AT_BINDING};
  CHECK_ERROR(renderscale_patch(patcher, shader.words, shader.count, &options, &out), RENDERSCALE_ERROR_BAD_OPTIONS,
              "binding 0");
  CHECK_ERROR(renderscale_patch(patcher, shader.words + 1, 20, NULL, &out), RENDERSCALE_ERROR_MALFORMED, "SPIR-V");
  renderscale_report_destroy(patchShader(&shader, NULL));
  CHECK_ERROR(renderscale_patch(patcher, shader.words, shader.count, NULL, &out), RENDERSCALE_ERROR_ALREADY_PATCHED,
              "already");

  CHECK_REFUSED(renderscale_patch(NULL, shader.words, 5, NULL, &out), "renderscale_patch: patcher is null");
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, 5, NULL, NULL), "renderscale_patch: patched is null");
  CHECK_REFUSED(renderscale_patch(patcher, NULL, 5, NULL, &out), "words is null");
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, (size_t)-1, NULL, &out), "impossible count");
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, 5,
                                  &(renderscale_patch_options){sizeof options, .exemptInstructions = shader.words,
                                                               .exemptInstructionCount = (size_t)-1},
                                  &out),
                "impossible count");
  options.slotCount = 1;
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, 5, &options, &out), ": options has an array that is null");
  options.disabled = 1U << 31;
  CHECK_ERROR(renderscale_cache_key(&options), 0, "unknown feature");
  options.table = 4;
  CHECK_ERROR(renderscale_cache_key(&options), 0, "unknown place");
  CHECK(out.words == NULL);
  renderscale_patcher_destroy(NULL);
}

static void aStructFromANewerHeaderMayBeLarger(renderscale_patcher* patcher) {
  const Shader shader = loadShader("copy.frag.spv");
  struct {
    renderscale_patched known;
    uint64_t newer;
  } out = {{.structSize = sizeof out}, 0};
  CHECK_OK(renderscale_patch(patcher, shader.words, shader.count, NULL, &out.known));
  CHECK(out.known.structSize == sizeof out && out.known.wordCount > shader.count && out.newer == 0);

  out.newer = 1;
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, shader.count, NULL, &out.known), "this version lacks");
  out.known.structSize = 0;
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, shader.count, NULL, &out.known), "patched has a structSize");
  out.known.structSize = SIZE_MAX;
  CHECK_REFUSED(renderscale_patch(patcher, shader.words, shader.count, NULL, &out.known), "patched has a structSize");
}

int main(void) {
  CHECK(strcmp(renderscale_last_error(), "") == 0);
  CHECK(strspn(renderscale_version(), "0123456789.") == strlen(renderscale_version()));
  aReportOutlivesItsPatcherAndCanBeRebuilt();
  reasonsHaveNames();
  optionsReachThePatcher();
  anExplainedAccessCanBeExempted();

  renderscale_patcher* patcher = NULL;
  CHECK_OK(renderscale_patcher_create(&patcher));
  errorsHaveACodeAndWords(patcher);
  aStructFromANewerHeaderMayBeLarger(patcher);
  renderscale_patcher_destroy(patcher);
}

// What the C tests share. The first check that fails ends the program.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <renderscale/renderscale.h>

#define CHECK(condition) check((condition), __FILE__, __LINE__, #condition)
/// For RENDERSCALE_OK and VK_SUCCESS alike.
#define CHECK_OK(call) CHECK((call) == 0)
#define CHECK_ERROR(call, code, words) CHECK((call) == (code) && strstr(renderscale_last_error(), words) != NULL)
#define CHECK_REFUSED(call, words) CHECK_ERROR(call, RENDERSCALE_ERROR_ARGUMENT, words)

static inline void check(bool holds, const char* file, int line, const char* condition) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nThe last error: %s\n", file, line, condition, renderscale_last_error());
  exit(EXIT_FAILURE);
}

typedef struct Shader {
  uint32_t words[2048];
  size_t count;
} Shader;

static inline Shader loadShader(const char* path) {
  Shader shader;
  FILE* file = fopen(path, "rb");
  CHECK(file != NULL);
  shader.count = fread(shader.words, sizeof(uint32_t), sizeof shader.words / sizeof(uint32_t), file);
  CHECK(feof(file));
  fclose(file);
  return shader;
}

/// Patches a shader in place, and returns a report for the caller to destroy.
static inline renderscale_report* patchShader(Shader* shader, const renderscale_patch_options* options) {
  renderscale_patcher* patcher = NULL;
  renderscale_patched patched = {.structSize = sizeof patched};
  renderscale_report* report = NULL;
  CHECK_OK(renderscale_patcher_create(&patcher));
  CHECK_OK(renderscale_patch(patcher, shader->words, shader->count, options, &patched));
  CHECK_OK(renderscale_report_copy(patched.report, &report));
  CHECK(patched.wordCount * sizeof(uint32_t) <= sizeof shader->words);
  memmove(shader->words, patched.words, patched.wordCount * sizeof(uint32_t));
  shader->count = patched.wordCount;
  renderscale_patcher_destroy(patcher);
  return report;
}

static inline renderscale_report* reportOf(const char* path, const renderscale_patch_options* options) {
  Shader shader = loadShader(path);
  return patchShader(&shader, options);
}

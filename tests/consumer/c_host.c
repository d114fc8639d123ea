// Calls the patcher from C, with words that it must refuse.
#include <renderscale/renderscale.h>

int main(void) {
  const uint32_t words[] = {1, 2, 3, 4, 5};
  renderscale_patcher* patcher = NULL;
  if (renderscale_patcher_create(&patcher) != RENDERSCALE_OK) return 1;
  const renderscale_patch_options options = {.structSize = sizeof options};
  renderscale_patched patched = {.structSize = sizeof patched};
  const renderscale_result result = renderscale_patch(patcher, words, 5, &options, &patched);
  renderscale_patcher_destroy(patcher);
  return result == RENDERSCALE_ERROR_MALFORMED ? 0 : 1;
}

// Builds a report from C, as a host must whose shaders were patched ahead of time.
#include <renderscale/renderscale.h>

int main(void) {
  const renderscale_report_info info = {.structSize = sizeof info, .reason = 1};
  renderscale_report* report = NULL;
  const renderscale_result result = renderscale_report_create(&info, &report);
  renderscale_report_destroy(report);
  return result == RENDERSCALE_OK ? 0 : 1;
}

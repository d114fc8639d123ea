// The umbrella header serves a host on C++17, and brings in none of Vulkan.
#include <renderscale/renderscale.h>

static_assert(__cplusplus == 201703L, "renderscale::c has raised the language level");
#ifdef VULKAN_CORE_H_
#error "renderscale.h has included Vulkan"
#endif

int main() { return renderscale_at_level({{8, 8}, {16, 16}}, 1).host.width == 8 ? 0 : 1; }

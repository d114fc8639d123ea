// Calls into the policy, the pacer and the Vulkan runtime, as a host that links no Vulkan loader.
#define VK_NO_PROTOTYPES
#include <renderscale/pacing.hpp>
#include <renderscale/vulkan/context.hpp>

int main() {
  namespace rs = renderscale;
  const rs::Policy policy;
  rs::Pacer pacer;
  const rs::FrameId frame = pacer.beginFrame();
  const bool knowsNoTexture = !policy.state(rs::TextureId{});
  const bool refusesNoDevice = rs::vulkan::Context::create({}).error().code == rs::vulkan::kMisuse;
  return knowsNoTexture && refusesNoDevice && pacer.beginFrame() != frame ? 0 : 1;
}

#include "faulty_loader.hpp"

#include <map>
#include <string_view>

namespace renderscale::test {
namespace {

/// A function that can fail, and that otherwise adds this many objects.
template <auto Real, int Objects, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL fallible(Arguments... arguments) {
  const int64_t call = faults.calls++;
  if (call >= faults.failAt && call - faults.failAt <= faults.failuresAfter) return faults.failure;
  faults.liveObjects += Objects;
  return Real(arguments...);
}

template <auto Real, class... Arguments>
VKAPI_ATTR void VKAPI_CALL destroy(Arguments... arguments) {
  --faults.liveObjects;
  Real(arguments...);
}

template <class... Arguments>
VKAPI_ATTR void VKAPI_CALL bindSets(Arguments... arguments) {
  ++faults.setsBound;
  vkCmdBindDescriptorSets(arguments...);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL deviceFunction(VkDevice device, const char* name) {
#define HOOK(name, ...) \
  { #name, reinterpret_cast < PFN_vkVoidFunction>(static_cast <PFN_##name>(__VA_ARGS__)) }
#define STEP(name, objects) HOOK(name, fallible<name, objects>)
#define END(name) HOOK(name, destroy<name>)
#define OBJECT(kind) STEP(vkCreate##kind, 1), END(vkDestroy##kind)
  static const std::map<std::string_view, PFN_vkVoidFunction> hooks{OBJECT(Buffer),
                                                                    OBJECT(DescriptorPool),
                                                                    OBJECT(DescriptorSetLayout),
                                                                    OBJECT(Framebuffer),
                                                                    OBJECT(RenderPass),
                                                                    OBJECT(Image),
                                                                    OBJECT(ImageView),
                                                                    OBJECT(PipelineLayout),
                                                                    OBJECT(Sampler),
                                                                    OBJECT(ShaderModule),
                                                                    STEP(vkAllocateMemory, 1),
                                                                    END(vkFreeMemory),
                                                                    STEP(vkCreateComputePipelines, 1),
                                                                    STEP(vkCreateGraphicsPipelines, 1),
                                                                    END(vkDestroyPipeline),
                                                                    STEP(vkAllocateDescriptorSets, 0),
                                                                    STEP(vkBindBufferMemory, 0),
                                                                    STEP(vkBindImageMemory, 0),
                                                                    STEP(vkMapMemory, 0),
                                                                    HOOK(vkCmdBindDescriptorSets, bindSets)};
  const auto hook = hooks.find(name);
  return hook != hooks.end() ? hook->second : vkGetDeviceProcAddr(device, name);
}

}  // namespace

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL faultyLoader(VkInstance instance, const char* name) {
  if (name == std::string_view("vkGetDeviceProcAddr")) return reinterpret_cast<PFN_vkVoidFunction>(deviceFunction);
  return vkGetInstanceProcAddr(instance, name);
}

}  // namespace renderscale::test

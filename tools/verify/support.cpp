#include "tools/verify/support.hpp"

#include <algorithm>

#include <spirv.hpp>

#include "tools/verify/obstacle.hpp"

namespace renderscale::verify {
namespace {

/// Whether the device offers a SPIR-V capability, by the table in Vulkan's specification. A capability that needs an
/// extension counts as missing.
bool offers(const Abilities& abilities, uint32_t capability) {
  const auto& [all, v11, v12, v13, subgroups, floats] = abilities;
  const VkPhysicalDeviceFeatures& core = all.features;
  // The subgroup capabilities (basic, vote, arithmetic and so on) are in the same order as the bits of the operations.
  if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad)
    return (subgroups.supportedOperations >> (capability - spv::CapabilityGroupNonUniform) & 1U) != 0;
  if (capability >= spv::CapabilityShaderNonUniform &&
      capability <= spv::CapabilityStorageTexelBufferArrayNonUniformIndexing)
    return v12.descriptorIndexing;
  switch (capability) {
    case spv::CapabilityMatrix:
    case spv::CapabilityShader:
    case spv::CapabilityInputAttachment:
    case spv::CapabilitySampled1D:
    case spv::CapabilityImage1D:
    case spv::CapabilitySampledBuffer:
    case spv::CapabilityImageBuffer:
    case spv::CapabilityImageQuery:
    case spv::CapabilityDerivativeControl:
    case spv::CapabilityStorageImageExtendedFormats:
    case spv::CapabilityStorageImageReadWithoutFormat:
    case spv::CapabilityStorageImageWriteWithoutFormat:
    case spv::CapabilityDeviceGroup: return true;
    case spv::CapabilityGeometry: return core.geometryShader;
    case spv::CapabilityTessellation: return core.tessellationShader;
    case spv::CapabilityFloat64: return core.shaderFloat64;
    case spv::CapabilityInt64: return core.shaderInt64;
    case spv::CapabilityInt16: return core.shaderInt16;
    case spv::CapabilityImageGatherExtended: return core.shaderImageGatherExtended;
    case spv::CapabilityUniformBufferArrayDynamicIndexing: return core.shaderUniformBufferArrayDynamicIndexing;
    case spv::CapabilitySampledImageArrayDynamicIndexing: return core.shaderSampledImageArrayDynamicIndexing;
    case spv::CapabilityStorageBufferArrayDynamicIndexing: return core.shaderStorageBufferArrayDynamicIndexing;
    case spv::CapabilityStorageImageArrayDynamicIndexing: return core.shaderStorageImageArrayDynamicIndexing;
    case spv::CapabilityClipDistance: return core.shaderClipDistance;
    case spv::CapabilityCullDistance: return core.shaderCullDistance;
    case spv::CapabilityImageCubeArray:
    case spv::CapabilitySampledCubeArray: return core.imageCubeArray;
    case spv::CapabilitySampleRateShading:
    case spv::CapabilityInterpolationFunction: return core.sampleRateShading;
    case spv::CapabilityMinLod: return core.shaderResourceMinLod;
    case spv::CapabilitySparseResidency: return core.shaderResourceResidency;
    case spv::CapabilityMultiViewport: return core.multiViewport;
    case spv::CapabilityMultiView: return v11.multiview;
    case spv::CapabilityDrawParameters: return v11.shaderDrawParameters;
    case spv::CapabilityVariablePointers: return v11.variablePointers;
    case spv::CapabilityVariablePointersStorageBuffer: return v11.variablePointersStorageBuffer;
    case spv::CapabilityStorageBuffer16BitAccess: return v11.storageBuffer16BitAccess;
    case spv::CapabilityUniformAndStorageBuffer16BitAccess: return v11.uniformAndStorageBuffer16BitAccess;
    case spv::CapabilityStoragePushConstant16: return v11.storagePushConstant16;
    case spv::CapabilityStorageInputOutput16: return v11.storageInputOutput16;
    case spv::CapabilityStorageBuffer8BitAccess: return v12.storageBuffer8BitAccess;
    case spv::CapabilityUniformAndStorageBuffer8BitAccess: return v12.uniformAndStorageBuffer8BitAccess;
    case spv::CapabilityStoragePushConstant8: return v12.storagePushConstant8;
    case spv::CapabilityPhysicalStorageBufferAddresses: return v12.bufferDeviceAddress;
    case spv::CapabilityFloat16: return v12.shaderFloat16;
    case spv::CapabilityInt8: return v12.shaderInt8;
    case spv::CapabilityShaderLayer: return v12.shaderOutputLayer;
    case spv::CapabilityShaderViewportIndex: return v12.shaderOutputViewportIndex;
    case spv::CapabilityVulkanMemoryModel: return v12.vulkanMemoryModel;
    case spv::CapabilityVulkanMemoryModelDeviceScope: return v12.vulkanMemoryModelDeviceScope;
    case spv::CapabilityDemoteToHelperInvocation: return v13.shaderDemoteToHelperInvocation;
    case spv::CapabilityDenormPreserve: return floats.shaderDenormPreserveFloat32;
    case spv::CapabilityDenormFlushToZero: return true;  // madeRunnable() takes it out
    case spv::CapabilitySignedZeroInfNanPreserve: return floats.shaderSignedZeroInfNanPreserveFloat32;
    case spv::CapabilityRoundingModeRTE: return floats.shaderRoundingModeRTEFloat32;
    case spv::CapabilityRoundingModeRTZ: return floats.shaderRoundingModeRTZFloat32;
    default: return false;
  }
}

void requireAtMost(uint64_t needed, uint32_t limit, const char* what) {
  if (needed > limit) {
    throw Unrunnable("it needs " + std::to_string(needed) + ' ' + what + ", and the device allows " +
                     std::to_string(limit) + "; see --device");
  }
}

void requireDescriptors(const VkPhysicalDeviceLimits& limits, const Interface& interface) {
  const auto count = [&](auto... types) {
    uint64_t sum = 0;
    for (const auto& [place, descriptor] : interface.descriptors)
      sum += ((descriptor.type == types) || ...) ? descriptor.count : 0;
    return sum;
  };
  constexpr VkDescriptorType kCombined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  requireAtMost(count(VK_DESCRIPTOR_TYPE_SAMPLER, kCombined), limits.maxPerStageDescriptorSamplers, "samplers");
  requireAtMost(count(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, kCombined),
                limits.maxPerStageDescriptorSampledImages, "textures");
  requireAtMost(count(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER),
                limits.maxPerStageDescriptorStorageImages, "storage images");
  requireAtMost(count(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER), limits.maxPerStageDescriptorUniformBuffers,
                "uniform buffers");
  requireAtMost(count(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER), limits.maxPerStageDescriptorStorageBuffers,
                "storage buffers");
  for (const auto& [place, descriptor] : interface.descriptors) {
    requireAtMost(place.first + 1, limits.maxBoundDescriptorSets, "descriptor sets");
    if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
      requireAtMost(descriptor.block.bytes, limits.maxUniformBufferRange, "bytes in a uniform buffer");
    if (descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
      requireAtMost(uint64_t{descriptor.image.attachment} + descriptor.count,
                    limits.maxPerStageDescriptorInputAttachments, "input attachments");
    }
    if (descriptor.image.multisampled && !descriptor.isSampled())
      throw Unrunnable("verify makes up no multisampled attachments or storage images");
  }
}

}  // namespace

void requireSupport(const Device& device, const Interface& interface) {
  if (interface.hasPointers) throw Unrunnable("verify makes up no buffer addresses");
  for (const uint32_t capability : interface.capabilities) {
    if (!offers(device.abilities, capability))
      throw Unrunnable("it needs SPIR-V's capability " + std::to_string(capability) + ", which isn't to be had here");
  }
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  requireDescriptors(limits, interface);
  requireAtMost(interface.pushConstants.bytes, limits.maxPushConstantsSize, "bytes of push constants");
  const auto [x, y, z] = interface.groupSize;
  requireAtMost(uint64_t{x} * y * z, limits.maxComputeWorkGroupInvocations, "invocations in a group");
  for (const Varying& input : interface.inputs)
    requireAtMost(input.location + 1, limits.maxFragmentInputComponents / 4, "inputs");
  for (const Varying& output : interface.outputs)
    requireAtMost(output.location + 1, limits.maxColorAttachments, "outputs");
}

}  // namespace renderscale::verify

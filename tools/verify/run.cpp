#include "tools/verify/run.hpp"

#include "tools/verify/obstacle.hpp"

namespace renderscale::verify {
namespace {

/// An array of storage images gets at most this many images. Further elements use the same ones again.
constexpr uint32_t kMostWrittenImages = 16;

/// Something that the pass may write.
struct Target {
  std::string name;
  Image image{};          ///< none for a buffer
  uint32_t channels = 0;  ///< a bit for each channel that is compared; the other channels are undefined
  Buffer before{};        ///< the content before the pass; none for an attachment
  Buffer after{};
  Place place{};

  [[nodiscard]] Output output() const {
    Output result{.name = name, .bits = after.words(), .place = place, .isAttachment = before.mapped.empty()};
    result.isWritten = result.isAttachment || !std::ranges::equal(before.mapped, after.mapped);
    if (image.handle == VK_NULL_HANDLE) return result;
    const ImageShape& shape = image.shape;
    const size_t stride = wordsPerTexel(shape.type);
    for (size_t i = 0; i < result.bits.size(); ++i)
      if ((channels >> i % stride & 1U) == 0) result.bits[i] = 0;
    result.picture = decode(result.bits, shape.type, {shape.size.width, shape.size.height * shape.layers()});
    return result;
  }
};

class Run {
public:
  Run(const Pipelines& pipelines, const Pass& pass)
      : pipelines_(pipelines), pass_(pass), device_(pipelines.objects.device), commands_(device_) {}

  Outputs with(VkPipeline pipeline) {
    const Interface& interface = pipelines_.interface;
    const auto point = interface.isKernel() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    createAttachments();
    const std::vector<VkDescriptorSet> sets = allocateSets();
    for (const auto& [place, descriptor] : interface.descriptors) describe(sets[place.first], place, descriptor);

    device_.vkCmdBindPipeline(commands_.handle, point, pipeline);
    if (!sets.empty()) {
      device_.vkCmdBindDescriptorSets(commands_.handle, point, pipelines_.layout, 0, static_cast<uint32_t>(sets.size()),
                                      sets.data(), 0, nullptr);
    }
    if (interface.pushConstants.bytes > 0) {
      device_.vkCmdPushConstants(commands_.handle, pipelines_.layout, interface.stage, 0, interface.pushConstants.bytes,
                                 pass_.pushConstants.data());
    }
    commands_.barrier();
    interface.isKernel() ? device_.vkCmdDispatch(commands_.handle, pass_.groups.width, pass_.groups.height, 1) : draw();
    for (Target& target : targets_)
      if (target.image.handle != VK_NULL_HANDLE) target.after = commands_.readBack(target.image);
    commands_.submitAndWait();

    Outputs outputs;
    for (const Target& target : targets_) outputs.push_back(target.output());
    return outputs;
  }

private:
  void createAttachments() {
    for (const Attachment& attachment : pipelines_.attachments) {
      ImageShape shape = attachment.shape;
      shape.size = pass_.size;
      const bool isInput = attachment.channels == 0;
      const Image image =
          isInput ? commands_.image(shape, pass_.contents.at(attachment.place).levels) : commands_.image(shape);
      views_.push_back(image.view);
      if (isInput) {
        inputViews_[attachment.place].push_back(image.view);
      } else {
        targets_.push_back({attachment.name, image, attachment.channels});
      }
    }
  }

  std::vector<VkDescriptorSet> allocateSets() {
    std::vector<VkDescriptorSet> sets(pipelines_.setLayouts.size());
    if (sets.empty()) return sets;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto& [place, descriptor] : pipelines_.interface.descriptors)
      sizes.push_back({descriptor.type, descriptor.count});
    const auto count = static_cast<uint32_t>(sets.size());
    const VkDescriptorSetAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = commands_.objects.create(device_.vkCreateDescriptorPool, device_.vkDestroyDescriptorPool,
                                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                    .maxSets = count,
                                                    .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                                    .pPoolSizes = sizes.data()}),
        .descriptorSetCount = count,
        .pSetLayouts = pipelines_.setLayouts.data()};
    device_.check(device_.vkAllocateDescriptorSets(device_.handle, &allocation, sets.data()));
    return sets;
  }

  void describe(VkDescriptorSet set, Place place, const Descriptor& descriptor) {
    const Contents& contents = pass_.contents.at(place);
    std::vector<VkDescriptorImageInfo> images(descriptor.count);
    std::vector<VkDescriptorBufferInfo> buffers(descriptor.count);
    std::vector<VkBufferView> bufferViews(descriptor.count);
    if (!contents.bytes.empty()) {
      VkBuffer buffer = createBuffer(place, descriptor, contents);
      std::ranges::fill(buffers, VkDescriptorBufferInfo{buffer, 0, VK_WHOLE_SIZE});
      if (descriptor.isTexelBuffer()) std::ranges::fill(bufferViews, createBufferView(descriptor, buffer));
    } else {
      const std::vector<VkImageView> views = imageViews(place, descriptor, contents);
      VkSampler sampler = createSampler(descriptor, contents);
      for (size_t i = 0; i < images.size(); ++i)
        images[i] = {sampler, views[i % views.size()], VK_IMAGE_LAYOUT_GENERAL};
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = place.second,
                                     .descriptorCount = descriptor.count,
                                     .descriptorType = descriptor.type,
                                     .pImageInfo = images.data(),
                                     .pBufferInfo = buffers.data(),
                                     .pTexelBufferView = bufferViews.data()};
    device_.vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  }

  VkBuffer createBuffer(Place place, const Descriptor& descriptor, const Contents& contents) {
    constexpr VkBufferUsageFlags kAnyDescriptor = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    const bool storesTexels = descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    const Buffer buffer = commands_.buffer(
        contents.bytes, storesTexels ? VkBufferUsageFlags{VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT} : kAnyDescriptor);
    if (!descriptor.readOnly) {
      targets_.push_back({.name = descriptor.name,
                          .before = commands_.buffer(contents.bytes, kAnyDescriptor),
                          .after = buffer,
                          .place = place});
    }
    return buffer.handle;
  }

  static VkFormat formatOf(const Descriptor& descriptor) {
    if (descriptor.compares) return kDepthFormat;
    const ImageType& type = descriptor.image;
    return type.format == VK_FORMAT_UNDEFINED ? widestFormat(type.scalar) : type.format;
  }

  VkBufferView createBufferView(const Descriptor& descriptor, VkBuffer buffer) {
    const bool stores = descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    device_.requireFormat(
        formatOf(descriptor),
        stores ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT, true);
    return commands_.objects.create(device_.vkCreateBufferView, device_.vkDestroyBufferView,
                                    {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                     .buffer = buffer,
                                     .format = formatOf(descriptor),
                                     .range = VK_WHOLE_SIZE});
  }

  std::vector<VkImageView> imageViews(Place place, const Descriptor& descriptor, const Contents& contents) {
    if (!descriptor.isImage()) return {VK_NULL_HANDLE};
    if (descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
      if (!inputViews_.contains(place)) throw Unrunnable("two of its descriptors share an input attachment");
      return inputViews_[place];
    }
    const bool isStorage = descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    ImageShape shape{descriptor.image, isStorage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
                     contents.levels[0].size, static_cast<uint32_t>(contents.levels.size())};
    shape.type.format = formatOf(descriptor);
    device_.requireFormat(shape.type.format, isStorage         ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
                                             : contents.linear ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT
                                                               : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
    if (descriptor.readOnly) return {commands_.image(shape, contents.levels).view};

    std::vector<VkImageView> views;
    for (uint32_t i = 0; i < std::min(descriptor.count, kMostWrittenImages); ++i) {
      const Image image = commands_.image(shape, contents.levels);
      const std::string element = descriptor.count > 1 ? '[' + std::to_string(i) + ']' : "";
      targets_.push_back({descriptor.name + element, image, 0xF, commands_.readBack(image)});
      views.push_back(image.view);
    }
    return views;
  }

  VkSampler createSampler(const Descriptor& descriptor, const Contents& contents) {
    if (descriptor.type != VK_DESCRIPTOR_TYPE_SAMPLER && descriptor.type != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
      return VK_NULL_HANDLE;
    const VkFilter filter = contents.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    // A fragment shader rightly picks a finer mip level at a higher scale, which would look like a mismatch. So it gets
    // only the base level. A kernel states the level of each sample, so it gets them all.
    const bool hasLevels = pipelines_.interface.isKernel() && !contents.unnormalized;
    return commands_.objects.create(device_.vkCreateSampler, device_.vkDestroySampler,
                                    {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                     .magFilter = filter,
                                     .minFilter = filter,
                                     .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                     .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                     .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                     .compareEnable = descriptor.compares,
                                     .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                     .maxLod = hasLevels ? VK_LOD_CLAMP_NONE : 0,
                                     .unnormalizedCoordinates = contents.unnormalized});
  }

  void draw() {
    const Buffer vertices =
        commands_.buffer(std::as_bytes(std::span(pass_.triangle)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    const VkDeviceSize offset = 0;
    commands_.beginRenderPass(pipelines_.renderPass, views_, pass_.size);
    device_.vkCmdBindVertexBuffers(commands_.handle, 0, 1, &vertices.handle, &offset);
    device_.vkCmdDraw(commands_.handle, 3, 1, 0, 0);
    device_.vkCmdEndRenderPass(commands_.handle);
  }

  const Pipelines& pipelines_;
  const Pass& pass_;
  Device& device_;
  Commands commands_;
  std::vector<VkImageView> views_;  ///< of all attachments
  std::map<Place, std::vector<VkImageView>> inputViews_;
  std::vector<Target> targets_;
};

}  // namespace

Outputs run(const Pipelines& pipelines, VkPipeline pipeline, const Pass& pass) {
  return Run(pipelines, pass).with(pipeline);
}

}  // namespace renderscale::verify

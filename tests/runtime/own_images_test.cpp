// A host with its own images and a deferred command stream: one thread decides, and runs ahead of one that records.
#include <condition_variable>
#include <future>

#include "pictures.hpp"

namespace renderscale::test {
namespace {

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageLayout kResting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr std::array<Scale, 7> kScales{2, 2, 1.5F, 1, 3, Scale(2, 1.25F), 2};

/// A command that is empty ends the stream.
class CommandStream {
public:
  void push(std::function<void()> command) {
    const std::scoped_lock lock(mutex_);
    commands_.push_back(std::move(command));
    added_.notify_one();
  }
  std::function<void()> pop() {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [&] { return !commands_.empty(); });
    std::function<void()> command = std::move(commands_.front());
    commands_.pop_front();
    return command;
  }

private:
  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<std::function<void()>> commands_;
};

struct OwnImage {
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
  Resolution resolution;
};

/// Its public functions are for the deciding thread. Of the Host, only the commands that they queue use anything but
/// the device and the context.
class DeferredHost {
public:
  DeferredHost(Host& host, CommandStream& stream) : host_(host), stream_(stream) {}

  TextureId create(const Bytes& texels) {
    const TextureId id = policy.create(vulkan::textureInfo(infoFor(kOdd)));
    images_.resize(std::max<size_t>(images_.size(), id.index + 1));
    stream_.push([this, texels, image = images_[id.index] = allocate({kOdd})] {
      const vulkan::Image target = enter(image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
      must(host_.recorder.upload(host_.buffer(texels).handle(), target, wholeOf(kOdd)));
      enter(image, target.layout, kResting);
    });
    return id;
  }

  /// One render pass, with a draw for each source.
  void draw(const Program& program, TextureId target, const std::vector<TextureId>& sources) {
    const Attachment attachment{target};
    std::deque<BoundTexture> bound;
    std::vector<renderscale::Pass> draws;
    for (const TextureId source : sources)
      draws.push_back({{&attachment, 1}, program.shaders(), {&bound.emplace_back(BoundTexture{source}), 1}});
    const std::span<const Decision> decisions = policy.prepareAll(draws);
    convert(decisions[0]);
    stream_.push([this, image = images_[target.index]] { beginRendering(image); });
    for (size_t i = 0; i < draws.size(); ++i) {
      stream_.push(
          [this, &program, attachment, source = bound[i], image = images_[sources[i].index], decision = decisions[i]] {
            program.bind(host_.commands(), describe(program, image), {});
            must(host_.recorder.bindTables(program.layout(), {{&attachment, 1}, program.shaders(), {&source, 1}},
                                           decision));
            vkCmdDraw(host_.commands(), 3, 1, 0, 0);
          });
    }
    stream_.push([this, image = images_[target.index]] {
      vkCmdEndRendering(host_.commands());
      enter(image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, kResting);
    });
  }

  /// The bytes are there once the stream has ended.
  void readHostTexels(TextureId id, Bytes& texels) {
    convert(policy.touch(id, Touch::PictureReadback));
    stream_.push([this, &texels, image = images_[id.index]] {
      vulkan::Image source = enter(image, kResting, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
      source.resolution = {image.resolution.host};
      const Buffer& buffer = host_.buffer(noise(source.resolution.host));
      must(host_.recorder.readback(source, buffer.handle(), wholeOf(source.resolution.host)));
      enter(image, source.layout, kResting);
      host_.finish();
      texels = buffer.read();
    });
  }

  void endFrame() {
    policy.endFrame();
    stream_.push([this] { host_.endFrame(); });
  }

  Policy policy;

private:
  static VkImageCreateInfo infoFor(Extent size) {
    return flatImage(size, kFormat,
                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  }

  [[nodiscard]] OwnImage allocate(Resolution resolution) const {
    const Device& device = host_.device;
    OwnImage made{.image = device.create(vkCreateImage, vkDestroyImage, infoFor(resolution.host)),
                  .resolution = resolution};
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle(), made.image.get(), &needs);
    made.memory = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(device.handle(), made.image.get(), made.memory.get(), 0));
    made.view = device.create(vkCreateImageView, vkDestroyImageView,
                              {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               nullptr,
                               0,
                               made.image.get(),
                               VK_IMAGE_VIEW_TYPE_2D,
                               kFormat,
                               {},
                               kWhole});
    return made;
  }

  void convert(const Decision& decision) {
    for (const Conversion& conversion : decision.conversions) {
      const OwnImage to = allocate({conversion.native, conversion.to});
      stream_.push([this, to, from = std::exchange(images_[conversion.texture.index], to)] {
        const vulkan::Image source = enter(from, kResting, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        const vulkan::Image target = enter(to, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        must(host_.recorder.convert(source, target));
        enter(to, target.layout, kResting);
        host_.context.retire([from] {});
      });
    }
  }

  // The rest is for the recording thread.

  /// Its barriers name only the stages that the headers say a transfer uses.
  vulkan::Image enter(const OwnImage& image, VkImageLayout from, VkImageLayout to) const {
    const auto stagesOf = [](VkImageLayout layout) -> VkPipelineStageFlags {
      if (layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL) return VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
      return layout == kResting ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT : VK_PIPELINE_STAGE_TRANSFER_BIT;
    };
    const VkImageMemoryBarrier change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      nullptr,
                                      VK_ACCESS_MEMORY_WRITE_BIT,
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      from,
                                      to,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      image.image.get(),
                                      kWhole};
    vkCmdPipelineBarrier(host_.commands(), stagesOf(from), stagesOf(to), 0, 0, nullptr, 0, nullptr, 1, &change);
    return {image.image.get(), kFormat, image.resolution, to};
  }

  void beginRendering(const OwnImage& image) const {
    const VkRenderingAttachmentInfo color{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, image.view.get(),
                                          enter(image, kResting, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL).layout};
    const VkRect2D area = vulkan::toHost(image.resolution, VkRect2D{{}, {kOdd.width, kOdd.height}});
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &color};
    vkCmdBeginRendering(host_.commands(), &info);
    coverWith(host_.commands(), area);
  }

  VkDescriptorSet describe(const Program& program, const OwnImage& image) {
    VkDescriptorSet set = host_.allocateSet(program);
    const VkDescriptorImageInfo info{sampler_.get(), image.view.get(), kResting};
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, 0, 0, 1,
                                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &info};
    vkUpdateDescriptorSets(host_.device.handle(), 1, &write, 0, nullptr);
    return set;
  }

  static constexpr VkImageSubresourceRange kWhole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

  Host& host_;
  CommandStream& stream_;
  Sampler sampler_ = makeSampler(host_.device);
  std::vector<OwnImage> images_;  ///< by TextureId::index, as the deciding thread has left them
};

TEST(OwnImages, OnASecondThreadGiveTheSameHostTexelsAsTextures) {
  Host host(1);
  const Program& mirror = host.program(
      {.fragment =
           painting(std::string("(texelFetch(source, ivec2(60 - p.x, p.y), 0) + ") + kFineDetail + ") / 32", kSource),
       .state = {.adds = true}});
  const Bytes black(noise(kOdd).size());
  std::array<Bytes, kScales.size()> deferred;
  CommandStream stream;
  DeferredHost own(host, stream);
  auto decided = std::async(std::launch::async, [&] {
    const std::shared_ptr<void> endStream(nullptr, [&](void*) { stream.push({}); });
    own.policy = Policy(host.context.policyOptions());
    const std::array ids{own.create(noise(kOdd)), own.create(black), own.create(black)};
    for (size_t frame = 0; frame < kScales.size(); ++frame) {
      own.policy.setScale(kScales[frame]);
      own.draw(mirror, ids[1], {ids[0]});
      own.draw(mirror, ids[2], {ids[1], ids[0]});
      own.readHostTexels(ids[2], deferred[frame]);
      own.endFrame();
    }
  });
  while (const std::function<void()> command = stream.pop()) command();
  decided.get();
  host.finish();

  const std::array ids{host.texture(kOdd), host.texture(kOdd), host.texture(kOdd)};
  for (const TextureId id : ids) host.upload(id, id == ids[0] ? noise(kOdd) : black);
  for (size_t frame = 0; frame < kScales.size(); ++frame) {
    must(host.textures.setScale(kScales[frame]));
    host.draw(mirror, {.color = ids[1], .textures = {ids[0]}});
    for (const TextureId source : {ids[1], ids[0]}) host.draw(mirror, {.color = ids[2], .textures = {source}});
    ASSERT_EQ(host.state(ids[2]).scale, kScales[frame]);
    EXPECT_TRUE(same(deferred[frame], host.hostTexels(ids[2]))) << "frame " << frame;
    host.endFrame();
  }
}

}  // namespace
}  // namespace renderscale::test

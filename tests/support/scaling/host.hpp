// A small emulator on top of the runtime. It keeps one command buffer open and two more in flight, and leaves a render
// pass open until the library or another target ends it. Failures throw.
#pragma once

#include <deque>
#include <optional>

#include <renderscale/vulkan/textures.hpp>

#include "support/resources.hpp"
#include "support/scaling/program.hpp"

namespace renderscale::test {

/// The device of the runtime's tests, which validates synchronization too.
Device& synchronizedDevice();

struct HostOptions {
  std::optional<PolicyOptions> policy{};
  Device* device = &synchronizedDevice();
  PFN_vkGetInstanceProcAddr loader = vkGetInstanceProcAddr;
  vulkan::Allocator allocator{};
  VkFilter filter = VK_FILTER_NEAREST;  ///< of its one sampler
  bool largePoints = true;
  bool transfersAreUnconditional = false;
};

struct TextureOptions {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  uint32_t levels = 1;
  uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  ///< draws and dispatches need this one
  VkImageCreateFlags flags = 0;
  VkImageUsageFlags extendedUsage = 0;  ///< for views of other formats
};

/// All in native units.
struct Draw {
  TextureId color{};
  TextureId depth{};
  std::vector<TextureId> textures{};  ///< for the program's bindings and their elements, in order
  std::array<float, 4> value{};
  std::optional<VkRect2D> scissor{};
  std::optional<VkViewport> viewport{};
  uint32_t vertices = 3;
  float lineWidth = 1;
  VkQueryPool query = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;  ///< in place of the host's
};

/// Of a texture or a view.
struct Part {
  uint32_t level = 0;
  uint32_t layer = 0;
  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
  uint32_t texelBytes = 4;

  [[nodiscard]] VkImageSubresourceLayers layers() const { return {aspect, level, layer, 1}; }
};

enum class Launch : uint8_t { Direct, Indirect };

class Host {
public:
  explicit Host(Scale scale, const HostOptions& options = {});
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// With every usage that the format allows.
  TextureId texture(Extent size, const TextureOptions& options = {});
  TextureId view(TextureId parent, Part part);
  const Program& program(const Source& source) { return programs_.emplace_back(device, context, source); }
  /// Mapped, and alive as long as the host.
  const Buffer& buffer(const Bytes& content) { return buffers_.emplace_back(device, content, Memory::Mappable); }
  /// Both last until the frame has finished.
  VkDescriptorSet allocateSet(const Program& program);
  VkDescriptorSet descriptors(const Program& program, std::span<const TextureId> ids,
                              VkSampler sampler = VK_NULL_HANDLE);

  /// These two return the pass's resolution.
  Resolution draw(const Program& program, const Draw& draw);
  Resolution dispatch(const Program& program, const std::vector<TextureId>& ids, Groups groups,
                      Launch launch = Launch::Direct);
  /// For textures that have been prepared.
  void enterRenderPass(Resolution target, TextureId color, TextureId depth = {}, bool withStencil = false);
  void leaveRenderPass();

  void upload(TextureId id, const Bytes& texels, Part part = {});
  Bytes readback(TextureId id, Part part = {}, Touch how = Touch::PictureReadback);
  /// What the image really holds.
  Bytes hostTexels(TextureId id, Part part = {});

  [[nodiscard]] TextureState state(TextureId id) const { return textures.policy().state(id).value(); }
  [[nodiscard]] VkCommandBuffer commands() const { return recorder.commands(); }
  void endFrame();
  /// Submits, and waits for everything.
  void finish() { submit(0); }

  Device& device;
  vulkan::Context context;
  vulkan::Recorder recorder{context};
  vulkan::Textures textures;
  std::vector<TextureId> changedHandles;

private:
  struct Submission {
    Owned<VkCommandPool> commands;
    Owned<VkDescriptorPool> descriptors;
    Owned<VkFence> fence;
  };

  void begin();
  void submit(size_t leftInFlight);

  Sampler sampler_;
  std::deque<Program> programs_;
  std::deque<Buffer> buffers_;
  std::deque<Submission> submissions_;  ///< the last is being recorded
  uint64_t frame_ = 0;
  std::optional<std::array<TextureId, 2>> renderPass_;
};

/// 2D, with one level, layer and sample.
VkImageCreateInfo flatImage(Extent size, VkFormat format, VkImageUsageFlags usage);
VkBufferImageCopy wholeOf(Extent size, Part part = {});

}  // namespace renderscale::test

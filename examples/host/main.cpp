// example-host SCALE FILE.pgm
//
// A whole host: it patches a guest's shader, renders a pass at any scale, and filters the picture down to a "window",
// which it saves. plain_vulkan.hpp stands for what an emulator has already.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include <renderscale/patch.hpp>
#include <renderscale/vulkan/output_filter.hpp>
#include <renderscale/vulkan/textures.hpp>

#include "plain_vulkan.hpp"
#ifdef WITH_VMA
#include "vma_allocator.hpp"
#endif

namespace {

namespace rs = renderscale;

constexpr VkExtent2D kScreen{320, 180};
constexpr uint32_t kGuestVertex[]{
#include "guest.vert.inc"
};
constexpr uint32_t kGuestFragment[]{
#include "guest.frag.inc"
};

void must(rs::vulkan::Status status) {
  if (!status) fail(status.message);
}

template <class T>
T must(rs::vulkan::Expected<T> expected) {
  must(expected.error());
  return *std::move(expected);
}

struct Shader {
  std::vector<uint32_t> words;
  rs::Report report;
};

Shader patch(std::span<const uint32_t> words) {
  rs::Patcher patcher({.table = rs::TableAtBinding{{.set = 0, .binding = 0}}});
  const rs::Result result = patcher.patch(words);
  if (!result) fail(result.error().message.c_str());
  return {{result->words.begin(), result->words.end()}, result->report};
}

void save(std::span<const uint8_t> pixels, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P5 " << kScreen.width << ' ' << kScreen.height << " 255\n";
  file.write(reinterpret_cast<const char*>(pixels.data()), std::ssize(pixels));
  if (!file.flush()) fail("can't write the picture");
  double area = 0;
  for (const uint8_t pixel : pixels) area += pixel / 255.;
  const auto soft = std::ranges::count_if(pixels, [](uint8_t pixel) { return pixel != 0 && pixel != 255; });
  std::printf("The disc covers %.0f pixels, %d of them in part.\n", area, static_cast<int>(soft));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) fail("usage: example-host SCALE FILE.pgm");
  PlainVulkan vk;

  // Once.
  rs::vulkan::ContextOptions options;
#ifdef WITH_VMA
  Vma vma(vk);
  options.allocator = vma.functions();
#endif
  auto context =
      must(rs::vulkan::Context::create({vkGetInstanceProcAddr, vk.instance, vk.physical, vk.device}, options));
  auto output = must(rs::vulkan::OutputFilter::create(context, {.renderPass = vk.renderPass}));
  rs::vulkan::Recorder recorder(context);
  rs::vulkan::Textures textures(context);
  must(textures.setScale(std::strtof(argv[1], nullptr)));

  // For each of the guest's pipelines and textures.
  const Shader vertex = patch(kGuestVertex);
  const Shader fragment = patch(kGuestFragment);
  const std::array shaders{&vertex.report, &fragment.report};
  VkPipelineLayout layout = vk.createLayout(must(context.tableSet(shaders)).layout);
  VkPipeline pipeline = vk.createPipeline(vertex.words, fragment.words, layout);
  const rs::TextureId screen = must(textures.create(PlainVulkan::targetInfo(kScreen)));

  // For each command buffer.
  recorder.begin(vk.commands);

  // For each draw, with the guest's own numbers.
  const std::array attachments{rs::Attachment{screen}};
  const rs::Pass pass{attachments, shaders};
  const rs::Decision& decision = *must(textures.prepare(recorder, pass));
  const rs::Resolution resolution = decision.target;
  const VkViewport viewport = rs::vulkan::toHost(resolution, VkViewport{0, 0, kScreen.width, kScreen.height, 0, 1});
  const VkRect2D scissor = rs::vulkan::toHost(resolution, VkRect2D{{0, 0}, kScreen});
  vk.beginRenderPass(textures.view(screen), {resolution.host.width, resolution.host.height});
  vkCmdBindPipeline(vk.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdSetViewport(vk.commands, 0, 1, &viewport);
  vkCmdSetScissor(vk.commands, 0, 1, &scissor);
  must(recorder.bindTables({layout}, pass, decision));
  vkCmdDraw(vk.commands, 3, 1, 0, 0);
  vk.endRenderPass();

  // For each frame. A real host draws into its swapchain's image instead.
  const rs::TextureId window = must(textures.create(PlainVulkan::targetInfo(kScreen)));
  must(textures.touch(recorder, window, rs::Touch::GpuWrite));
  vk.beginRenderPass(textures.view(window), kScreen);
  must(output.draw(recorder, {textures.view(screen), resolution}, {{0, 0}, kScreen}));
  vk.endRenderPass();
  const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {kScreen.width, kScreen.height, 1}};
  const MappedBuffer pixels = vk.createBuffer(size_t{kScreen.width} * kScreen.height);
  must(textures.readback(recorder, window, pixels.handle, all, rs::Touch::PictureReadback));
  vk.submitAndWait();
  textures.endFrame();
  must(context.advance(/*current=*/1, /*firstUnfinished=*/1));

  const std::string why(describe(textures.policy().state(screen)->cause));
  std::printf("The screen is at %ux%u: %s.\n", resolution.host.width, resolution.host.height, why.c_str());
  save(pixels.bytes, argv[2]);
}

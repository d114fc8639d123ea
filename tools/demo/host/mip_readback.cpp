#include "host/mip_readback.hpp"

#include <stdexcept>

namespace renderscale::demo {

MipReadback::MipReadback(Gpu& gpu)
    : gpu_(gpu),
      textures_(gpu.context()),
      texture_(must(textures_.create(imageInfo({2, 2}, VK_FORMAT_R8G8B8A8_UNORM, 0, /*levels=*/2)))),
      texel_(gpu.createBuffer(4, VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {}

void MipReadback::wait(Pacer& pacer, FrameId next) {
  // A stamp that alternates shows that the texel is this call's.
  const bool odd = next % 2 == 1;
  const VkImageBlit halve{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .srcOffsets = {{}, {2, 2, 1}},
                          .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1},
                          .dstOffsets = {{}, {1, 1, 1}}};
  // Vulkan has no call that blocks, as glGetTexImage does, so this stands for what a driver does inside one.
  gpu_.runNow([&] {
    vulkan::Recorder& recorder = gpu_.recorder();
    must(textures_.clear(recorder, texture_, {.color = {.float32 = {odd ? 1.F : 0.F}}}));
    must(textures_.blit(recorder, texture_, texture_, halve, VK_FILTER_LINEAR));
    must(textures_.readback(recorder, texture_, texel_.handle.get(), wholeLevel({1, 1}, /*level=*/1)));
  });
  if ((texel_.bytes[0] != std::byte{0}) != odd) throw std::runtime_error("the mip that was read back is stale");
  pacer.gpuFinished(next - 1);
}

}  // namespace renderscale::demo

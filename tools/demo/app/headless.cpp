#include "app/headless.hpp"

#include <cstring>
#include <fstream>
#include <stdexcept>

#include <stb_image_write.h>

namespace renderscale::demo {
namespace {

constexpr float kFramesPerSecond = 60;
constexpr int kChannels = 4;

}  // namespace

void Screenshot::savePng(const std::string& path) const {
  // Through a stream, since stb's own files don't report a full disk.
  std::ofstream file(path, std::ios::binary);
  const auto write = [](void* stream, void* bytes, int count) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  const int encoded = stbi_write_png_to_func(write, &file, static_cast<int>(size.width), static_cast<int>(size.height),
                                             kChannels, rgba.data(), 0);
  if (encoded == 0 || !file.flush()) throw std::runtime_error("can't write " + path);
}

Headless::Headless(const DeviceHandles& device, const GameOptions& options)
    : session_(device, options),
      presenter_(must(vulkan::Presenter::create(device.device, device.queue, session_.pacer()))) {}

void Headless::frame(const Settings& settings) {
  const FrameId id = session_.waitForFrame(settings.pacing);
  session_.record(settings, {.time = static_cast<float>(frames_++) / kFramesPerSecond});
  session_.gpu().submitFrame();
  must(presenter_.endOffscreen(id));
}

Screenshot Headless::screenshot(std::optional<Rect> crop, std::optional<Extent> size) {
  View view = session_.view();
  view.crop = crop.value_or(view.crop);
  const Rect host = view.pictures.back().resolution.toHost(view.crop);
  const Extent shot = size.value_or(Extent{std::max(1U, host.width), std::max(1U, host.height)});

  constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
  Gpu& gpu = session_.gpu();
  Screen screen(gpu, kFormat, VK_IMAGE_LAYOUT_GENERAL);
  vulkan::Textures textures(gpu.context());
  const TextureId target = must(textures.create(imageInfo(shot, kFormat, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)));
  std::vector<uint8_t> rgba(size_t{shot.width} * shot.height * kChannels);
  const MappedBuffer buffer = gpu.createBuffer(rgba.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  gpu.runNow([&] {
    must(textures.touch(gpu.recorder(), target, Touch::GpuWrite));
    screen.draw(textures.view(target), shot, view.isWholeFit ? view.placeIn(shot) : Rect{0, 0, shot.width, shot.height},
                view);
    must(textures.readback(gpu.recorder(), target, buffer.handle.get(), wholeLevel(shot), Touch::PictureReadback));
  });
  std::memcpy(rgba.data(), buffer.bytes.data(), rgba.size());
  return {shot, std::move(rgba)};
}

}  // namespace renderscale::demo

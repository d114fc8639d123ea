// example-host SCALE FILE.pgm
//
// A small game plays three frames while its player raises the scale, and the last is saved. emulator.cpp is all that a
// host has to know of scaling, and plain_vulkan.hpp stands for what it has already.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "emulator.hpp"
#ifdef WITH_VMA
#include "vma_allocator.hpp"
#endif

namespace {

constexpr VkExtent2D kScreen{320, 180};
constexpr VkRect2D kBadgePlace{{8, 8}, {16, 16}};
constexpr uint32_t kVertex[]{
#include "screen.vert.inc"
};
constexpr uint32_t kDisc[]{
#include "disc.frag.inc"
};
constexpr uint32_t kMirror[]{
#include "mirror.frag.inc"
};
constexpr uint32_t kBadge[]{
#include "badge.frag.inc"
};

void save(std::span<const uint8_t> pixels, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P5 " << kScreen.width << ' ' << kScreen.height << " 255\n";
  file.write(reinterpret_cast<const char*>(pixels.data()), std::ssize(pixels));
  if (!file.flush()) fail("can't write the picture");
  double area = 0;
  for (const uint8_t pixel : pixels) area += pixel / 255.;
  const auto soft = std::ranges::count_if(pixels, [](uint8_t pixel) { return pixel != 0 && pixel != 255; });
  std::printf("The disc and the badge cover %.0f pixels, %d of them in part.\n", area, static_cast<int>(soft));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) fail("usage: example-host SCALE FILE.pgm");
  PlainVulkan vk;
  rs::vulkan::ContextOptions options{.largePoints = false};  // the device has no optional feature
#ifdef WITH_VMA
  Vma vma(vk);
  options.allocator = vma.functions();
#endif
  Emulator emulator(vk, options);

  const Program drawDisc = emulator.createProgram(kVertex, kDisc);
  const Program drawMirror = emulator.createProgram(kVertex, kMirror);
  const Program drawBadge = emulator.createProgram(kVertex, kBadge);
  const rs::TextureId scene = emulator.createTexture(kScreen);
  const rs::TextureId screen = emulator.createTexture(kScreen);
  const rs::TextureId badge = emulator.createTexture(kBadgePlace.extent);

  std::span<const uint8_t> window;
  for (const float scale : {1.F, 1.5F, std::strtof(argv[1], nullptr)}) {
    emulator.setScale(scale);
    emulator.draw(drawDisc, scene, {{0, 0}, kScreen});
    emulator.draw(drawMirror, screen, {{0, 0}, kScreen}, scene);
    emulator.upload(badge, std::vector<uint8_t>(size_t{16} * 16, 255));  // in the midst of the screen's pass
    emulator.draw(drawBadge, screen, kBadgePlace, badge);
    window = emulator.present(screen);

    const rs::TextureState state = *emulator.policy().state(screen);
    std::printf("The screen is at %ux%u: %s.\n", state.resolution.host.width, state.resolution.host.height,
                std::string(describe(state.cause)).c_str());
  }
  save(window, argv[2]);
}

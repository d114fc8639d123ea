#include "tools/verify/picture.hpp"

#include <memory>
#include <stdexcept>

// stb is compiled in, since a shared library would slow the start of every other command.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image.h>
#include <stb_image_write.h>

namespace renderscale::verify {

Picture resizedAsBlocks(const Picture& picture, Extent size) {
  const Resolution both{picture.size, size};
  std::vector<int> columns(size.width);
  for (uint32_t x = 0; x < size.width; ++x) columns[x] = static_cast<int>(both.x().owner(x));
  Picture resized(size);
  auto texel = resized.texels.begin();
  for (uint32_t y = 0; y < size.height; ++y) {
    const auto row = static_cast<int>(both.y().owner(y));
    for (const int column : columns) *texel++ = picture.at(column, row);
  }
  return resized;
}

Picture resizedSmoothly(const Picture& picture, Extent size) {
  const Scale scale = Resolution{picture.size, size}.scale();
  return {size, [&](int x, int y) {
            const float across = (static_cast<float>(x) + 0.5F) / scale.x - 0.5F;
            const float down = (static_cast<float>(y) + 0.5F) / scale.y - 0.5F;
            const auto left = static_cast<int>(std::floor(across));
            const auto top = static_cast<int>(std::floor(down));
            const auto blend = [](Texel a, const Texel& b, float share) {
              for (size_t c = 0; c < a.size(); ++c) a[c] += (b[c] - a[c]) * share;
              return a;
            };
            const auto row = [&](int at) {
              return blend(picture.at(left, at), picture.at(left + 1, at), across - static_cast<float>(left));
            };
            return blend(row(top), row(top + 1), down - static_cast<float>(top));
          }};
}

Picture decodePng(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, length, &width, &height, nullptr) == 0) throw std::runtime_error("it is no PNG file");
  if (static_cast<uint32_t>(std::max(width, height)) > kLongestSide)
    throw std::runtime_error("it is more than " + std::to_string(kLongestSide) + " pixels wide or high");
  const std::unique_ptr<stbi_us, void (*)(void*)> values(
      stbi_load_16_from_memory(data, length, &width, &height, nullptr, 4), stbi_image_free);
  if (!values) throw std::runtime_error(std::string("the PNG file is broken: ") + stbi_failure_reason());

  Picture picture({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
  const stbi_us* next = values.get();
  for (Texel& texel : picture.texels)
    for (float& channel : texel) channel = static_cast<float>(*next++) / UINT16_MAX;
  return picture;
}

std::string encodePng(const Picture& picture) {
  constexpr int kColorChannels = 3;
  std::vector<uint8_t> values;
  for (const Texel& texel : picture.texels) {
    for (size_t c = 0; c < kColorChannels; ++c)
      values.push_back(texel[c] > 0 ? static_cast<uint8_t>(std::lround(std::min(texel[c], 1.F) * UINT8_MAX)) : 0);
  }
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  if (stbi_write_png_to_func(append, &bytes, picture.width(), picture.height(), kColorChannels, values.data(), 0) == 0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace renderscale::verify

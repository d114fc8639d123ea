#include <renderscale/policy.hpp>

namespace renderscale {

Eligibility defaultEligibility(const TextureInfo& info) {
  if (info.shape != Shape::Flat || info.texels == Texels::Compressed) return Eligibility::Never;
  const auto [shortSide, longSide] = std::minmax(info.size.width, info.size.height);
  const bool tiny = longSide <= 32;
  const bool thin = shortSide < 8 || longSide / 16 >= shortSide;  // such as a colour cube laid out as a strip
  const bool reduction = info.levels > 4;
  return tiny || thin || reduction || info.texels == Texels::Integer ? Eligibility::Data : Eligibility::Picture;
}

}  // namespace renderscale
